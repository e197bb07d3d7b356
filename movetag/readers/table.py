"""What delimited text and workbooks share: finding the header, and a record for each row."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from movetag.errors import InputError
from movetag.readers import fields
from movetag.records import Record

HEADER_ROWS = 40  # How far down the header may be.
_MAX_NAME = 300


class Row(NamedTuple):
    place: str
    cells: Sequence[Any]
    error: str | None = None


class Header(NamedTuple):
    row: int
    abstract: int
    names: list[str]


def text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def width(cells: Sequence[Any]) -> int:
    """The number of cells, without the empty ones at the end."""
    return next((i + 1 for i in reversed(range(len(cells))) if text(cells[i]).strip()), 0)


def find_header(rows: Sequence[Sequence[Any]], column: str | None) -> Header | None:
    """The fullest row that names an abstract column. Notes above a table can say "Abstract" too."""
    wanted = [fields.key(column)] if column else fields.ABSTRACT
    headers = []
    for index, cells in enumerate(rows):
        names = [text(cell).strip() for cell in cells]
        if max(map(len, names), default=0) > _MAX_NAME:
            continue
        keys = [fields.key(name) for name in names]
        if found := next((key for key in wanted if key in keys), None):
            headers.append(Header(index, keys.index(found), names))
    if not headers:
        return None
    fullest = max(headers, key=lambda header: _filled(header.names))
    # "Abstract" is also a publication type, so it can be a value under a header that lacks it.
    above = max(map(_filled, rows[: fullest.row]), default=0)
    return fullest if above < max(3, _filled(fullest.names)) else None


def no_abstract_column(rows: Sequence[Sequence[Any]], column: str | None) -> InputError:
    names = [text(cell).strip() for cell in max(rows, key=_filled, default=[])]
    listed = ", ".join(repr(name[:40]) for name in names[:100] if name) or "none"
    if column:
        return InputError(f"no column is named {column!r}. The columns are: {listed}.")
    if {"pmid", "citation"} <= set(map(fields.key, names)):
        remedy = "PubMed's CSV has no abstracts. In PubMed, choose Save, then Format: PubMed."
    else:
        remedy = "Name it with --column, or export again with abstracts, as RIS for example."
    return InputError(f"no abstract column was found among: {listed}. {remedy}")


def records(header: Header, rows: Iterable[Row], format: str) -> Iterator[Record]:
    """Reads the rows below the header. An empty row or a repeat of the header is no record."""
    names = _distinct(header.names)
    for place, cells, error in rows:
        texts = [text(cell).strip() for cell in cells]
        if (not any(texts) and not error) or texts == header.names:
            continue
        pairs = []
        for index in range(max(len(names), len(cells))):
            name = names[index] if index < len(names) else ""
            if name or (index < len(cells) and texts[index]):
                pairs.append((name or f"column {index + 1}", _at(cells, index)))
        values = fields.by_key((name, text(value).strip()) for name, value in pairs)
        if "pt" in values:  # In Web of Science's tags, ID is keywords.
            values.pop("id", None)
        yield Record(
            _at(texts, header.abstract) or "",
            id=fields.identifier(values),
            title=fields.title(values),
            fields=tuple(pairs),
            format=format,
            place=place,
            error=error,
        )


def _at(cells: Sequence[Any], index: int) -> Any:
    return cells[index] if index < len(cells) else None


def _filled(cells: Sequence[Any]) -> int:
    return sum(bool(text(cell).strip()) for cell in cells)


def _distinct(names: list[str]) -> list[str]:
    seen: dict[str, int] = {}
    distinct = []
    for name in names:
        seen[name] = count = seen.get(name, 0) + 1
        distinct.append(f"{name} ({count})" if name and count > 1 else name)
    return distinct
