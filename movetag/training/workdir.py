"""A run's folder, and the guard that keeps one run from overwriting another."""

import json
import shutil
from pathlib import Path
from typing import Any

from movetag import files
from movetag.errors import InputError, UsageError

FORMAT_VERSION = 1
# These change how a step is computed but not what it computes, so a run may resume with others.
_FREE_FIELDS = ("xla", "static_shapes", "accumulation_steps", "checkpoint_steps")


class Workdir:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.config = path / "config.json"
        self.blueprint = path / "blueprint.json"
        self.checkpoints = path / "checkpoints"
        self.best = self.checkpoints / "best.npz"
        self.tensorboard = path / "tensorboard"
        self.export = path / "export"
        self.metrics = path / "metrics.json"

    def record(self) -> dict[str, Any]:
        """What `claim` wrote."""
        try:
            record = json.loads(self.config.read_bytes())
            version, _ = record["format_version"], record["config"]
        except (OSError, ValueError, KeyError, TypeError):
            raise UsageError(
                f"{self.config} is missing or is not a movetag run's. Give another --workdir."
            ) from None
        if version != FORMAT_VERSION:
            raise InputError(f"{self.path} has workdir format {version}. Upgrade movetag.")
        return record

    def check(self, config: dict[str, Any], fingerprint: str | None = None) -> None:
        """Refuses a folder that holds anything but this run. Writes nothing."""
        if self.path.exists() and not self.path.is_dir():
            raise UsageError(f"--workdir {self.path} is a file. Give a folder.")
        ours = (self.blueprint, self.checkpoints, self.tensorboard, self.export, self.metrics)
        if not any(path.exists() for path in (*ours, self.config)):
            return
        record = self.record()
        changes = [
            f"{field} is {value!r} there and {config.get(field)!r} here"
            for field, value in {**record["config"], **record["overruled"]}.items()
            if config.get(field) != value and field not in _FREE_FIELDS
        ]
        if not changes and fingerprint not in (None, record["fingerprint"]):
            changes = ["its data was different"]
        if changes:
            raise UsageError(
                f"{self.path} holds another run: {'; '.join(changes[:3])}. Give a new --workdir, "
                "or repeat that run's command to resume it."
            )

    def claim(
        self, requested: dict[str, Any], resolved: dict[str, Any], data: str, fingerprint: str
    ) -> None:
        """The resolved config differs from the requested one by what `init_from` fixes."""
        overruled = {field: value for field, value in requested.items() if value != resolved[field]}
        record = {
            "config": resolved,
            "overruled": overruled,
            "data": data,
            "fingerprint": fingerprint,
        }
        files.write_json(self.config, {"format_version": FORMAT_VERSION, **record})
        for folder in (self.path, self.checkpoints, self.export):
            for left_by_a_kill in folder.glob(f"{files.PARTIAL_PREFIX}*"):
                shutil.rmtree(left_by_a_kill)
