"""Labelled corpora: readers, label sets and the TFDS builder."""
