"""RIS, as databases and reference managers write it."""

import re
from collections.abc import Iterator
from typing import TextIO

import rispy

from movetag.readers import fields, tagged
from movetag.records import Record
from movetag.text import notices

# Where each database puts the PMID. Others use these tags for other numbers.
_PMID_TAGS = {"scopus": "c2", "embase": "c5", "pubmed": "an", "nlm": "an", "medline": "an"}
_LOOSE_TAG = re.compile(r"^\s*([A-Z][A-Z0-9])\s+-(?:\s|$)")


class _Parser(rispy.RisParser):
    """Also reads a file whose spacing a web page or an editor has changed."""

    loose = False

    def parse_line(self, line: str) -> tuple[str | None, str]:
        if line.lstrip().startswith("TY") and _LOOSE_TAG.match(line):
            self.loose = not line.startswith("TY  -")
        return super().parse_line(_LOOSE_TAG.sub(r"\1  - ", line) if self.loose else line)


def read(text: TextIO, name: str) -> Iterator[Record]:
    for entry in tagged.entries(text, _Parser().parse_line, "TY"):
        values = fields.by_key(entry.fields)
        source = " ".join(value for tag, value in entry.fields if tag in ("DB", "DP")).lower()
        for database, tag in _PMID_TAGS.items():
            if database in source:
                values.setdefault("pmid", values.get(tag, ""))
                break
        tag = abstract_tag(entry.fields)
        yield Record(
            "\n\n".join(dict.fromkeys(value for found, value in entry.fields if found == tag)),
            id=fields.identifier(values),
            title=fields.title(values),
            fields=entry.fields,
            format="ris",
            place=f"{name}:{entry.line}",
            error=entry.error,
        )


def abstract_tag(pairs: tuple[tuple[str, str], ...]) -> str:
    """AB, or N2 where AB holds nothing."""
    filled = {t for t, value in pairs if t in ("AB", "N2") and not notices.is_placeholder(value)}
    return "N2" if filled == {"N2"} else "AB"
