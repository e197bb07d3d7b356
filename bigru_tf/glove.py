"""Reads GloVe vectors from the official text format: plain, gzipped or in the official zip."""

import contextlib
import gzip
import zipfile
import zlib
from collections.abc import Container, Iterator
from pathlib import Path
from typing import IO

import numpy as np

from movetag.errors import InputError, UsageError

_PAPER_MEMBER = ".200d.txt"


def locate(path: str) -> tuple[Path, str | None]:
    """The file that `path` names and, for `glove.6B.zip/glove.6B.50d.txt`, the member of it."""
    file = Path(path).expanduser()
    if file.is_file():
        return file, None
    if file.parent.suffix == ".zip" and file.parent.is_file():
        return file.parent, file.name
    raise UsageError(
        f"GloVe file {path} does not exist. Set --config.glove to glove.6B.200d.txt or "
        "glove.6B.zip, from https://nlp.stanford.edu/projects/glove/."
    )


def read_glove(path: str, wanted: Container[str]) -> tuple[dict[str, np.ndarray], int]:
    """The vectors of the wanted words, and the file's dimension."""
    vectors: dict[str, np.ndarray] = {}
    dimension = 0
    with _open(path) as file:
        for number, line in enumerate(file, 1):
            if not line.strip():
                continue
            dimension = dimension or len(line.split()) - 1
            try:
                word, vector = _parse(line, dimension)
            except ValueError:
                raise InputError(
                    f"{path}:{number}: expected a word and {dimension or 'its'} numbers, as on the "
                    f"first line, but found {line[:40].decode(errors='replace').strip()!r}. "
                    "Use GloVe's text format with no header line, or download the file again."
                ) from None
            if word in wanted:
                vectors.setdefault(word, vector)
    if not dimension:
        raise InputError(f"{path} is empty. Download the GloVe file again.")
    return vectors, dimension


def _parse(line: bytes, dimension: int) -> tuple[str, np.ndarray]:
    word, *numbers = line.rstrip().rsplit(b" ", dimension)
    vector = np.array(numbers, dtype=np.float32)
    # A few words of the 840B file hold spaces (". . ."), but none ends in a decimal number.
    surplus = b" " in word and word.rsplit(b" ", 1)[1].lstrip(b"-").replace(b".", b"", 1).isdigit()
    if not dimension or len(vector) != dimension or surplus or not np.isfinite(vector).all():
        raise ValueError(line)
    return word.decode("utf-8-sig"), vector


@contextlib.contextmanager
def _open(path: str) -> Iterator[IO[bytes] | gzip.GzipFile]:
    file, member = locate(path)
    try:
        if file.suffix == ".zip":
            with (
                zipfile.ZipFile(file) as archive,
                archive.open(_choose(file, archive.namelist(), member)) as stream,
            ):
                yield stream
        else:
            with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as plain:
                yield plain
    except (zipfile.BadZipFile, gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is damaged ({error}). Download it again.") from None


def _choose(archive: Path, names: list[str], member: str | None) -> str:
    if member is None:
        found = names if len(names) == 1 else [n for n in names if n.endswith(_PAPER_MEMBER)]
    else:
        found = [name for name in names if name == member]
    if len(found) != 1:
        raise UsageError(
            f"{archive} holds {', '.join(names)}. Name one, as in --config.glove={archive}/NAME."
        )
    return found[0]
