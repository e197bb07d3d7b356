"""Web of Science's plain text. Its tab-delimited export is a table."""

import re
from collections.abc import Iterator
from typing import TextIO

import rispy

from movetag.readers import fields, tagged
from movetag.records import Record

_TAG = re.compile(r"[A-Z][A-Z0-9](?: |$)")
_PARSER = rispy.WokParser()


def _parse_line(line: str) -> tuple[str | None, str]:
    tag, value = _PARSER.parse_line(line)
    return (tag if _TAG.match(line) and tag not in _PARSER.ignore else None), value


def read(text: TextIO, name: str) -> Iterator[Record]:
    for entry in tagged.entries(text, _parse_line, "PT"):
        values = fields.by_key(pair for pair in entry.fields if pair[0] != "ID")  # ID is keywords.
        yield Record(
            values.get("ab", ""),
            id=fields.identifier(values),
            title=fields.title(values),
            fields=entry.fields,
            format="wos",
            place=f"{name}:{entry.line}",
            error=entry.error,
        )
