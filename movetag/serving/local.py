"""Runs an export in this process."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tensorflow as tf
import tensorflow_text  # noqa: F401  (registers the ops that the graph uses)

from movetag.errors import InputError
from movetag.serving import contract

_ROWS_PER_CALL = 512


class LocalModel(contract.Model):
    def __init__(self, folder: Path, metadata: Mapping[str, Any]) -> None:
        self.metadata = metadata
        self.labels = tuple(metadata["labels"])
        try:
            self._loaded = tf.saved_model.load(str(folder))
        except (OSError, RuntimeError, ValueError, IndexError, tf.errors.OpError) as error:
            reason = str(error).strip().partition("\n")[0]
            raise InputError(
                f"cannot load {folder}: {reason}\nCopy the whole export folder again."
            ) from None

    def run(self, signature: str, rows: Sequence[str]) -> list[contract.Prediction]:
        predictions = []
        for start in range(0, len(rows), _ROWS_PER_CALL):
            text = [row.encode(errors="replace") for row in rows[start : start + _ROWS_PER_CALL]]
            outputs = {
                k: v.numpy()
                for k, v in self._loaded.signatures[signature](text=tf.constant(text)).items()
            }
            for row, count in enumerate(outputs["count"].tolist()):
                sentences, labels = (
                    [value.decode() for value in outputs[name][row, :count]]
                    for name in ("sentences", "labels")
                )
                probabilities = outputs["probabilities"][row, :count].copy()
                predictions.append(contract.Prediction(sentences, labels, probabilities))
        return predictions
