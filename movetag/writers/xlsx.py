"""An Excel workbook, in which text is always stored as text."""

import logging
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from movetag.errors import UsageError
from movetag.records import Result
from movetag.writers import rows
from movetag.writers.layout import Layout, colours

logger = logging.getLogger(__name__)

MAX_ROWS = 1_048_576
MAX_CELL = 32_767
_CUT = " [cut to fit the cell]"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_TOP = Alignment(vertical="top")


def write(results: Iterable[Result], file: BinaryIO, layout: Layout) -> None:
    table = rows.rows(results, layout)
    header = next(table)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("moves")
    sheet.freeze_panes = "A2"
    fills = colours(layout.labels)
    labels = [name.replace(" (movetag)", "") for name in header]
    wide = [name in fills or name.casefold() in ("title", "sentence") for name in labels]
    titles = [_cell(sheet, name, False) for name in header]
    for index, (cell, label) in enumerate(zip(titles, labels, strict=True)):
        sheet.column_dimensions[get_column_letter(index + 1)].width = 50 if wide[index] else 16
        cell.font = Font(bold=True)
        if label in fills:
            cell.fill = PatternFill("solid", fgColor=fills[label][1:])
    sheet.append(titles)

    count, cut = 1, 0
    try:
        for count, row in enumerate(table, 2):
            if count > MAX_ROWS:
                raise UsageError(f"a sheet holds at most {MAX_ROWS:,} rows. Write CSV instead.")
            cut += sum(isinstance(value, str) and _units(value) > MAX_CELL for value in row)
            sheet.append([_cell(sheet, *pair) for pair in zip(row, wide, strict=True)])
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{count}"
    finally:
        sheet.close()
    book.save(file)
    if cut:
        logger.warning(
            "warning: %d cell(s) were cut to Excel's %d characters. CSV keeps them whole.",
            cut,
            MAX_CELL,
        )


def _cell(sheet: Any, value: Any, wrap: bool) -> Any:
    if value is None or value == "":
        return None
    if isinstance(value, str):
        value = _NOT_XML.sub("", value)
        if _units(value) > MAX_CELL:
            kept = value.encode("utf-16-le")[: 2 * (MAX_CELL - len(_CUT))]
            value = kept.decode("utf-16-le", "ignore") + _CUT
    cell = WriteOnlyCell(sheet, value)
    if isinstance(value, str):
        cell.data_type = "s"  # openpyxl takes "=…" for a formula and "#N/A" for an error.
    cell.alignment = _WRAPPED if wrap else _TOP
    return cell


def _units(text: str) -> int:
    """Length as Excel counts it, in UTF-16."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2
