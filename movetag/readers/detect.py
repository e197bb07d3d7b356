"""Tells a file's format from its content, and hands it to the right reader.

Readers are imported when their format is met, since some bring large libraries.
"""

import importlib
import io
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import IO

from movetag.errors import InputError
from movetag.readers import streams
from movetag.records import Record

_BLANK = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"  # Whitespace and byte order marks, in any encoding.
_BINARY = {
    b"%PDF": "this is a PDF. Copy the abstract into a text file, or export the reference as RIS.",
    b"\xd0\xcf\x11\xe0": "this is an old or encrypted Office file. Save it as a plain .xlsx.",
    b"BZh9": "this is a bzip2 file. Unpack it first.",
    b"\xfd7zXZ": "this is an xz file. Unpack it first.",
    b"7z\xbc\xaf": "this is a 7z archive. Unpack it first.",
    b"PAR1": "this is a Parquet file. Save it as CSV or JSON Lines.",
}
# The first match wins. Anything else is a table or plain text.
_FORMATS = {
    "html": r"(?i)\A(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html)",
    "rtf": r"\A\{\\rtf",
    "fence": r"\A```",
    "xml": r"\A<(?:[?!]|Pubmed|article[\s>]|pmc-articleset|xml>|OAI-PMH|\w+ xmlns)",
    "json": r'\A(?:\{\s*+["}]|\{\s*+\Z|\[\s*+[{"\]])',
    "ris": r"^[^\S\n]*+TY[^\S\n]++-\s",
    "medline": r"^PMID- |^OWN - ",
    "wos": r"\AFN .*\n\s*+VR |\APT [A-Z]\s*\n",
    "bibtex": r"^[ \t]*+@[A-Za-z]++[ \t]*+[{(]",
    "json_lines": r'^\{ ?"',
    "tagged": r"^%0 \w|^RT (?:Journal|Book|Conference|Generic)|^<1>\s*\n",
    "pubmed_text": r"\A1[.:] (?s:.*?)\bPMID:\s\d+",
}
_REFUSALS = {
    "html": "this is a web page. Use the database's export to RIS or CSV.",
    "rtf": "this is rich text (RTF). Save it as plain text.",
    "fence": "the file opens with a code fence (```). Delete the fence's two lines.",
    "tagged": "this is a tagged export of EndNote, RefWorks or Ovid. Export as RIS.",
    "pubmed_text": "this is PubMed's text for reading, where abstracts are not marked. "
    "In PubMed, choose Save, then Format: PubMed.",
}
_EXTENSIONS = {".jsonl": "json", ".ndjson": "json", ".json": "json", ".xml": "xml", ".nxml": "xml"}
_TAGGED_EXTENSIONS = (".ris", ".bib", ".nbib", ".ciw", ".xlsx")
_TABLE_EXTENSIONS = (".csv", ".tsv", ".tab")


def read_stream(stream: IO[bytes], name: str, column: str | None) -> Iterator[Record]:
    """The records of a file. An InputError raised here does not yet name the file."""
    data = streams.unpacked(stream)
    if data.head.startswith(b"PK\x03\x04"):
        from movetag.readers import xlsx

        return xlsx.read(streams.whole(io.BufferedReader(data)), name, column)
    for magic, refusal in _BINARY.items():
        if data.head.startswith(magic):
            raise InputError(refusal)
    if data.is_whole and not data.head.strip(_BLANK):
        return iter(())
    head, text = streams.decoded(data)
    if head.count("\0") > 2 + len(head) // 10:
        raise InputError("this is a binary file, or UTF-16 with no byte order mark. Save as UTF-8.")
    format = _format(head, PurePath(name.lower().removesuffix(".gz")).suffix, column)
    if format in _REFUSALS:
        raise InputError(_REFUSALS[format])
    if format == "xml":
        from movetag.readers import xml

        return xml.read(text, name, head)
    if format in ("json", "json_lines"):
        from movetag.readers import json

        return json.read(text, name, head, column)
    if format == "delimited":
        from movetag.readers import delimited

        return delimited.read(text, name, head, column)
    return importlib.import_module(f"movetag.readers.{format}").read(text, name)


def _format(head: str, extension: str, column: str | None) -> str:
    from movetag.readers import delimited

    head = head.lstrip() or "\n"
    format = next((f for f, mark in _FORMATS.items() if re.search(mark, head, re.M)), None)
    # A cell can hold a whole RIS or BibTeX record, so a table's header comes first.
    if format in (None, "ris", "medline", "bibtex", "json_lines", "tagged"):
        first_line = head[: head.find("\n")]
        if delimited.is_table(first_line if format else head, column):
            return "delimited"
    if format:
        return format
    if extension in _TABLE_EXTENSIONS and head.strip():
        return "delimited"
    if extension in _TAGGED_EXTENSIONS:
        raise InputError(
            f"no {extension} record was found in it. Export it again or, if it is plain text, "
            "name it .txt."
        )
    return _EXTENSIONS.get(extension, "text") if head.strip() else "text"
