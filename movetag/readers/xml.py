"""PubMed XML, JATS and EndNote XML.

Each record is cut from the stream and parsed alone. So memory stays flat, a broken record spoils
no other, joined files can be read, and the parser never sees a DTD or an entity's definition.
"""

import html
import re
from collections.abc import Callable, Iterator
from typing import Any, TextIO

from lxml import etree

from movetag.errors import InputError
from movetag.readers import fields, streams
from movetag.records import Record
from movetag.text import markup

_Element = Any
_Parsed = tuple[str, list[str], dict[str, Any]]  # The abstract, its headings, and other fields.

_CHUNK = 1 << 16
_TAIL = 32  # More than any record's tag, which a chunk may cut in two.
# With a DTD named and not read, an entity such as &nbsp; is kept, where it would be an error.
_DOCTYPE = '<!DOCTYPE record SYSTEM "unread.dtd">'
_COMMENT_OR_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<([A-Za-z][\w:.-]*)", re.S)
_SKIPPED = frozenset(["annotation", "annotation-xml", "fig", "object-id", "table-wrap"])


def read(text: TextIO, name: str, head: str) -> Iterator[Record]:
    format, tags, parse = _dialect(head)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, recover=True)
    root = next(filter(None, (match[1] for match in _COMMENT_OR_TAG.finditer(head))), "")
    for line, source in _elements(text, tags, root):
        place = f"{name}:{line}"
        try:
            element = etree.fromstring(_DOCTYPE + source, parser)
        except etree.XMLSyntaxError:
            element = None
        abstract, headings, found = ("", [], {}) if element is None else parse(element)
        values = fields.by_key(found.items())
        error = None
        # A prefix such as mml: may be declared outside the record. That fault is not fatal.
        for fault in parser.error_log.filter_from_fatals():
            error = error or (
                f"The XML is broken at line {line + fault.line - 1} ({fault.message.strip()}). "
                "Mend it, or download the file again."
            )
        yield Record(
            abstract,
            id=fields.identifier(values),
            title=fields.title(values),
            headings=tuple(headings),
            fields=tuple(found.items()),
            format=format,
            place=place,
            error=error,
        )


def _dialect(head: str) -> tuple[str, str, Callable[[_Element], _Parsed]]:
    if re.search(r"<Pubmed(?:Book)?Article", head):
        return "pubmed", "PubmedArticle|PubmedBookArticle", _pubmed
    if re.search(r"<article[\s>]", head):
        return "jats", "article", _jats
    if "<records>" in head and "<ref-type" in head:
        return "endnote", "record", _endnote
    raise InputError("this XML is not PubMed, JATS or EndNote XML. Export as one of those or RIS.")


def _elements(text: TextIO, tags: str, root: str) -> Iterator[tuple[int, str]]:
    """The first line and the source of each record. One that is not closed ends at the next."""
    marks = re.compile(rf"<(?:(?P<open>{tags})(?=[\s>])|(?P<close>/(?:{tags})\s*>)|!--|!\[CDATA\[)")
    buffer, line, position, inside, closed = "", 1, 0, False, False

    def take(end: int) -> tuple[int, str]:
        nonlocal buffer, line
        taken, buffer = (line, buffer[:end]), buffer[end:]
        line += taken[1].count("\n")
        return taken

    while chunk := text.read(max(_CHUNK, len(buffer))):
        buffer += chunk
        while mark := marks.search(buffer, position):
            if mark["open"]:
                before = take(mark.start())
                if inside:
                    yield before
                inside, position = True, 1
            elif mark["close"]:
                yield take(mark.end())
                inside, position, closed = False, 0, mark["close"][1:-1].strip() == root
            elif (end := buffer.find("-->" if mark[0] == "<!--" else "]]>", mark.end())) >= 0:
                position = end
            else:
                break
        else:
            position = max(position, len(buffer) - _TAIL)
        if len(buffer) > streams.MAX_RECORD_CHARACTERS:
            raise InputError(f"at line {line}, {streams.RECORD_TOO_LARGE}")
    if inside:
        yield line, buffer
    elif not closed and f"</{root}" not in buffer and not buffer.rstrip().endswith("/>"):
        raise InputError(f"the file ends before </{root}>, so it is cut short. Download it again.")


def _pubmed(element: _Element) -> _Parsed:
    sections = element.findall("*/Article/Abstract/AbstractText") or element.findall(
        "BookDocument/Abstract/AbstractText"
    )
    if not sections and (other := element.find("*/OtherAbstract")) is not None:
        sections = other.findall("AbstractText")
    headings: list[str] = []
    paragraphs = []
    for section in sections:
        body = _text(section, headings)
        if label := markup.one_line(section.get("Label", "")).rstrip(":. "):
            headings.append(label)
            body = f"{label}: {body}"
        paragraphs.append(body)
    found = {
        "pmid": _find(element, "*/PMID"),
        "doi": _find(element, "*/ArticleIdList/ArticleId[@IdType='doi']")
        or _find(element, "*/Article/ELocationID[@EIdType='doi']"),
        "title": _find(element, ".//ArticleTitle") or _find(element, ".//BookTitle"),
        "authors": [
            _name(author, "LastName", "ForeName") or _find(author, "CollectiveName")
            for author in element.iterfind("*/Article/AuthorList/Author")
        ],
        "journal": _find(element, "*/Article/Journal/Title"),
        "year": _find(element, ".//PubDate/Year") or _find(element, ".//PubDate/MedlineDate"),
        "volume": _find(element, "*/Article/Journal/JournalIssue/Volume"),
        "issue": _find(element, "*/Article/Journal/JournalIssue/Issue"),
        "pages": _find(element, "*/Article/Pagination/MedlinePgn"),
    }
    return "\n\n".join(paragraphs), headings, found


def _jats(element: _Element) -> _Parsed:
    meta = "{*}front/{*}article-meta/{*}"
    # The main abstract has no type. Graphical ones, teasers and lay summaries have.
    abstracts = sorted(
        element.findall(meta + "abstract"),
        key=lambda abstract: (
            abstract.get("abstract-type") not in (None, "normal", "main", "structured", "author"),
            abstract.get("abstract-type") in ("graphical", "teaser", "toc", "highlights"),
            abstract.get("{http://www.w3.org/XML/1998/namespace}lang", "en")[:2].lower() != "en",
        ),
    )
    headings: list[str] = []
    found = {
        "pmid": _find(element, meta + "article-id[@pub-id-type='pmid']"),
        "doi": _find(element, meta + "article-id[@pub-id-type='doi']"),
        "id": _find(element, meta + "article-id"),
        "title": _find(element, meta + "title-group/{*}article-title"),
        "authors": [
            _name(name, "{*}surname", "{*}given-names")
            for name in element.iterfind(meta + "contrib-group/*[@contrib-type='author']/{*}name")
        ],
        "journal": _find(element, "{*}front/{*}journal-meta//{*}journal-title"),
        "year": _find(element, meta + "pub-date/{*}year"),
        "volume": _find(element, meta + "volume"),
        "issue": _find(element, meta + "issue"),
        "pages": _find(element, meta + "fpage"),
    }
    return _text(abstracts[0], headings) if abstracts else "", headings, found


def _endnote(element: _Element) -> _Parsed:
    from_pubmed = _find(element, "remote-database-provider") == "NLM"
    found = {
        "pmid" if from_pubmed else "id": _find(element, "accession-num"),
        "doi": _find(element, "electronic-resource-num"),
        "title": _find(element, "titles/title"),
        "authors": [_find(author, ".") for author in element.iterfind("contributors/authors/*")],
        "journal": _find(element, "titles/secondary-title"),
        "year": _find(element, "dates/year"),
        "volume": _find(element, "volume"),
        "issue": _find(element, "number"),
        "pages": _find(element, "pages"),
    }
    return _find(element, "abstract"), [], found


def _name(element: _Element, family: str, given: str) -> str:
    return ", ".join(filter(None, [_find(element, family), _find(element, given)]))


def _find(element: _Element, path: str) -> str:
    found = element.find(path)
    return "" if found is None else markup.one_line(_text(found, []))


def _text(element: _Element, headings: list[str]) -> str:
    """An element's text, with blank lines between blocks. Its titles are added to `headings`."""
    parts = [_spaced(element.text)]
    for child in element:
        name = re.split("[}:]", child.tag)[-1] if isinstance(child.tag, str) else ""
        if child.tag is etree.Entity:
            parts.append(html.unescape(child.text))
        elif name == "alternatives":
            parts.append(next(filter(None, (_text(one, []).strip() for one in child)), ""))
        elif name and name not in _SKIPPED:
            inner = _text(child, headings)
            if name == "title" and (title := markup.one_line(inner).rstrip(":. ")):
                headings.append(title)
                inner = f"\n\n{title}: "
            elif name in markup.BLOCK_TAGS:
                inner = f"\n\n{inner}\n\n"
            elif name in markup.SPACING_TAGS:
                inner += " "
            elif name == "sup" and parts[-1][-1:].isdigit() and re.match(r"[-−–+]?\d", inner):
                inner = "^" + inner
            elif name == "math":
                inner = "".join(inner.split())
            parts.append(inner)
        parts.append(_spaced(child.tail))
    return "".join(parts)


def _spaced(text: str | None) -> str:
    return (text or "").replace("\n", " ")
