"""Scores an export on labelled abstracts."""

from collections.abc import Sequence

import numpy as np

from movetag.data.labels import Example
from movetag.errors import InputError
from movetag.metrics import Outcomes
from movetag.serving import contract


def predict(model: contract.Model, abstracts: Sequence[Sequence[str]]) -> list[contract.Prediction]:
    """Labels every sentence of every abstract, or says which abstract the model refused."""
    predictions = model.label_sentences(abstracts)
    for sentences, prediction in zip(abstracts, predictions, strict=True):
        if len(prediction.labels) != len(sentences):
            raise InputError(
                f"the abstract that starts {sentences[0][:60]!r} is past the limit of "
                f"{contract.MAX_BYTES:,} bytes or {contract.MAX_SENTENCES:,} sentences. Split it."
            )
    return predictions


def outcomes(model: contract.Model, examples: Sequence[Example]) -> Outcomes:
    predictions = predict(model, [example.sentences for example in examples])
    return Outcomes(
        labels=model.labels,
        allowed=np.concatenate([example.allowed for example in examples]),
        predicted=np.array([model.labels.index(name) for p in predictions for name in p.labels]),
        probabilities=np.concatenate([p.probabilities for p in predictions]),
        counts=np.array([len(example.sentences) for example in examples]),
    )
