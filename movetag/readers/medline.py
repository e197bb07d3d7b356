"""MEDLINE, which PubMed calls "PubMed format" and saves as .txt or .nbib."""

import re
from collections.abc import Iterator
from typing import TextIO

from Bio import Medline

from movetag.readers import fields, streams
from movetag.records import Record

_TAG = re.compile(r"(?=.{4}-)[A-Z][A-Z0-9]{1,3} *-(?: |$)")
_OPENINGS = ("PMID-", "PMC -", "OWN -")


def read(text: TextIO, name: str) -> Iterator[Record]:
    """A record ends where its opening tag comes again, so stray blank lines do no harm."""
    block, after_blank = streams.Block(), False
    opened: set[str] = set()
    for number, line in streams.lines(text):
        if not line.strip():
            after_blank = True
            continue
        tag = line[:5]
        if tag in _OPENINGS:
            if tag in opened or (after_blank and "TI  -" in opened):
                yield _record(block, name)
                block, opened = streams.Block(), set()
            opened.add(tag)
        elif tag == "TI  -":
            opened.add(tag)
        if _TAG.match(line):
            block.add(number, line)
        elif block.lines:  # Biopython would take a badly indented line for a new field.
            block.add(number, "      " + line.lstrip())
        after_blank = False
    if block.lines:
        yield _record(block, name)


def _record(block: streams.Block, name: str) -> Record:
    parsed = Medline.read(block.lines)
    values = fields.by_key(parsed.items())
    ids = " ".join([parsed.get("LID", ""), *parsed.get("AID", [])])
    if doi := re.search(r"(?<!\S)(\S+) \[doi\]", ids):
        parsed["DOI"] = values["doi"] = doi[1]
    values.setdefault("ti", " ".join(parsed.get("BTI", [])))
    return Record(
        parsed.get("AB") or " ".join(parsed.get("OAB", [])),
        id=fields.identifier(values),
        title=fields.title(values),
        fields=tuple(parsed.items()),
        format="medline",
        place=f"{name}:{block.start}",
    )
