"""What an export promises to whoever runs it. Imports no TensorFlow."""

import abc
import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

RAW_SIGNATURE = "serving_default"
SENTENCES_SIGNATURE = "sentences"

# A row past either limit gets `count` 0, and its neighbours their usual results.
MAX_BYTES = 100_000
MAX_SENTENCES = 1_000


@dataclasses.dataclass(frozen=True)
class Prediction:
    """One row of a signature's outputs, without its padding."""

    sentences: list[str]
    labels: list[str]
    probabilities: np.ndarray  # [S, K], in the order of `Model.labels`


class Model(abc.ABC):
    """An export, in this process or behind a server."""

    labels: tuple[str, ...]
    # `assets.extra/movetag.json`. A server does not offer it, and leaves this empty.
    metadata: Mapping[str, Any]

    @abc.abstractmethod
    def run(self, signature: str, rows: Sequence[str]) -> list[Prediction]:
        """Runs one signature on any number of rows."""

    def label_text(self, texts: Sequence[str]) -> list[Prediction]:
        """Splits and labels raw abstracts.

        Each sentence is an exact substring of its text. A blank line always ends a sentence.
        """
        return self.run(RAW_SIGNATURE, texts)

    def label_sentences(self, abstracts: Sequence[Sequence[str]]) -> list[Prediction]:
        """Labels abstracts that are already split. A blank sentence gets no result."""
        rows = ["\n".join(s.replace("\n", " ") for s in sentences) for sentences in abstracts]
        return self.run(SENTENCES_SIGNATURE, rows)
