"""Cuts plain text into sections at the authors' headings."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from movetag.text import heading_words


class Section(NamedTuple):
    """The span under a heading. Empty `moves` set no limit on its labels."""

    start: int
    end: int
    heading: str | None = None
    moves: frozenset[str] = frozenset()


class _Heading(NamedTuple):
    start: int
    end: int  # Where the section's text starts.
    name: str
    sure: bool  # "Methods:" is a heading anywhere. "Methods We …" is one only among others.


_CAPITALISED = re.compile(r"[A-Z](?:[a-z]++|[A-Z]{1,30}(?![a-z]))")
_OPENERS = frozenset(form for w in heading_words.OPENERS for form in (w.capitalize(), w.upper()))
_WORD = re.compile(r" ?([A-Z]+(?![a-z])|[A-Z]?[a-z]++|[&/,])(?:\([sS]\)|['’][sS]?)?")
_ENDING = re.compile(
    r"(?P<sure>\*{0,2} ?[:：](?!//)[-*]{0,2}|\]:?|(?: ?[–—]| ?--?(?=\s))(?!\s*+[a-z]))\s*+"
    r"|(?:\*\*)?(?:\.\s*+|-|\s*+)(?=[A-Z0-9(“\"])"
)
_OPENS_SENTENCE = re.compile(r"(?:^|\n|[.!?:;)\]\"”] ?)(\*\*|#{1,4} |\[|\(?\d[.)] |[•·] ?)?\Z")
_SHOUTED = re.compile(r"(?:^|(?<=\n)|(?<=[.!?)] ))([A-Z][A-Z ,/&'-]{5,60}[A-Z]): ")
_CORE = re.compile(
    r"background|introduction|context|objective|aim|purpose|method|result|finding|conclusion", re.I
)
_PREFIX = re.compile(
    r"(?:Abstract|Summary|ABSTRACT|SUMMARY|UNLABELLED)\s*+(?:(?:[:.–—]|-\s)\s*+|(?=(?:The|This|We"
    r"|In|An?|Our|It|To|Here|Although|Background|BACKGROUND|Objectives?|Purpose|Introduction"
    r"|Aims?|Context)(?![a-z])))|ABSTRACT\s++(?=[A-Z][a-z])"
)
_MAX_WORDS = 10


def find_sections(text: str, marked: Collection[str] = ()) -> list[Section]:
    """The non-empty sections of `text`. `marked` are headings that its file vouches for."""
    prefix = _PREFIX.match(text)
    begin = prefix.end() if prefix else 0
    found = _convincing(list(_known_headings(text, begin)))
    if not found and not marked:
        return [Section(begin, len(text))] if begin < len(text) else []
    if any(heading.name.isupper() for heading in found):
        for match in _SHOUTED.finditer(text, begin):
            found.append(_Heading(*match.span(), match[1], True))
    found.extend(_marked_headings(text, set(marked)))

    headings: list[_Heading] = []
    for heading in sorted(found, key=lambda heading: (heading.start, -heading.end)):
        if heading.start >= (headings[-1].end if headings else begin):
            headings.append(heading)
    ends = [*(heading.start for heading in headings), len(text)]
    allowed = heading_words.allowed_moves([heading.name for heading in headings])
    sections = [Section(begin, ends[0])]
    for heading, end, moves in zip(headings, ends[1:], allowed, strict=True):
        sections.append(Section(heading.end, end, heading.name, moves))
    return [section for section in sections if text[section.start : section.end].strip()]


def _known_headings(text: str, begin: int) -> Iterator[_Heading]:
    if _OPENERS.isdisjoint(_CAPITALISED.findall(text)):
        return
    position = begin
    for match in _CAPITALISED.finditer(text, begin):
        if match[0] in _OPENERS and match.start() >= position:
            heading = _heading_at(text, match.start(), begin)
            if heading:
                position = heading.end
                yield heading


def _heading_at(text: str, start: int, begin: int) -> _Heading | None:
    """The longest run of heading words at `start` that ends as headings do."""
    stops: list[int] = []
    position = start
    while len(stops) < _MAX_WORDS and (word := _WORD.match(text, position)):
        if word[1].lower() not in heading_words.VOCABULARY:
            break
        if stops and _opens_text(text[start:position], word[1]):
            break
        position = word.end()
        stops.append(position)
    for stop in reversed(stops):
        name, ending = text[start:stop], _ENDING.match(text, stop)
        if not ending or not heading_words.meaning(name):
            continue
        # `^` does not match at a search's starting position, so it gets a slice.
        opening = _OPENS_SENTENCE.search(text[max(begin, start - 8) : start])
        if not opening:
            # Terse sections often lack a full stop: "Design: Cohort study Setting: Two wards".
            if text[start - 1] == " " and ":" in ending[0]:
                return _Heading(start, ending.end(), name, name.isupper() and _is_core(name))
            return None
        if ending[0].startswith("]") != (opening[1] == "["):
            return None
        following = text[ending.end() : ending.end() + 40]
        shouted = name.isupper() and _is_core(name) and not following.isupper()
        sure = bool(ending["sure"]) or shouted
        if sure or _is_core(name) or name.lower() in ("design", "setting", "discussion"):
            return _Heading(start - len(opening[1] or ""), ending.end(), name, sure)
    return None


def _opens_text(heading: str, word: str) -> bool:
    """Whether `word` is cased unlike the heading so far: "RESULTS Patients", "Study aim Data"."""
    if heading.isupper():
        return word.isalpha() and not word.isupper() and word != "and"
    last = heading.rsplit(" ", 1)[-1]
    return word.isupper() or (word.istitle() and last.islower() and len(last) > 3)


def _convincing(headings: list[_Heading]) -> list[_Heading]:
    """Keeps the doubtful headings only if the abstract is plainly structured."""
    if all(heading.sure for heading in headings):
        return headings
    kinds = {heading_words.meaning(h.name) for h in headings if h.sure or _is_core(h.name)}
    return headings if len(kinds) >= 2 else [heading for heading in headings if heading.sure]


def _is_core(name: str) -> bool:
    return _CORE.search(name) is not None


def _marked_headings(text: str, names: set[str]) -> Iterator[_Heading]:
    start = 0
    for paragraph in text.split("\n\n"):
        for colon in re.finditer(":", paragraph[:250]):
            if (name := paragraph[: colon.start()]) in names:
                yield _Heading(start, start + colon.end(), name, True)
        start += len(paragraph) + 2
