"""Chooses the temperatures and the weight of label order on dev, and scores the result."""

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
_MIN_SENTENCES = 200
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


def fit_temperatures(scores: np.ndarray, allowed: np.ndarray) -> list[float]:
    """For the sentences with each likeliest label, the temperature that best explains their gold.

    One temperature is not enough: a model can be too sure of OBJECTIVE and yet right about METHODS.
    A label with few sentences gets the temperature of them all.
    """
    overall = _fit_temperature(scores, allowed)
    groups = (scores.argmax(1) == label for label in range(scores.shape[1]))
    return [
        _fit_temperature(scores[group], allowed[group])
        if group.sum() >= _MIN_SENTENCES
        else overall
        for group in groups
    ]


def _fit_temperature(scores: np.ndarray, allowed: np.ndarray) -> float:
    def loss(temperature: float) -> float:
        scaled = scores / temperature
        gold = np.logaddexp.reduce(np.where(allowed, scaled, -np.inf), axis=1)
        return float((np.logaddexp.reduce(scaled, axis=1) - gold).mean())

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
    temperatures = fit_temperatures(scores, allowed) if config.calibrate else None
    ends = np.cumsum([sum(len(e.sentences) for e in examples) for examples in dev.values()])
    candidates = []
    for weight in _ORDER_WEIGHTS if transitions else (0.0,):
        decoder = Decoder(temperatures, weight, transitions)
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
