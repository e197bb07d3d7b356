"""Scores for sentences whose gold label is a set."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

_BINS = 15
_RESAMPLES = 1_000
_MEASURES = ("precision", "recall", "f1")


@dataclasses.dataclass(frozen=True)
class Outcomes:
    """What a model said of N sentences, and what was right."""

    labels: Sequence[str]
    allowed: np.ndarray  # bool [N, K]
    predicted: np.ndarray  # [N]
    probabilities: np.ndarray  # [N, K]
    counts: np.ndarray  # [A]: sentences in each abstract

    @property
    def correct(self) -> np.ndarray:
        return self.allowed[np.arange(len(self.predicted)), self.predicted]

    @property
    def confidence(self) -> np.ndarray:
        return self.probabilities[np.arange(len(self.predicted)), self.predicted]

    def confusions(self) -> np.ndarray:
        """[A, gold, predicted]. Gold is the prediction if allowed, else the likeliest allowed."""
        likeliest = np.where(self.allowed, self.probabilities, -1).argmax(1)
        gold = np.where(self.correct, self.predicted, likeliest)
        matrices = np.zeros((len(self.counts), len(self.labels), len(self.labels)))
        abstract = np.repeat(np.arange(len(self.counts)), self.counts)
        np.add.at(matrices, (abstract, gold, self.predicted), 1)
        return matrices


def score(outcomes: Outcomes) -> dict[str, Any]:
    """Precision, recall, F1 and accuracy, from 0 to 1, ready for JSON."""
    confusion = outcomes.confusions().sum(0)
    per_class, support = _per_class(confusion), confusion.sum(1)
    # As in scikit-learn, a label that is neither gold nor predicted is left out of the macro mean.
    seen = support + confusion.sum(0) > 0
    return {
        "abstracts": len(outcomes.counts),
        "sentences": len(outcomes.predicted),
        "accuracy": float(outcomes.correct.mean()),
        "calibration_error": calibration_error(outcomes.confidence, outcomes.correct),
        "macro": _named(per_class[:, seen].mean(1)),
        "weighted": _named(per_class @ support / support.sum()),
        "per_class": {
            label: {**_named(per_class[:, k]), "support": int(support[k])}
            for k, label in enumerate(outcomes.labels)
        },
        "confusion": confusion.astype(int).tolist(),
    }


def headline(scores: dict[str, Any], name: str) -> float:
    """One figure of `score`, by a name such as "accuracy" or "macro_precision"."""
    average, _, measure = name.partition("_")
    return scores[average][measure] if measure else scores[average]


def calibration_error(confidence: np.ndarray, correct: np.ndarray) -> float:
    """Expected calibration error, over 15 bins of equal width."""
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(bins))


def intervals(outcomes: Outcomes, minus: Outcomes | None = None) -> dict[str, list[float]]:
    """95% bootstrap intervals over abstracts: of the scores, or of their lead over `minus`."""
    samples = _resampled(outcomes)
    if minus is not None:
        samples = samples - _resampled(minus)  # the same seed pairs the resamples
    low_high = np.percentile(samples, [2.5, 97.5], axis=0).T.tolist()
    return dict(zip(("accuracy", "weighted_f1"), low_high, strict=True))


def _resampled(outcomes: Outcomes) -> np.ndarray:
    matrices, random = outcomes.confusions(), np.random.default_rng(0)
    count, samples = len(matrices), []
    for _ in range(_RESAMPLES):
        times = np.bincount(random.integers(count, size=count), minlength=count)
        confusion = np.tensordot(times, matrices, 1)
        f1 = _per_class(confusion)[2] @ confusion.sum(1)
        samples.append(np.array([confusion.trace(), f1]) / confusion.sum())
    return np.array(samples)


def _per_class(confusion: np.ndarray) -> np.ndarray:
    """[precision, recall, F1] by [K]. What is undefined counts as 0."""
    gold, predicted = confusion.sum(1), confusion.sum(0)
    totals = np.stack([predicted, gold, (predicted + gold) / 2])
    return np.divide(confusion.diagonal(), totals, out=np.zeros_like(totals), where=totals > 0)


def _named(values: np.ndarray) -> dict[str, float]:
    return dict(zip(_MEASURES, values.tolist(), strict=True))
