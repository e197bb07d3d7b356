"""From paths to records: folders, standard input, and files that fail."""

# ruff: noqa: SIM905

import contextlib
import dataclasses
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from movetag.errors import InputError, UsageError
from movetag.readers import detect
from movetag.records import Record

logger = logging.getLogger(__name__)

_Item = TypeVar("_Item")

STDIN = Path("-")
_EXTENSIONS = frozenset(
    """.bib .bibtex .ciw .csv .enw .json .jsonl .medline .nbib .ndjson .nxml .ris .tab .text .tsv
    .txt .xls .xlsx .xml""".split()
)


def read(path: str | os.PathLike[str], *, column: str | None = None) -> Iterator[Record]:
    """Yields the records of a file, or of the files in a folder. The content tells the format.

    A broken record is yielded with its `error`. A file that cannot be read raises InputError.
    `column` names the abstract's column in a table, or its field in JSON.
    """
    files = find_files([path])
    return (record for file in files for record in read_file(file, column, len(files) > 1))


def find_files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """The files that `paths` name, with each folder's in alphabetical order."""
    files = []
    for path in map(Path, paths):
        if path != STDIN and not path.exists():
            raise UsageError(f"{path} does not exist. Give a file, a folder, or - to read a pipe.")
        files += _folder(path) if path != STDIN and path.is_dir() else [path]
    return files


def read_file(path: Path, column: str | None, qualify: bool) -> Iterator[Record]:
    """A record with no id gets its number, after the file's name if `qualify`."""
    name = "<stdin>" if path == STDIN else os.fsencode(path).decode(errors="replace")
    number = 0
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
            for number, record in enumerate(detect.read_stream(file, name, column), 1):
                if record.id is None:
                    id = f"{name}#{number}" if qualify else str(number)
                    record = dataclasses.replace(record, id=id)
                yield record
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror or error}).") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if not number:
        logger.warning("warning: %s holds no records.", name)


class Inputs:
    """The records of several files. A file that fails is logged, and the next one is read."""

    def __init__(self, paths: Iterable[str | os.PathLike[str]], column: str | None = None) -> None:
        self.files = find_files(paths)
        self.failed_files = 0
        self._column = column

    def __iter__(self) -> Iterator[Record]:
        for file in self.files:
            try:
                yield from read_file(file, self._column, len(self.files) > 1)
            except InputError as error:
                self.failed_files += 1
                logger.error("error: %s", error)

    def includes(self, path: Path) -> bool:
        """Whether `path` is one of the inputs, under any name."""
        if not path.is_file():
            return False
        for file in self.files:
            with contextlib.suppress(OSError):
                status = os.fstat(sys.stdin.fileno()) if file == STDIN else file.stat()
                if os.path.samestat(status, path.stat()):
                    return True
        return False


def progress(items: Iterable[_Item]) -> Iterator[_Item]:
    """Counts records on standard error, once a run turns out to be long."""
    import tqdm

    delay, interval = (2, 0.2) if sys.stderr.isatty() else (10, 30)
    yield from tqdm.tqdm(items, unit=" records", delay=delay, mininterval=interval, leave=False)


def _folder(folder: Path) -> list[Path]:
    files: list[Path] = []
    skipped: list[Path] = []
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if path.is_file() and not hidden:
            known = Path(path.name.lower().removesuffix(".gz")).suffix in _EXTENSIONS
            (files if known else skipped).append(path)
    if not files:
        raise UsageError(f"{folder} holds no export or text file. Name the file itself.")
    if skipped:
        logger.warning(
            "warning: skipped %d file(s) of other kinds in %s, such as %s. Name one to read it.",
            len(skipped),
            folder,
            skipped[0].name,
        )
    return files
