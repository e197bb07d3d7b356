"""Excel workbooks. Every sheet that has an abstract column is read."""

import io
import itertools
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from movetag.errors import InputError
from movetag.readers import streams, table
from movetag.records import Record

# openpyxl has no error of its own for a damaged workbook. XML parsers raise a SyntaxError.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


def read(content: bytes, name: str, column: str | None) -> Iterator[Record]:
    try:
        _check_archive(content)
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        yield from _records(book, name, column)
    except _DAMAGE as error:
        raise InputError(f"the workbook is damaged ({error}). Save it again.") from None


def _check_archive(content: bytes) -> None:
    archive = zipfile.ZipFile(io.BytesIO(content))
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(
            "this is a zip archive, or a document other than an Excel workbook. "
            "Unpack it, or save it as .xlsx, CSV or plain text."
        )
    size = sum(member.file_size for member in archive.infolist())
    if size > max(streams.EXPANSION_GRACE, streams.MAX_EXPANSION * len(content)):
        raise InputError(streams.EXPANDS_TOO_FAR)


def _records(book: Any, name: str, column: str | None) -> Iterator[Record]:
    seen, found = [], False
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs state a smaller size than the sheet has.
        rows = (
            [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
            for cells in sheet.iter_rows(values_only=True)
        )
        top = list(itertools.islice(rows, table.HEADER_ROWS))
        seen += top
        if header := table.find_header(top, column):
            found = True
            place = f"{name}[{sheet.title}]" if len(book.worksheets) > 1 else name
            below = enumerate(itertools.chain(top[header.row + 1 :], rows), header.row + 2)
            yield from table.records(
                header, (table.Row(f"{place}:{number}", cells) for number, cells in below), "xlsx"
            )
    if not found:
        raise table.no_abstract_column(seen, column)
