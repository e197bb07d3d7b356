"""Checkpoints: arrays and a JSON record in one `.npz`, which either backend reads.

A file appears whole or not at all, and the zip format's checksums expose later damage.
"""

import json
import logging
import os
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np

from movetag import files
from movetag.errors import InputError

_log = logging.getLogger(__name__)
_KEPT = 2
Saved = tuple[list[np.ndarray], dict[str, Any]]


def write(path: Path, arrays: Sequence[np.ndarray], record: dict[str, Any]) -> None:
    with files.atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez(file, *arrays, record=json.dumps(record))
        file.flush()
        os.fsync(file.fileno())


def read(path: Path) -> Saved:
    try:
        with path.open("rb") as file, np.load(file) as stored:
            arrays = [stored[f"arr_{index}"] for index in range(len(stored.files) - 1)]
            return arrays, json.loads(stored["record"].item())
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
        raise InputError(f"checkpoint {path} is damaged") from None


def assign(variables: Sequence[keras.Variable], arrays: Sequence[np.ndarray]) -> None:
    for variable, array in zip(variables, arrays, strict=True):
        variable.assign(array)


def steps(folder: Path) -> list[Path]:
    """The checkpoints to resume from, oldest first."""
    return sorted(folder.glob("step-*.npz"))


def write_step(
    folder: Path, step: int, arrays: Sequence[np.ndarray], record: dict[str, Any]
) -> None:
    path = folder / f"step-{step:09d}.npz"
    write(path, arrays, record)
    # A later file than this one is one that could not be resumed from.
    kept = [older for older in steps(folder) if older <= path][-_KEPT:]
    for other in set(steps(folder)) - set(kept):
        other.unlink()


def read_newest(folder: Path) -> Saved | None:
    """The newest checkpoint that is whole, or None if the run has none yet."""
    paths = steps(folder)
    for path in reversed(paths):
        try:
            return read(path)
        except InputError as error:
            _log.warning("warning: %s; trying the one before.", error)
    if paths:
        raise InputError(f"no checkpoint in {folder} is whole. Start again in a new --workdir.")
    return None
