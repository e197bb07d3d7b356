"""JSON Lines: one object for each record."""

from collections.abc import Iterable
from typing import BinaryIO

import orjson

from movetag.records import Result
from movetag.writers.layout import Layout

# JSON allows these in a string, but many programs split lines at them.
_LINE_ENDS = {character.encode(): rb"\u%04x" % ord(character) for character in "\x85\u2028\u2029"}


def write(results: Iterable[Result], file: BinaryIO, layout: Layout) -> None:
    for result in results:
        line = orjson.dumps(result.to_dict(), option=orjson.OPT_APPEND_NEWLINE)
        if result.record.sentences:  # Other text has had its whitespace cleaned.
            for raw, escaped in _LINE_ENDS.items():
                line = line.replace(raw, escaped)
        file.write(line)
