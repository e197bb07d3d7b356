"""CSV that a spreadsheet opens with the right characters and no formulas."""

import codecs
import csv
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from movetag.records import Result
from movetag.writers import rows
from movetag.writers.layout import Layout

_FORMULA = re.compile(r"\s*+[=+@-]|[\t\r]")
_NUMBER = re.compile(r"-\d++(?:[.,]\d++)?")


def write(results: Iterable[Result], file: BinaryIO, layout: Layout) -> None:
    # Excel needs the byte order mark to see UTF-8. Programs down a pipe trip over it.
    text = codecs.getwriter("utf-8" if layout.piped else "utf-8-sig")(file)
    # Quoted, a cell stays whole in a spreadsheet that also splits at semicolons or tabs.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_guarded, row) for row in rows.rows(results, layout))


def _guarded(cell: Any) -> Any:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        return "'" + cell
    return cell
