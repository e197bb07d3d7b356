"""CSV and TSV, with any usual separator, and Web of Science's tab-delimited export."""

import collections
import csv
import io
import itertools
import re
from collections.abc import Iterator
from typing import TextIO

from movetag.errors import InputError
from movetag.readers import streams, table
from movetag.records import Record

_DELIMITERS = "\t,;|"
_MAX_REREADS = 20  # Of the average line, which keeps recovery from stray quotes linear.
# The apostrophe that keeps a spreadsheet from running a cell, as our own CSV has it.
_GUARD = re.compile(r"^'(?=\s*[=+@-])")

# The limit is global, and its default is below a Scopus row's list of references.
csv.field_size_limit(max(csv.field_size_limit(), streams.MAX_RECORD_CHARACTERS))


def is_table(head: str, column: str | None) -> bool:
    """Whether text that is not named as a table is one. Prose has a space after its commas."""
    for delimiter in _DELIMITERS:
        rows = _sample(head, delimiter, skip_spaces=False)
        header = table.find_header(rows, column)
        rows = [row for row in rows[header.row if header else 0 :] if table.width(row)][:4]
        if not rows or len(rows[0]) < 2 or any(cell[:1] == " " for cell in rows[0]):
            continue
        if header or (len(rows) > 1 and all(len(row) == len(rows[0]) for row in rows)):
            return bool(header) or all(0 < len(cell) < 60 for cell in rows[0][1:])
    return False


def read(text: TextIO, name: str, head: str, column: str | None) -> Iterator[Record]:
    samples = {delimiter: _sample(head, delimiter) for delimiter in _DELIMITERS}
    headers = {d: h for d, rows in samples.items() if (h := table.find_header(rows, column))}
    if not headers:
        rows = max(samples.values(), key=lambda rows: min(map(len, rows[:2])))
        raise table.no_abstract_column(rows, column)
    delimiter = max(headers, key=lambda delimiter: len(headers[delimiter].names))
    header = headers[delimiter]
    lines = itertools.islice(streams.lines(text), header.row + 1, None)
    return table.records(header, _rows(lines, name, delimiter, len(header.names)), "csv")


def _sample(head: str, delimiter: str, skip_spaces: bool = True) -> list[list[str]]:
    """The first rows. A row that runs over several lines is listed at its last."""
    lines = itertools.islice(io.StringIO(head), table.HEADER_ROWS)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=skip_spaces)
    rows: list[list[str]] = []
    for cells in reader:
        rows += [[]] * (reader.line_num - len(rows) - 1) + [cells]
    return rows


def _rows(
    lines: Iterator[tuple[int, str]], name: str, delimiter: str, width: int
) -> Iterator[table.Row]:
    """Reads strictly, so that a stray quote spoils one row and cannot swallow the next."""
    returned: collections.deque[tuple[int, str]] = collections.deque()
    reread = 0

    def feed(block: streams.Block) -> Iterator[str]:
        while item := (returned.popleft() if returned else next(lines, None)):
            block.add(*item)
            yield item[1]

    def first_line_alone(block: streams.Block) -> list[str]:
        nonlocal reread
        reread += len(block.lines)
        if reread > _MAX_REREADS * (block.start + len(block.lines)):
            raise InputError(f"from line {block.start}, too many quotes are unmatched. Mend them.")
        returned.extendleft(reversed(list(enumerate(block.lines, block.start))[1:]))
        return _lenient(block.lines[0], delimiter)

    while True:
        block, error = streams.Block(), None
        reader = csv.reader(feed(block), delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = next(reader, None)
        except csv.Error:
            cells = first_line_alone(block)
            if len(cells) < width or cells[-1].endswith("\n"):
                error = 'The row has an unmatched quote. Close it, or double it ("").'
        else:
            if cells is None:
                return
            if delimiter == "\t" and _are_whole_rows(block.lines, width):
                cells = first_line_alone(block)
        if not error and table.width(cells) > width:
            error = (
                f"The row has {table.width(cells)} cells and the header {width}. "
                f"Put quotes around any cell that holds {delimiter!r}."
            )
        yield table.Row(f"{name}:{block.start}", [_GUARD.sub("", cell) for cell in cells], error)


def _are_whole_rows(lines: list[str], width: int) -> bool:
    return width > 1 and len(lines) > 1 and all(line.count("\t") >= width - 1 for line in lines)


def _lenient(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t":  # Web of Science quotes nothing, and a title can open with a quote.
        return line.rstrip("\n").split("\t")
    return next(csv.reader([line.rstrip("\n") + "\n"], delimiter=delimiter, skipinitialspace=True))
