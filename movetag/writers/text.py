"""Text to read: a line for each sentence, wrapped and in colour on a terminal."""

import os
import shutil
import textwrap
from collections.abc import Iterable
from typing import BinaryIO

from movetag.records import Result
from movetag.text.markup import one_line
from movetag.writers.layout import Layout, colours

_LEVELS = (0, 95, 135, 175, 215, 255)  # Of red, green and blue in the 256 colours.


def write(results: Iterable[Result], file: BinaryIO, layout: Layout) -> None:
    in_colour = layout.terminal and not os.environ.get("NO_COLOR")
    width = max(map(len, layout.labels))
    styles = {label: _style(colour) for label, colour in colours(layout.labels).items()}
    indent = " " * (width + len("  0.00  "))
    room = max(shutil.get_terminal_size().columns - len(indent), 30)

    def styled(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if in_colour else text

    for index, result in enumerate(results):
        name = one_line(f"# {result.id or ''} {result.title or ''}")
        lines = [""] * bool(index) + [styled(name, "1")]
        for sentence in result.sentences:
            text = one_line(sentence.text)
            if layout.terminal:
                text = f"\n{indent}".join(textwrap.wrap(text, room, break_on_hyphens=False))
            label = styled(sentence.label.ljust(width), styles[sentence.label])
            lines.append(f"{label}  {sentence.confidence:.2f}  {text}")
        if result.note:
            lines.append(styled(f"({one_line(result.note)})", "2"))
        file.write(("\n".join(lines) + "\n").encode())


def _style(colour: str) -> str:
    """Black on the nearest of the 256 colours, which reads on light and dark terminals."""
    red, green, blue = (
        min(range(6), key=lambda step: abs(_LEVELS[step] - level))
        for level in bytes.fromhex(colour[1:])
    )
    return f"38;5;16;48;5;{16 + 36 * red + 6 * green + blue}"
