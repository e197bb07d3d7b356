"""Where results go: the format, standard output or a file, and writing all or nothing."""

import dataclasses
import importlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from movetag import files
from movetag.errors import UsageError
from movetag.records import Result
from movetag.writers.layout import Layout

FORMATS = ("text", "jsonl", "csv", "xlsx", "html", "ris")
_EXTENSIONS = {f".{name}": name for name in FORMATS[1:]} | {
    ".txt": "text",
    ".ndjson": "jsonl",
    ".htm": "html",
}


@dataclasses.dataclass(frozen=True)
class Output:
    path: Path | None  # None is standard output.
    format: str
    per_sentence: bool = False

    @property
    def is_terminal(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    def write(self, results: Iterable[Result], labels: tuple[str, ...]) -> None:
        writer = importlib.import_module(f"movetag.writers.{self.format}")
        layout = Layout(labels, self.per_sentence, self.path is None, self.is_terminal)
        if self.path is None:
            writer.write(results, sys.stdout.buffer, layout)
            sys.stdout.flush()
        elif self.path.exists() and not self.path.is_file():  # A device or a pipe.
            with self.path.open("wb") as file:
                writer.write(results, file, layout)
        else:
            with files.atomic_path(self.path.resolve()) as scratch, scratch.open("wb") as file:
                writer.write(results, file, layout)


def plan(output: str | None, format: str | None = None, per_sentence: bool = False) -> Output:
    """Refuses what could not be written, so that no work is done for nothing."""
    path = None if output in (None, "-") else Path(output or "")
    if path is not None:
        if path.is_dir():
            raise UsageError(f"--output={path} is a folder. Name a file, such as moves.xlsx.")
        format = format or _EXTENSIONS.get(path.suffix.lower())
        if format is None:
            raise UsageError(
                f"the name {path} tells no format. End it with one of {', '.join(_EXTENSIONS)}, "
                "or add --format."
            )
        require_writable(path)
    planned = Output(path, format or "text", per_sentence)
    if per_sentence and planned.format not in ("csv", "xlsx"):
        raise UsageError("--per_sentence is for tables. Add --output=FILE.csv or FILE.xlsx.")
    if planned.format == "xlsx" and planned.is_terminal:
        raise UsageError("a terminal cannot show a workbook. Add --output=FILE.xlsx.")
    return planned


def require_writable(path: Path) -> None:
    if path.exists() and not (path.is_file() or path.is_dir()):
        return
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UsageError(f"cannot write {path}: {folder} is not a writable folder. Choose another.")
