"""Builds a corpus from structured abstracts: a sentence's label is the move of its heading."""

import collections
import dataclasses
import hashlib
import json
import logging
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from movetag import files
from movetag.errors import InputError, UsageError
from movetag.records import Record
from movetag.text import document as documents
from movetag.text.document import Document
from movetag.text.heading_words import BACKGROUND, OBJECTIVE, OTHER
from movetag.writers.output import require_writable

logger = logging.getLogger(__name__)

BROKEN = "could not be read"
_MIN_MOVES = 3
_MIN_TITLE = 40  # Letters. Different papers share shorter titles.
_BATCH = 256


@dataclasses.dataclass
class Report:
    kept: dict[str, int] = dataclasses.field(default_factory=dict)  # Abstracts, by split.
    sentences: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)
    dropped: collections.Counter[str] = dataclasses.field(default_factory=collections.Counter)

    def __str__(self) -> str:
        kept, dropped = sum(self.kept.values()), self.dropped.total()
        lines = [f"{kept + dropped} records read: {kept} kept, {dropped} dropped."]
        for title, counts in [
            ("Kept", self.kept.items()),
            ("Sentences", self.sentences.most_common()),
            ("Dropped", self.dropped.most_common()),
        ]:
            if counts:
                lines += [f"{title}:", *(f"{count:>9}  {name}" for name, count in counts)]
        return "\n".join(lines)


def build_corpus(records: Iterable[Record], folder: Path) -> Report:
    """Writes train.jsonl, dev.jsonl and test.jsonl. The same abstracts give the same splits."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} already holds something. Give --output a new or empty folder.")
    require_writable(folder)
    report = Report()
    kept = _select(records, report)
    if len(kept) < 3:
        report.kept["usable"] = len(kept)
        raise InputError(
            "a corpus needs at least 3 structured abstracts, and hundreds to be of use. "
            f"Add more exports.\n{report}"
        )
    # The order of the hashes is a shuffle that does not depend on the order of the files.
    splits = _split(_labelled([kept[digest] for digest in sorted(kept)]))
    with files.atomic_path(folder.resolve()) as scratch:
        scratch.mkdir()
        for name, abstracts in splits.items():
            report.kept[name] = len(abstracts)
            with (scratch / f"{name}.jsonl").open("w", encoding="utf-8") as file:
                for abstract in abstracts:
                    report.sentences.update(abstract["labels"])
                    print(json.dumps(abstract, ensure_ascii=False), file=file)
    return report


def _select(records: Iterable[Record], report: Report) -> dict[bytes, tuple[str | None, Document]]:
    kept: dict[bytes, tuple[str | None, Document]] = {}
    titles: set[str] = set()
    for record in records:
        document = documents.prepare(record)
        if document.failed:
            logger.error("error: %s: %s", record.place, " ".join(document.notes))
        if reason := _flaw(document):
            report.dropped[reason] += 1
            continue
        digest = hashlib.sha256(_letters(document.body()).encode()).digest()
        title = _letters(record.title or "")
        if digest in kept or title in titles:
            report.dropped["duplicate"] += 1
            continue
        kept[digest] = record.id, document
        if len(title) >= _MIN_TITLE:
            titles.add(title)
    return kept


def _letters(text: str) -> str:
    """What stays the same when two databases differ in case, spacing, signs and accents."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


def _flaw(document: Document) -> str | None:
    sections = document.sections
    if document.failed:
        return BROKEN
    if not sections:
        return "no abstract"
    if documents.NOT_ENGLISH in document.notes:
        return "not in English"
    if not any(section.moves for section in sections):
        return "no headings"
    if sections[0].heading is None:
        return "text before the first heading"
    if not all(section.moves for section in sections):
        return "a heading that names no move"
    labels = {_label(section.moves) for section in sections}
    if None in labels:
        return 'a heading that spans moves, such as "Methods and results"'
    if len(labels - {OTHER}) < _MIN_MOVES:
        return f"fewer than {_MIN_MOVES} moves"
    return None


def _label(moves: frozenset[str]) -> str | None:
    if moves == {BACKGROUND, OBJECTIVE}:  # "Background and aims" is too common to drop.
        return BACKGROUND
    return min(moves) if len(moves) == 1 else None


def _labelled(kept: list[tuple[str | None, Document]]) -> list[dict[str, Any]]:
    from movetag.text import splitting  # It imports TensorFlow.

    abstracts = []
    for start in range(0, len(kept), _BATCH):
        batch = kept[start : start + _BATCH]
        texts = splitting.split_texts([document.body() for _, document in batch])
        for (id, document), sentences in zip(batch, texts, strict=True):
            labels = [_label(document.sections[i].moves) for i, _ in document.locate(sentences)]
            abstracts.append({"id": id, "sentences": sentences, "labels": labels})
    return abstracts


def _split(abstracts: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    """A tenth each for dev and test. Train goes first to any label, so that it has them all."""
    seen: set[str] = set()
    first: list[dict[str, Any]] = []
    rest: list[dict[str, Any]] = []
    for abstract in abstracts:
        (rest if seen.issuperset(abstract["labels"]) else first).append(abstract)
        seen.update(abstract["labels"])
    ordered, size = first + rest, max(1, len(abstracts) // 10)
    return {
        "train": ordered[: -2 * size],
        "dev": ordered[-2 * size : -size],
        "test": ordered[-size:],
    }
