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

    def targets(prediction: contract.Prediction) -> np.ndarray:
        shared = (prediction.probabilities + 1e-9) @ translation
        return shared / shared.sum(1, keepdims=True)

    _log.info("The teacher is labelling the training abstracts.")
    extra = [
        Example(
            tuple(p.sentences), np.ones((len(p.sentences), len(splits.labels)), bool), targets(p)
        )
        for p in _label_unlabelled(teacher, config.unlabelled)
    ]
    predictions = evaluation.predict(teacher, [example.sentences for example in splits.train])
    train = [
        dataclasses.replace(example, taught=config.teacher_weight * targets(prediction))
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


def _label_unlabelled(teacher: contract.Model, path: str) -> list[contract.Prediction]:
    if not path:
        return []
    texts = [record.text for record in movetag.read(path)]
    predictions = [p for p in teacher.label_text(texts) if p.sentences]
    if not predictions:
        raise InputError(f"{path} holds no abstract. Give --config.unlabelled another file.")
    return predictions
