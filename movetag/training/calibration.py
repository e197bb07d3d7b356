"""Chooses the temperature and the weight of label order on dev, and scores the result."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import tensorflow as tf
from ml_collections import ConfigDict

from movetag import metrics
from movetag.data.labels import Example
from movetag.decoding import Decoder

_TEMPERATURES = np.geomspace(0.25, 4, 141)
_ORDER_WEIGHTS = (0.0, 0.1, 0.25, 0.5, 0.75, 1.0)


@dataclasses.dataclass(frozen=True)
class Tuned:
    decoder: Decoder
    scores: dict[str, Any]  # by corpus
    headline: float  # the mean over corpora of `config.select_by`


def count_transitions(examples: Sequence[Example]) -> list[list[float]]:
    """See `Decoder.transitions`. A label set shares its count; every pair starts with one."""
    size = examples[0].allowed.shape[1] + 1
    counts, edge = np.ones((size, size)), np.eye(size)[-1:]
    for example in examples:
        shares = example.allowed / example.allowed.sum(1, keepdims=True)
        path = np.concatenate([edge, np.pad(shares, [[0, 0], [0, 1]]), edge])
        counts += path[:-1].T @ path[1:]
    return np.log(counts / counts.sum(1, keepdims=True)).tolist()


def fit_temperature(scores: np.ndarray, allowed: np.ndarray) -> float:
    """The temperature at which confidence best predicts whether the label is right.

    The likelihood of the gold set would not do: it sums over the set, and confidence is the
    probability of one label.
    """
    correct = allowed[np.arange(len(scores)), scores.argmax(1)]
    margins = scores - scores.max(1, keepdims=True)

    def loss(temperature: float) -> float:
        confidence = 1 / np.exp(margins / temperature).sum(1)
        return float(np.mean((confidence - correct) ** 2))

    return float(min(_TEMPERATURES, key=loss))


def tune(
    config: ConfigDict,
    labels: Sequence[str],
    dev: Mapping[str, Sequence[Example]],
    scores: np.ndarray,
    transitions: list[list[float]] | None,
) -> Tuned:
    """`scores` [N, K] holds the sentences of every dev corpus, in order."""
    allowed = np.concatenate([e.allowed for examples in dev.values() for e in examples])
    temperature = fit_temperature(scores, allowed) if config.calibrate else 1.0
    ends = np.cumsum([sum(len(e.sentences) for e in examples) for examples in dev.values()])
    candidates = []
    for weight in _ORDER_WEIGHTS if transitions else (0.0,):
        decoder = Decoder(temperature, weight, transitions)
        results = {
            name: metrics.score(decode(decoder, labels, examples, part))
            for (name, examples), part in zip(dev.items(), np.split(scores, ends), strict=False)
        }
        mean = np.mean([metrics.headline(result, config.select_by) for result in results.values()])
        candidates.append(Tuned(decoder, results, float(mean)))
    return max(candidates, key=lambda candidate: candidate.headline)


def decode(
    decoder: Decoder, labels: Sequence[str], examples: Sequence[Example], scores: np.ndarray
) -> metrics.Outcomes:
    counts = np.array([len(example.sentences) for example in examples], np.int32)
    present = np.arange(counts.max()) < counts[:, None]
    padded = np.zeros((*present.shape, len(labels)), np.float32)
    padded[present] = scores
    probabilities, predicted = decoder(tf.constant(padded), tf.constant(counts))
    allowed = np.concatenate([example.allowed for example in examples])
    return metrics.Outcomes(
        labels, allowed, predicted.numpy()[present], probabilities.numpy()[present], counts
    )
