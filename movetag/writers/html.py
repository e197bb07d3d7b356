"""One self-contained page for skimming, and the fragment that a notebook shows."""

import importlib.resources
import itertools
from collections.abc import Iterable, Iterator
from html import escape
from typing import BinaryIO

from movetag.records import Result
from movetag.writers.layout import DOUBTFUL_BELOW, Layout, colours

_TINT = "40"  # The alpha that makes a colour pale enough to read on.


def write(results: Iterable[Result], file: BinaryIO, layout: Layout) -> None:
    page = importlib.resources.files(__package__).joinpath("report.html").read_text("utf-8")
    top, bottom = page.replace("{doubtful}", f"{DOUBTFUL_BELOW:.0%}").split("<!-- records -->")
    palette = colours(layout.labels)
    filters = "".join(
        f'<label style="background:{colour}{_TINT};border-color:{colour}">'
        f'<input type="checkbox" name="move" value="{escape(label)}" checked> {escape(label)}'
        "</label>\n"
        for label, colour in palette.items()
    )
    file.write(top.replace("<!-- moves -->", filters).encode())
    for result in results:
        file.write(f"<article>{''.join(_parts(result, palette))}</article>\n".encode())
    file.write(bottom.encode())


def fragment(result: Result) -> str:
    palette = colours(result.sentences[0].probabilities if result.sentences else ())
    # A notebook would otherwise typeset the text between two dollar signs.
    opening = '<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.7">'
    return f"{opening}{''.join(_parts(result, palette))}</div>"


def _parts(result: Result, palette: dict[str, str]) -> Iterator[str]:
    """Colours are inline, as a notebook has no style sheet of ours."""
    if result.title or result.id:
        yield f"<h3>{escape(result.title or '')} <small>{escape(result.id or '')}</small></h3>"
    for label, run in itertools.groupby(result.sentences, lambda sentence: sentence.label):
        colour = palette[label]
        yield (
            f'<p data-move="{escape(label)}" style="margin:2px 0;padding:2px 8px;'
            f'border-left:6px solid {colour};background:{colour}{_TINT}">'
            f'<b style="font-size:75%">{escape(label)}</b> <span class="sentences">'
        )
        for sentence in run:
            hint = f"{label}, confidence {sentence.confidence:.0%}"
            if sentence.heading:
                hint += f", under the heading “{sentence.heading}”"
            doubtful = sentence.confidence < DOUBTFUL_BELOW
            mark = ' class="doubtful" style="text-decoration:underline dashed"' if doubtful else ""
            yield f'<span title="{escape(hint)}"{mark}>{escape(sentence.text)}</span> '
        yield "</span></p>"
    if result.note:
        yield f'<p class="note"><i>{escape(result.note)}</i></p>'
