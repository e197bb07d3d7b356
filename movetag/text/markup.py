"""Turns HTML, JATS and stray control characters into plain text."""

# ruff: noqa: SIM905

import html
import re
import unicodedata

from movetag.text import latex

TITLE_TAGS = frozenset(["title", "h1", "h2", "h3", "h4", "h5", "h6", "st", "section-title"])
BLOCK_TAGS = frozenset(
    """abstract abstractsection abstracttext blockquote div li list list-item ol p para sec section
    simple-para table tr ul""".split()
)
SPACING_TAGS = frozenset(["br", "break", "hr", "td", "th", "label"])
# Only known names count as tags, so that "<z> = 2" and "a<b and c>d" stay.
_TAGS = (TITLE_TAGS | BLOCK_TAGS | SPACING_TAGS).union(
    """a alternatives b big bold cite code disp-formula em emphasis ext-link font graphic i img inf
    inline-formula inline-graphic italic math mfrac mi mn mo monospace mrow msub msubsup msup mtext
    named-content sc scp small span strong styled-content sub subscript sup superscript tbody
    tex-math thead tt u underline uri xref""".split()
)
_TAG = re.compile(
    r"<(/?)([a-z]\w{0,9}:)?([a-z][\w-]{0,30})"
    r"""(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))*+\s*+/?>""",
    re.I,
)
_TITLE = re.compile(
    rf"<((?:\w{{1,10}}:)?(?:{'|'.join(sorted(TITLE_TAGS))}))(?: [^<>]{{0,200}})?>"
    r"(.{1,200}?)</\1>\s*:?",
    re.I | re.S,
)
_POWER = re.compile(r"(?<=\d)(?=<(?:jats:)?sup>[-−–+]?\d)", re.I)  # 10<sup>5</sup> is not 105.
_PREAMBLE = re.compile(r"\\documentclass.{0,600}?\\begin\{document\}|\\end\{document\}", re.S)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff\ufffe\uffff]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")


def to_plain(text: str) -> tuple[str, list[str]]:
    """Plain text with a blank line between paragraphs, and the headings that tags marked.

    A marked heading opens a paragraph and is followed by a colon.
    """
    headings: list[str] = []

    def heading(match: re.Match[str]) -> str:
        name = one_line(_TAG.sub(_replace_tag, match[2])).rstrip(":. ")
        headings.append(name)
        return f"\n\n{name}: " if name else " "

    if "&" in text:
        text = _ENTITY.sub(_replace_entity, text)
    if "<" in text:
        text = _TAG.sub(_replace_tag, _TITLE.sub(heading, _POWER.sub("^", text)))
    if "\\" in text or "$" in text:
        text = latex.to_plain(_PREAMBLE.sub("", text))
    if "\n" not in text and "\r" not in text:
        return one_line(text), headings
    paragraphs = _BLANK_LINE.split(text.replace("\r\n", "\n").replace("\r", "\n"))
    return "\n\n".join(filter(None, map(one_line, paragraphs))), headings


def one_line(text: str) -> str:
    """Composed characters, single spaces, and nothing that a terminal would obey."""
    if not text.isprintable():
        text = " ".join(_INVISIBLE.sub("", encodable(text)).split())
    elif "  " in text:
        text = " ".join(text.split())
    return unicodedata.normalize("NFC", text.strip())


def encodable(text: str) -> str:
    """Replaces halves of surrogate pairs, which JSON can hold and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _replace_entity(match: re.Match[str]) -> str:
    entity = f"&{match[1]};"
    plain = html.unescape(entity)
    # `unescape` also takes a known prefix of an unknown name: "&notice;" gives "¬ice;".
    return plain if len(plain) <= 2 else entity


def _replace_tag(match: re.Match[str]) -> str:
    name = match[3].lower()
    if name in BLOCK_TAGS or name in TITLE_TAGS:
        return "\n\n"
    if name in SPACING_TAGS:
        return " "
    return "" if match[2] or name in _TAGS else match[0]
