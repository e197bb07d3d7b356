r"""Turns LaTeX escapes into plain text, and leaves alone what only looks like LaTeX.

Abstracts mix LaTeX with a bare "%", "&" or "$", which a LaTeX parser would read as a comment, a
column or maths, and it drops commands that it does not know. So commands are found here, and
pylatexenc is only asked what each one stands for.
"""

# ruff: noqa: SIM905

import functools
import re
from typing import Any

_STYLES = """bf boldsymbol cal emph em ensuremath hbox it left mathbb mathbf mathcal mathit mathrm
    mathsf mathtt mbox operatorname right rm sc sf text textbf textit textnormal textrm textsc
    textsf textsl textsubscript textsuperscript texttt tt underline url""".split()
_SYMBOLS = dict.fromkeys(_STYLES, "") | {
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "copyright": "©",
    "deg": "°",
    "par": "\n\n",
    "sqrt": "√",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textgreater": ">",
    "textless": "<",
    "textunderscore": "_",
}
_SPACES = " ,;:\\"
# As in Pandoc, "$5 and $10" is not maths. Nor is "US$5".
_MATHS = re.compile(
    r"\$\$(?P<display>[^$]{1,500}+)\$\$"
    r"|(?<!\\)\$(?:(?=[^$\\^_]{0,300}+[\\^_])(?![\d.,]++ [a-z]{2})(?P<marked>[^$]{1,300}+)(?<!\\)\$"
    r"|(?P<sign>[<>=~+-]{1,2})\$"
    r"|(?!(?<=[A-Z]\$)\d)(?P<bare>[^\s$][^$]{0,80}+)(?<![\s\\(/])(?<!US)\$(?!\d))"
)
_DEGREES = re.compile(r"\^(?:\{\\circ\}|\\circ\b)")
_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]{1,60})\}\{([^{}]{1,60})\}")
_TOKEN = re.compile(
    r"""(?P<accent>\\(?:["'`^~=.]|(?:[cuvHkr]|bar|dot|hat|tilde)(?=[ {]) ?)"""
    r"(?:\{(?:\\[ij]|[A-Za-z])\}|\\[ij]\b|[A-Za-z]))"
    r"|\\(?P<word>[A-Za-z]++)(?P<after>[ {]?)|\\(?P<sign>[%&$#_{}()\[\]!/ ,;:\\-])|[{}]"
)
_TIE = re.compile(r"(?<=[A-Za-z.])~(?=\w)|(?<=\d)~(?=[A-Za-z])")


def to_plain(text: str, *, bibtex: bool = False) -> str:
    """Braces, ties and dashes are LaTeX in BibTeX, or where the text shows other signs of it."""
    text, found = _MATHS.subn(lambda match: f"{{{match[match.lastgroup or 0]}}}", text)
    if not (bibtex or found or any(map(_is_command, _TOKEN.finditer(text)))):
        return text
    text = _TOKEN.sub(_replace, _FRACTION.sub(r"(\1)/(\2)", _DEGREES.sub("°", text)))
    if "~" in text:
        text = _TIE.sub(" ", text)
    if "``" in text:
        text = text.replace("``", "“").replace("''", "”")
    return text.replace("---", "—").replace("--", "–")


def _is_command(match: re.Match[str]) -> bool:
    return match[0][0] == "\\" and _replace(match) != match[0]


def _replace(match: re.Match[str]) -> str:
    if match["accent"]:
        return _converter().latex_to_text(re.sub(r"\\([ij])\b", r"\1", match[0]))
    if word := match["word"]:
        symbol = _symbol(word)
        if symbol is None:  # An unknown command with an argument most likely styles it.
            return "" if match["after"] == "{" else match[0]
        return symbol and symbol + match["after"].strip("{")
    if sign := match["sign"]:
        return " " if sign in _SPACES else sign if sign in "%&$#_{}" else ""
    return ""


@functools.lru_cache(maxsize=4096)
def _symbol(name: str) -> str | None:
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    spec = _converter().latex_context.get_macro_spec(name)
    symbol = spec and spec.simplify_repl
    return symbol if isinstance(symbol, str) and symbol and "%" not in symbol else None


@functools.cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
