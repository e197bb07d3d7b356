"""Finds what publishers and databases put in the abstract field that is not the abstract."""

import re
from collections.abc import Iterator

_PLACEHOLDER = re.compile(
    r"\W*+(?:|n/?a|n\.a|nan|none|null|nil|unknown|missing|abstract|international audience"
    r"|(?:abstract\W++)?(?:not|un) ?(?:available|applicable|provided|found)"
    r"|(?:abstract\W++)?(?:no|without) (?:abstract|summary)(?: text)?(?: (?:is|was))?"
    r"(?: (?:available|provided|found|supplied|given|present|required))?(?: for this \w+)?"
    r"|(?:an? |the )?(?:abstract|summary) (?:is )?(?:not |un)(?:available|provided|required)"
    r"(?: for this .{1,300})?|abstract missing"
    r"|(?:this \w+ (?:has no|does not have an)|there is no) abstract(?: .{1,40})?)\W*+",
    re.I,
)
# Most abstracts have none of these, which is much quicker to see than that no pattern matches.
_CUES = (
    "©",
    "ⓒ",
    "copyright",
    "rights reserved",
    "published by",
    "for permission",
    "this work is",
    "this article is",
    "access article",
)
_BRACKET_CUE = re.compile(r"[\[(](?:c\)|(?:\w++ )?abstract|psyc|contains|figure|image|table)")
_SIGN = r"(?:[©ⓒ]|\([cC]\))"
_YEAR = r"(?:19|20)\d\d\b"
# These are whole notices wherever they stand.
_TAG = (
    r"[\[(](?i:abstracts? (?:from|truncated|shortened|copyright)|\w+ abstract(?=[\])])"
    r"|psyc\w+ database record|copyright applies|contains \d+ (?:tables?|figures?|\w*notes?)\b"
    r"|(?:figure|image|table)s?(?::? see text| not available| presented))"
    r"(?:[^()\[\]]|\([cC]\)){0,200}+(?:[\])]\.?|\Z)"
)
# These open a notice, which runs on for as long as the text reads like one.
_OPENING = (
    rf"(?:Crown )?(?:Copyright|COPYRIGHT):? ?(?:{_SIGN}|{_YEAR})"
    rf"|[©ⓒ]|\([cC]\) ?(?={_YEAR}(?! [a-z])|The Author)|COPYRIGHT(?= [A-Z]+\.)"
    r"|Copyright of .{1,300}? is the property of|All [Rr]ights [Rr]eserved"
    r"|This (?:article|work) is (?:protected by copyright|licensed under|distributed under)"
    r"|This is an [Oo]pen[ -][Aa]ccess article|Published by (?:the )?(?=[A-Z])|For permissions?,? "
)
_START = re.compile(rf"(?=[\[(©ⓒACFPT])(?:(?P<tag>{_TAG})|(?<!\w)(?:{_OPENING}))")
_CLAUSE = re.compile(r".{1,500}?(?:[.)](?=\s)|$)\s*", re.M)
_LEGAL = re.compile(
    r"rights reserved|published by|for permissions?\b|creative commons|open.access article"
    r"|copyright (?:holder|applies)|(?:by|under) copyright|is the property of|licensee\b"
    r"|under (?:\S+ ){0,5}licen[cs]e|commercial re-?use|re-use permitted|rights and permissions"
    r"|users (?:may print|should refer)|abstract may be abridged|no warranty|public domain in"
    r"|personal use only|government work|on behalf of|unauthori[sz]ed reproduction",
    re.I,
)
_LOWER_CASE_WORD = re.compile(
    r"(?<!\S)(?!(?:of|and|the|for|by|on|et|al|part|their|authors?|employer|an?|de|und|für|trading"
    r"|as|its|imprint|company|division)\b)[^\W\d_A-ZÀ-Þ]{2,}\b(?![.:@]\S)"
)
_COMPANY = re.compile(
    r"\b(?:Ltd|Inc|B\.V|LLC|GmbH|AG|SAS|Limited|Press|Society|IEEE|Authors?|Author\(s\))\.? "
    r"(?=[A-Z])(?!Ltd|Inc|LLC)"
)
_DATED = re.compile(rf" ?{_YEAR}[,.]?")


def is_placeholder(text: str) -> bool:
    """Whether plain text only says that there is no abstract."""
    return len(text) < 400 and _PLACEHOLDER.fullmatch(text) is not None


def remove(text: str) -> tuple[str, list[str]]:
    """Plain text without its notices, and the notices."""
    lowered = text.lower()
    if not (any(map(lowered.__contains__, _CUES)) or _BRACKET_CUE.search(lowered)):
        return text, []
    kept, cut, position = [], [], 0
    for start, end in _spans(text):
        kept.append(text[position:start].strip())
        cut.append(text[start:end].strip())
        position = end
    kept.append(text[position:].strip())
    return " ".join(filter(None, kept)), cut


def _spans(text: str) -> Iterator[tuple[int, int]]:
    position = 0
    while match := _START.search(text, position):
        position = match.end()
        end = position if match["tag"] else _end_of_notice(text, match)
        if end:
            yield match.start(), end
            position = end


def _end_of_notice(text: str, opening: re.Match[str]) -> int | None:
    start, end = opening.span()
    before = text[max(0, start - 3) : start]
    opens_sentence = not before or "\n" in before or before.rstrip()[-1:] in tuple('.!?)]"”')
    first = _CLAUSE.match(text, end)
    rest = first[0] if first else ""
    if not opens_sentence:
        # "SPSS © 2019 was used" is the authors' own. "… is needed © 2019 Acme Ltd" is not.
        dated = re.search(_YEAR, opening[0] + rest[:6])
        if not dated or before[-1] != " " or not _reads_as_notice(rest) or ")" in rest[-3:]:
            return None
    if not _reads_as_notice(rest) and not _start_of_prose(rest):
        if opening[0].startswith(("Published", "For")):
            return None
        year = _DATED.match(rest)
        return end + (year.end() if year else 0)
    while clause := _CLAUSE.match(text, end):
        if prose := _start_of_prose(clause[0]):
            return end + prose
        if not _reads_as_notice(clause[0]):
            break
        end = clause.end()
    return end


def _start_of_prose(clause: str) -> int | None:
    """Some exports put the notice first, with no full stop: "© 2019 Acme Ltd We tested …"."""
    name = _COMPANY.search(clause, 0, 150)
    if name and _reads_as_notice(clause[: name.end()]):
        rest = clause[name.end() :]
        if not _LEGAL.search(rest) and len(_LOWER_CASE_WORD.findall(rest)) >= 2:
            return name.end()
    return None


def _reads_as_notice(clause: str) -> bool:
    """Legal phrases and the names of publishers do. Prose has other lower-case words."""
    return bool(_LEGAL.search(clause)) or (
        len(clause) < 200 and not _LOWER_CASE_WORD.search(clause)
    )
