"""From a file's bytes to text: gzip, encodings, and the limits on size."""

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import IO, Any, TextIO

from movetag.errors import InputError

MAX_RECORD_CHARACTERS = 32_000_000
MAX_WHOLE_FILE = 1_000_000_000  # For the formats that do not stream.
MAX_EXPANSION = 300  # Real exports expand 3 to 20 times.
EXPANSION_GRACE = 2_000_000
HEAD_BYTES = 1 << 22

RECORD_TOO_LARGE = (
    f"a record is past the limit of {MAX_RECORD_CHARACTERS:,} characters, so the rest of the file "
    "was not read. Check that this is an export of references."
)
EXPANDS_TOO_FAR = (
    f"the file expands more than {MAX_EXPANSION} times, which no real export does. "
    "If you trust it, unpack it first."
)


class _ExpandsTooFar(InputError):
    pass


class Peeked(io.RawIOBase):
    """A stream whose start can be looked at, even if it is a pipe."""

    def __init__(self, stream: IO[bytes] | io.RawIOBase) -> None:
        self._stream = stream
        self._fault: InputError | None = None
        self.consumed = 0
        head = bytearray()
        try:
            while len(head) < HEAD_BYTES and (block := stream.read(HEAD_BYTES - len(head))):
                head += block
        except InputError as error:
            if not head or isinstance(error, _ExpandsTooFar):
                raise
            self._fault = error  # The records before the damage are still worth reading.
        self.head = bytes(head)
        self.is_whole = len(head) < HEAD_BYTES and not self._fault

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self.head[self.consumed : self.consumed + len(buffer)]
        if not block and self._fault:
            raise self._fault
        if not block and not self.is_whole:
            block = self._stream.read(len(buffer)) or b""
        buffer[: len(block)] = block
        self.consumed += len(block)
        return len(block)


class _Gunzipped(io.RawIOBase):
    def __init__(self, packed: Peeked) -> None:
        self._packed = packed
        self._file = gzip.GzipFile(fileobj=packed)

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._file.readinto1(buffer)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(
                f"the gzip file is damaged or cut short ({error}). Download it again."
            ) from None
        if self._file.tell() > max(EXPANSION_GRACE, MAX_EXPANSION * self._packed.consumed):
            raise _ExpandsTooFar(EXPANDS_TOO_FAR)
        return count


def unpacked(stream: IO[bytes]) -> Peeked:
    peeked = Peeked(stream)
    return Peeked(_Gunzipped(peeked)) if peeked.head.startswith(b"\x1f\x8b") else peeked


def decoded(stream: Peeked) -> tuple[str, TextIO]:
    """The start of the text, and all of it, with every kind of line end as "\\n"."""
    from bs4 import UnicodeDammit

    end = len(stream.head)
    if not stream.is_whole:  # Do not end the sample inside a character.
        end -= end % 2
        while not stream.head[end - 2 : end].isascii():
            end -= 2
    # It goes by the byte order mark, else takes the first of these that fits. Statistical
    # detectors read English UTF-8 with a few symbols in it as Windows-1252.
    sample = UnicodeDammit(stream.head[:end], user_encodings=["utf-8", "windows-1252"])
    encoding = sample.original_encoding or "utf-8"
    head = io.TextIOWrapper(io.BytesIO(stream.head), encoding, "replace").read(1 << 18)
    text = io.TextIOWrapper(io.BufferedReader(stream), encoding, "replace")
    text.read(head.startswith("\ufeff"))
    return head.removeprefix("\ufeff"), text


def lines(text: TextIO) -> Iterator[tuple[int, str]]:
    """Numbered lines, with their ends."""
    number = 0
    while line := text.readline(MAX_RECORD_CHARACTERS + 1):
        number += 1
        if len(line) > MAX_RECORD_CHARACTERS:
            raise InputError(f"at line {number}, {RECORD_TOO_LARGE}")
        yield number, line.lstrip("\ufeff")  # Joined files keep their byte order marks.


def whole(stream: IO[Any] | io.BufferedReader) -> Any:
    content = stream.read(MAX_WHOLE_FILE + 1)
    if len(content) > MAX_WHOLE_FILE:
        raise InputError(f"the file is past the limit of {MAX_WHOLE_FILE:,} bytes. Split it.")
    return content


class Block:
    """The lines of one record, within the limit on its size."""

    def __init__(self) -> None:
        self.start = 0
        self.lines: list[str] = []
        self._size = 0

    def add(self, number: int, line: str) -> None:
        self.start = self.start or number
        self.lines.append(line)
        self._size += len(line) + 32  # Many short lines cost memory too.
        if self._size > MAX_RECORD_CHARACTERS:
            raise InputError(f"at line {self.start}, {RECORD_TOO_LARGE}")
