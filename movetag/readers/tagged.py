"""What RIS and Web of Science text share: tagged lines, from an opening tag to ER.

rispy's own loop drops a record that has no ER, and all but the first of most repeated tags, and it
gives no line numbers. So it reads each line, and the lines are gathered here.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TextIO

from movetag.readers import streams

UNFINISHED = "The record has no closing ER line, so it may be cut short. Add it, or export again."


class Entry(NamedTuple):
    line: int
    fields: tuple[tuple[str, str], ...]  # A value keeps its line breaks.
    error: str | None


def entries(
    text: TextIO, parse_line: Callable[[str], tuple[str | None, str]], opening: str
) -> Iterator[Entry]:
    block, opened = streams.Block(), False
    found: list[tuple[str, list[str]]] = []

    def finished(error: str | None) -> Entry:
        return Entry(block.start, tuple((tag, "\n".join(parts)) for tag, parts in found), error)

    for number, line in streams.lines(text):
        tag, value = parse_line(line)
        if found and (tag == "ER" or (tag == opening and opened)):
            yield finished(None if tag == "ER" else UNFINISHED)
            block, opened, found = streams.Block(), False, []
        if tag and tag != "ER":
            block.add(number, line)
            found.append((tag, [value]))
            opened = opened or tag == opening
        elif found and line.strip():
            block.add(number, line)
            found[-1][1].append(line.rstrip())
    if found:
        yield finished(UNFINISHED)
