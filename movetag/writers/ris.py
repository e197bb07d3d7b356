"""RIS, with each abstract rewritten under the headings of its moves."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from movetag.readers import fields
from movetag.readers.ris import abstract_tag
from movetag.records import Result
from movetag.text.markup import one_line
from movetag.writers.layout import Layout

# For records that came from another format: what each tag is called there.
_NAMES = {
    "AU": "fau af authorfullnames authors author authornames au authorships creators",
    "PY": "year publicationyear py dp pubyear issued date",
    "T2": "jt journal journaltitle sourcetitle publicationtitle containertitle booktitle so",
    "VL": "volume vl vi",
    "IS": "issue issuenumber ip number is",
    "SP": "pages page startpage pagestart firstpage bp pg",
    "EP": "endpage pageend lastpage ep",
    "PB": "publisher pu",
    "KW": "keywords authorkeywords ot de",
    "UR": "url link",
}
_TYPES = {
    "book": "BOOK",
    "inbook": "CHAP",
    "incollection": "CHAP",
    "inproceedings": "CPAPER",
    "conference": "CPAPER",
    "phdthesis": "THES",
    "mastersthesis": "THES",
    "techreport": "RPRT",
}
_Pairs = Iterator[tuple[str, str]]


def write(results: Iterable[Result], file: BinaryIO, layout: Layout) -> None:
    for result in results:
        pairs = _own(result) if result.record.format == "ris" else _converted(result)
        text = "".join(f"{tag}  - {value}\n" for tag, value in [*pairs, ("ER", "")])
        file.write((text + "\n").replace("\n", "\r\n").encode())


def _rewritten(result: Result) -> str:
    runs = itertools.groupby(result.sentences, lambda sentence: sentence.label)
    return one_line(" ".join(f"{x.upper()}: {' '.join(s.text for s in run)}" for x, run in runs))


def _own(result: Result) -> _Pairs:
    pairs = result.record.fields
    yield "TY", dict(pairs).get("TY", "GEN")
    source, abstract = abstract_tag(pairs), _rewritten(result)
    originals = {value for tag, value in pairs if tag == source}
    for tag, value in pairs:
        if result.text and (tag == "AB" or (tag == "N2" and value in originals)):
            if abstract:
                yield "AB", abstract
            abstract = ""
        elif tag != "TY":
            yield tag, value


def _converted(result: Result) -> _Pairs:
    values = fields.by_key(result.record.fields)
    if result.record.format == "medline":  # There, IS is the ISSN and SO a whole citation.
        values = {name: value for name, value in values.items() if name not in ("is", "so")}
    elif "pt" in values:  # In Web of Science's tags, PG is a count of pages.
        values.pop("pg", None)
    yield "TY", _TYPES.get(fields.first(values, ["entrytype"]), "JOUR")
    found = [("ID", result.id), ("TI", result.title)]
    for tag, names in _NAMES.items():
        value = next((values[name] for name in names.split() if name in values), None)
        found += [(tag, item) for item in _items(tag, value, result.record.format)]
    if pmid := fields.pmid(values):
        found += [("AN", pmid), ("DB", "PubMed")]
    found += [("DO", fields.doi(values)), ("AB", _rewritten(result)), ("N1", result.note)]
    yield from ((tag, one_line(value)) for tag, value in found if value)


def _items(tag: str, value: Any, format: str | None) -> list[str]:
    """A field's values, one for each line of RIS."""
    if value is None:
        return []
    if tag == "PY":
        return re.findall(r"\b(?:1[5-9]|20)\d\d\b", str(value))[:1]
    if tag not in ("AU", "KW"):
        return [_text(value[0] if isinstance(value, list) else value)]
    if isinstance(value, list):
        return [_text(item) for item in value]
    if tag == "AU" and format == "bibtex":
        return " ".join(value.split()).split(" and ")
    # Embase lists authors as "Family I., Family I.".
    separator = r"\n|;|(?<=\.), " if tag == "AU" else ";"
    return [item.strip() for item in re.split(separator, _text(value))]


def _text(value: Any) -> str:
    if isinstance(value, dict):  # An author or a journal, as Crossref or OpenAlex gives it.
        inner = value["author"] if isinstance(value.get("author"), dict) else value
        parts = [inner.get(key) for key in ("family", "given", "display_name", "name")]
        return ", ".join(part for part in parts if isinstance(part, str))
    return str(value) if isinstance(value, str | int) else ""
