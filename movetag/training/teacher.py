"""Distillation: an export's probabilities become targets, on labelled and unlabelled abstracts."""

import dataclasses
import logging
from collections.abc import Sequence

import numpy as np
from ml_collections import ConfigDict

import movetag
from movetag import evaluation
from movetag.data.labels import Example
from movetag.errors import InputError, UsageError
from movetag.serving import contract, loading
from movetag.training.splits import Splits

_log = logging.getLogger(__name__)


def teach(config: ConfigDict, splits: Splits) -> Splits:
    """The same splits, with the teacher's targets and the unlabelled abstracts added."""
    teacher = loading.open_model(config.teacher)
    translation = _translation(teacher.labels, splits.labels)

    def targets(probabilities: np.ndarray) -> np.ndarray:
        shared = (probabilities + 1e-9) @ translation
        return shared / shared.sum(1, keepdims=True)

    _log.info("The teacher is labelling the training abstracts.")
    extra = [
        Example(sentences, np.ones((len(sentences), len(splits.labels)), bool), targets(taught))
        for sentences, taught in _unlabelled(teacher, config.unlabelled)
    ]
    predictions = evaluation.predict(teacher, [example.sentences for example in splits.train])
    train = [
        dataclasses.replace(
            example, taught=config.teacher_weight * targets(prediction.probabilities)
        )
        for example, prediction in zip(splits.train, predictions, strict=True)
    ]
    weights = splits.weights + [config.unlabelled_weight] * len(extra)
    return dataclasses.replace(splits, train=train + extra, weights=weights)


def _translation(teacher: Sequence[str], student: Sequence[str]) -> np.ndarray:
    """[teacher's K, student's K]: 1 where the names are the same."""
    same = np.array([[t.casefold() == s.casefold() for s in student] for t in teacher], np.float32)
    if same.sum() < min(same.shape):
        raise UsageError(
            f"the teacher's labels are {', '.join(teacher)}, and this run's {', '.join(student)}. "
            "One list must contain the other: choose another teacher, or use label_map."
        )
    return same


def _unlabelled(teacher: contract.Model, path: str) -> list[tuple[tuple[str, ...], np.ndarray]]:
    """Sentences and probabilities, from any file that `movetag predict` reads."""
    found = []
    for result in movetag.Tagger(teacher).pipe(movetag.read(path) if path else ()):
        if result.failed:
            _log.warning("warning: %s: skipped. %s", result.record.place, result.note)
        elif result.sentences:
            probabilities = np.array([list(s.probabilities.values()) for s in result.sentences])
            found.append((tuple(s.text for s in result.sentences), probabilities))
    if path and not found:
        raise InputError(f"{path} holds no abstract. Give --config.unlabelled another file.")
    return found
