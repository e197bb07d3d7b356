"""BibTeX and BibLaTeX."""

import logging
from collections.abc import Iterator
from typing import TextIO

import bibtexparser
from bibtexparser import model

from movetag.readers import fields, streams
from movetag.records import Record
from movetag.text import latex

# It logs each broken entry, which is reported here with its file.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_VERBATIM = ("doi", "url", "file", "eprint")


def read(text: TextIO, name: str) -> Iterator[Record]:
    blocks = bibtexparser.parse_string(streams.whole(text), parse_stack=[]).blocks
    strings = {b.key.lower(): b.value[1:-1] for b in blocks if isinstance(b, model.String)}
    for block in blocks:
        place = f"{name}:{(block.start_line or 0) + 1}"
        entry: model.Block | None = block
        # A repeated key or field counts as a failure, but the entry inside is whole.
        while isinstance(entry, model.ParsingFailedBlock):
            entry = entry.ignore_error_block
        if isinstance(entry, model.Entry):
            yield _record(entry, strings, place)
        elif entry is None:
            error = "The entry is not valid BibTeX. Look for an unmatched brace or a missing comma."
            yield Record(format="bibtex", place=place, error=error)


def _record(entry: model.Entry, strings: dict[str, str], place: str) -> Record:
    pairs = [("entrytype", entry.entry_type)]
    for field in entry.fields:
        key, value = field.key.lower(), field.value
        value = value[1:-1] if value[:1] in ("{", '"') else strings.get(value.lower(), value)
        if key in _VERBATIM:
            pairs.append((key, value.strip("{}").replace("\\_", "_")))
        else:
            pairs.append((key, latex.to_plain(value, bibtex=True)))
    values = fields.by_key([("id", entry.key), *pairs])
    return Record(
        values.get("abstract") or values.get("abstractnote", ""),
        id=fields.identifier(values),
        title=fields.title(values),
        fields=tuple(pairs),
        format="bibtex",
        place=place,
    )
