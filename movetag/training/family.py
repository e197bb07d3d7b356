"""What a model family supplies to the shared loop and exporter."""

import abc
import contextlib
import dataclasses
import importlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import keras
from ml_collections import ConfigDict

from movetag import files
from movetag.errors import InputError
from movetag.pipeline import Pipeline
from movetag.text.style import TextStyle


@dataclasses.dataclass(frozen=True)
class Blueprint:
    """With its config, all that is needed to rebuild a model with no corpus and no network."""

    labels: tuple[str, ...]
    vocabulary: list[str]
    style: TextStyle
    settings: dict[str, Any]  # the family's own

    def write(self, path: Path) -> None:
        files.write_json(path, dataclasses.asdict(self))

    @classmethod
    def read(cls, path: Path) -> "Blueprint":
        try:
            stored = json.loads(path.read_bytes())
        except (OSError, ValueError):
            raise InputError(f"{path} is missing or damaged. Restore it from a copy.") from None
        style = TextStyle(**stored["style"])
        return cls(tuple(stored["labels"]), stored["vocabulary"], style, stored["settings"])


class Family(abc.ABC):
    # Config fields that must match the earlier run's when starting from its weights.
    inherited: tuple[str, ...]

    @abc.abstractmethod
    def start(
        self, config: ConfigDict, labels: tuple[str, ...], sentences: Sequence[str]
    ) -> tuple[Blueprint, keras.Model]:
        """A new model for these training sentences, with whatever is pretrained loaded."""

    @abc.abstractmethod
    def model(self, config: ConfigDict, blueprint: Blueprint) -> keras.Model:
        """A built model with random weights.

        It maps `Pipeline.inputs` to logits [B, S, K], and its last layer is `model.classifier`.
        """

    @abc.abstractmethod
    def pipeline(self, config: ConfigDict, blueprint: Blueprint) -> Pipeline: ...


def of(config: ConfigDict) -> Family:
    """A family is a package whose `family` module has a `FAMILY`."""
    return importlib.import_module(f"{config.family}.family").FAMILY


@contextlib.contextmanager
def precision(config: ConfigDict) -> Iterator[None]:
    """Models made inside this compute in `config.precision`. Others, and so exports, in float32."""
    before = keras.config.dtype_policy()
    keras.config.set_dtype_policy(config.precision)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(before)
