"""A model that needs no TensorFlow: it splits at full stops and labels by cue words."""

import re

import numpy as np

from movetag.serving import contract

MOVES = ("BACKGROUND", "OBJECTIVE", "METHODS", "RESULTS", "CONCLUSIONS", "OTHER")
NICTA = ("background", "population", "intervention", "outcome", "study design", "other")
# The cue of each label after the first, which a sentence without a cue gets.
_CUES = ("aim", "measured", "rose", "suggest", "Funded")
_BOUNDARY = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n\n")


def split(text):
    return [part.strip() for part in _BOUNDARY.split(text) if part.strip()]


class FakeModel(contract.Model):
    """Gives its label 0.9, or 0.4 if the sentence says "perhaps". `calls` keeps the rows."""

    def __init__(self, labels=MOVES):
        self.labels = labels
        self.metadata = {}
        self.calls = []

    def run(self, signature, rows):
        self.calls.append(list(rows))
        return [self._predict(signature, row) for row in rows]

    def _predict(self, signature, row):
        if signature == contract.RAW_SIGNATURE:
            sentences = split(row)
        else:
            sentences = [line.strip() for line in row.split("\n") if line.strip()]
        if len(row.encode()) > contract.MAX_BYTES or len(sentences) > contract.MAX_SENTENCES:
            sentences = []
        probabilities = np.zeros((len(sentences), len(self.labels)), np.float32)
        for sentence, scores in zip(sentences, probabilities, strict=True):
            best = next((i for i, cue in enumerate(_CUES, 1) if cue in sentence), 0)
            top = 0.4 if "perhaps" in sentence else 0.9
            scores[:] = (1 - top) / (len(self.labels) - 1)
            scores[best] = top
        labels = [self.labels[index] for index in probabilities.argmax(axis=1)]
        return contract.Prediction(sentences, labels, probabilities)
