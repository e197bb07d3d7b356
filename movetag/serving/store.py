"""Exports on disk: finding one, numbering the next, and the metadata beside the graph."""

import json
import os
from pathlib import Path
from typing import Any

from movetag.errors import InputError, UsageError

FORMAT_VERSION = 1
METADATA = Path("assets.extra", "movetag.json")
BUNDLED = Path(__file__).parent.parent / "bundled"


def versions(parent: Path) -> list[Path]:
    """The numbered folders in `parent`, oldest first."""
    numbered = [path for path in parent.glob("[0-9]*") if path.name.isdecimal()]
    return sorted(numbered, key=lambda path: int(path.name))


def next_version(parent: Path) -> Path:
    return parent / str(max((int(path.name) for path in versions(parent)), default=0) + 1)


def find_export(model: str | os.PathLike[str] | None) -> Path:
    """The version folder meant by a version folder, its parent, a workdir, "bundled" or None."""
    path = BUNDLED if model in (None, "bundled") else Path(model or "")
    for candidate in [path, *versions(path)[-1:], *versions(path / "export")[-1:]]:
        if (candidate / "saved_model.pb").is_file():
            return candidate
    problem = "holds no SavedModel" if path.exists() else "does not exist"
    raise UsageError(f"model {path} {problem}. Give a run's export folder, such as WORKDIR/export.")


def read_metadata(folder: Path) -> dict[str, Any]:
    path = folder / METADATA
    try:
        metadata = json.loads(path.read_bytes())
        version = metadata["format_version"]
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(
            f"{path} is missing or damaged. Copy the whole export folder, or export the run again."
        ) from None
    if version != FORMAT_VERSION:
        raise InputError(
            f"{folder} has export format {version}, and this movetag reads {FORMAT_VERSION}. "
            "Upgrade movetag."
        )
    return metadata
