"""Reads labelled corpora: the PubMed RCT text format and JSON Lines, gzipped or not."""

import dataclasses
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from movetag.errors import InputError, UsageError

_SUFFIXES = (".txt", ".jsonl", ".txt.gz", ".jsonl.gz")
_Lines = Iterable[tuple[int, str]]


@dataclasses.dataclass(frozen=True)
class Abstract:
    """Sentences and their labels, as the corpus names them."""

    id: str
    sentences: tuple[str, ...]
    labels: tuple[str, ...]
    place: str = dataclasses.field(default="", compare=False)  # "file:line", for messages


def split_file(folder: Path, split: str) -> Path | None:
    """The file in `folder` that holds a split, if there is one."""
    found = [path for suffix in _SUFFIXES if (path := folder / f"{split}{suffix}").is_file()]
    if len(found) > 1:
        raise UsageError(f"{found[0]} and {found[1]} are both the {split} split. Move one away.")
    return found[0] if found else None


def read_corpus(path: Path) -> list[Abstract]:
    """Every abstract of one file. The content tells the format."""
    if abstracts := list(stream_corpus(path)):
        return abstracts
    raise InputError(f"{path} is empty. A corpus file needs at least one labelled abstract.")


def stream_corpus(path: Path) -> Iterator[Abstract]:
    first = next((line for _, line in _lines(path) if line.strip()), "")
    parse = _parse_json_lines if first.lstrip().startswith("{") else _parse_text
    return parse(path, _lines(path))


def without_closing_lines(abstract: Abstract) -> Abstract:
    """Applies the cleaning rule of Jin and Szolovits (2018), which may leave no sentence.

    From the end, it drops BACKGROUND and OBJECTIVE sentences, and METHODS sentences of at most two
    tokens, until it meets any other. They are mostly registration and funding lines.
    """
    end = len(abstract.sentences)
    while end:
        label, tokens = abstract.labels[end - 1].upper(), abstract.sentences[end - 1].split()
        if not (label in ("BACKGROUND", "OBJECTIVE") or (label == "METHODS" and len(tokens) <= 2)):
            break
        end -= 1
    return dataclasses.replace(
        abstract, sentences=abstract.sentences[:end], labels=abstract.labels[:end]
    )


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
            for number, line in enumerate(file, 1):
                _require_unicode(f"{path}:{number}", line)
                yield number, line.rstrip("\n")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file ({error}). Copy it again.") from None


def _require_unicode(place: str, text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{place}: the text is not UTF-8. Save the file as UTF-8.") from None


def _parse_text(path: Path, lines: _Lines) -> Iterator[Abstract]:
    name, start = "", 0
    rows: list[tuple[str, str]] = []

    def finished() -> Iterator[Abstract]:
        if rows:
            labels, sentences = zip(*rows, strict=True)
            yield Abstract(name or str(start), sentences, labels, f"{path}:{start}")

    for number, line in lines:
        if line.startswith("###") or not line.strip():
            yield from finished()
            if rows or line.strip():
                name, start, rows = line.strip().removeprefix("###"), number + 1, []
            continue
        label, _, sentence = (part.strip() for part in line.partition("\t"))
        if not label or not sentence:
            raise InputError(
                f"{path}:{number}: cannot read {line[:60]!r}. "
                "Write each line as LABEL<TAB>sentence, as ###ID, or blank."
            )
        if not rows:
            start = number
        rows.append((label, sentence))
    yield from finished()


def _parse_json_lines(path: Path, lines: _Lines) -> Iterator[Abstract]:
    for number, line in lines:
        if not line.strip():
            continue
        place = f"{path}:{number}"
        try:
            record = json.loads(line)
        except ValueError as error:
            raise InputError(f"{place}: not JSON ({error}). Write one object a line.") from None
        sentences, labels = (_strings(place, record, key) for key in ("sentences", "labels"))
        if len(sentences) != len(labels):
            raise InputError(
                f"{place}: {len(sentences)} sentences but {len(labels)} labels. "
                "Give each sentence one label."
            )
        yield Abstract(str(record.get("id", number)), sentences, labels, place)


def _strings(place: str, record: object, key: str) -> tuple[str, ...]:
    values = record.get(key) if isinstance(record, dict) else None
    if not (
        isinstance(values, list)
        and values
        and all(isinstance(v, str) and v.strip() for v in values)
    ):
        raise InputError(
            f'{place}: "{key}" is missing, empty or holds something other than text. Write '
            '{"sentences": ["…", …], "labels": ["…", …]}, with no blank item.'
        )
    _require_unicode(place, "".join(values))
    return tuple(value.strip() for value in values)
