"""Results as the rows of a table, for CSV and xlsx."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

from movetag.records import Result
from movetag.writers.layout import Layout

_SENTENCE_COLUMNS = ["number", "heading", "label", "confidence", "sentence"]


def rows(results: Iterable[Result], layout: Layout) -> Iterator[list[Any]]:
    """The header, then the rows."""
    return _per_sentence(results) if layout.per_sentence else _per_record(results, layout.labels)


def _per_sentence(results: Iterable[Result]) -> Iterator[list[Any]]:
    yield ["id", "title", *_SENTENCE_COLUMNS, "note"]
    for result in results:
        parts: list[list[Any]] = [
            [number, s.heading, s.label, round(s.confidence, 3), s.text]
            for number, s in enumerate(result.sentences, 1)
        ]
        for part in parts or [[None] * len(_SENTENCE_COLUMNS)]:
            yield [result.id, result.title, *part, result.note]


def _per_record(results: Iterable[Result], labels: tuple[str, ...]) -> Iterator[list[Any]]:
    """The header needs the columns of every input table, so the rows wait in a scratch file."""
    own: dict[str, None] = {}
    count = 0
    with tempfile.TemporaryFile() as scratch:
        for result in results:
            is_row = result.record.format in ("csv", "xlsx")
            cells = dict(result.record.fields) if is_row else {}
            own.update(dict.fromkeys(cells))
            basics = {"id": result.id, "title": result.title, "abstract": result.text}
            moves = [" ".join(s.text for s in result.sentences if s.label == x) for x in labels]
            pickle.dump((cells, basics, [*moves, result.note]), scratch)
            count += 1

        # A table's own id, title or abstract column serves the records of other files too.
        taken = {name.casefold(): name for name in reversed(own)}
        names = [*own, *(name for name in ("id", "title", "abstract") if name not in taken)]
        yield names + [_unused(name, taken) for name in (*labels, "note")]
        scratch.seek(0)
        for _ in range(count):
            cells, basics, added = pickle.load(scratch)
            row = {taken.get(name, name): value for name, value in basics.items()} | cells
            yield [row.get(name) for name in names] + added


def _unused(name: str, taken: dict[str, str]) -> str:
    while name.casefold() in taken:
        name += " (movetag)"
    return name
