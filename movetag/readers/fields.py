"""What vendors call the fields that matter here, and how a record's id and title are chosen."""

# ruff: noqa: SIM905

import functools
import re
from collections.abc import Iterable
from typing import Any

from movetag.text import markup

# Each list is in order of preference, with names as `key` gives them.
ABSTRACT = """abstract abstractnote abstracttext ab n2 abstracts articleabstract paperabstract
    publicationabstract documentabstract dcdescriptionabstract abstracten abstractenglish
    englishabstract abstractsummary abstractinvertedindex summary briefsummary dcdescription
    description resumen resumo résumé zusammenfassung riassunto 摘要""".split()
TITLE = """title articletitle documenttitle ti t1 primarytitle papertitle itemtitle dctitle
    studytitle displayname titel titre título""".split()
PMID = "pmid pubmedid medlinepmid pm pubmed".split()
DOI = "doi di do itemdoi prismdoi doilink".split()
OWN_ID = "id recordid paperid key ut utuniquewosid eid lensid accessionnumber an corduid".split()

_PMID = re.compile(r"(?:.*pubmed\D*|PMID:? ?)?([1-9]\d{0,8})(?:\.0+|/)?", re.I)
_DOI = re.compile(r"\b10\.\d+/\S+")


@functools.lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", markup.one_line(name).casefold())


def by_key(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """The first non-empty value under each name."""
    values: dict[str, Any] = {}
    for name, value in pairs:
        if value or value == 0:
            values.setdefault(key(name), value)
    return values


def first(values: dict[str, Any], keys: Iterable[str]) -> str:
    """The text under the first of `keys` that has any."""
    for name in filter(values.__contains__, keys):
        value = values[name]
        value = value[0] if isinstance(value, list) else value
        if isinstance(value, str | int) and (text := markup.one_line(str(value))):
            return text
    return ""


def pmid(values: dict[str, Any]) -> str:
    match = _PMID.fullmatch(first(values, PMID)[:200])
    return match[1] if match else ""


def doi(values: dict[str, Any]) -> str:
    match = _DOI.search(first(values, DOI)[:500])
    return match[0] if match else ""


def identifier(values: dict[str, Any]) -> str | None:
    return pmid(values) or doi(values) or first(values, OWN_ID) or None


def title(values: dict[str, Any]) -> str | None:
    text = first(values, TITLE)
    return (markup.one_line(markup.to_plain(text)[0]) or None) if text else None
