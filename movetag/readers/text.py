"""Plain text. A blank line separates abstracts, and other line breaks are spaces."""

import itertools
from collections.abc import Iterator
from typing import TextIO

from movetag.readers import streams
from movetag.records import Record


def read(text: TextIO, name: str) -> Iterator[Record]:
    for blank, lines in itertools.groupby(streams.lines(text), lambda item: not item[1].strip()):
        if not blank:
            block = streams.Block()
            for number, line in lines:
                block.add(number, line.strip())
            yield Record(" ".join(block.lines), format="text", place=f"{name}:{block.start}")
