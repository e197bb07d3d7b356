"""Reads the files that users have. Each format has a module that yields Records."""
