"""JSON Lines and JSON, including the answers of OpenAlex, Crossref and similar services."""

# ruff: noqa: SIM905

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from movetag.errors import InputError
from movetag.readers import fields, streams
from movetag.records import Record

_ABSTRACT = [*fields.ABSTRACT, "text"]
_WRAPPERS = "results message items data records resultList result references papers works".split()
_CITATION = {*fields.TITLE, *fields.PMID, *fields.DOI, *fields.OWN_ID}
_VALUE = re.compile(r"[^\s,\[\]]")

_Values = Iterator[tuple[int, Any]]  # A line's number, and its value or the error that it gave.


def read(text: TextIO, name: str, head: str, column: str | None) -> Iterator[Record]:
    wanted = [fields.key(column)] if column else _ABSTRACT
    names: dict[str, None] = {}
    any_abstract = False
    for number, value in _lines(text) if _is_json_lines(head) else _document(text):
        for item in _unwrapped(value):
            record = _record(item, wanted, f"{name}:{number}", column is None)
            if not any_abstract and isinstance(item, dict):
                names.update(dict.fromkeys(item))
                has_field = any(fields.key(key) in wanted for key in item)
                any_abstract = has_field or (not column and "sentences" in item)
            yield record
    # Crossref leaves the field out where it has no abstract.
    expected = not column and ("DOI" in names or set(map(fields.key, names)) <= _CITATION)
    if names and not any_abstract and not expected:
        raise InputError(
            f"no record has a field named {column or 'abstract'!r}. The fields are: "
            f"{', '.join(map(repr, list(names)[:100]))}. Name the right one with --column."
        )


def _is_json_lines(head: str) -> bool:
    """In JSON that spans lines, the lines after the first are indented or open with a key."""
    lines = list(itertools.islice(filter(str.strip, head.split("\n")), 2))
    first = lines[0].strip()
    if first[0] == "[":
        return False
    return first[0] != "{" or first[-1] == "}" or lines[-1].startswith("{")


def _lines(text: TextIO) -> _Values:
    for number, line in streams.lines(text):
        if line := line.strip().rstrip(","):
            try:
                yield number, json.loads(line, strict=False)
            except (ValueError, RecursionError) as error:
                yield (
                    number,
                    ValueError(f"The line is not JSON ({_why(error)}). Mend or delete it."),
                )


def _document(text: TextIO) -> _Values:
    """The items of a top-level array, one by one, so that each has its line."""
    content = streams.whole(text)
    decoder = json.JSONDecoder(strict=False)
    number, counted, position = 1, 0, 0
    while found := _VALUE.search(content, position):
        number += content.count("\n", counted, found.start())
        counted = found.start()
        try:
            value, position = decoder.raw_decode(content, found.start())
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"the JSON breaks at line {getattr(error, 'lineno', number)} ({_why(error)}), so "
                "the rest was not read. Mend it, or download the file again."
            ) from None
        yield number, value
    if content.lstrip().startswith("[") and not content.rstrip().endswith("]"):
        raise InputError("the JSON array is not closed, so it may be cut short. Download it again.")


def _why(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "it is nested too deeply" if isinstance(error, RecursionError) else str(error)


def _unwrapped(value: Any, depth: int = 0) -> Iterator[Any]:
    """The records inside a service's answer."""
    if isinstance(value, list):
        yield from value
        return
    if isinstance(value, dict) and depth < 3 and _CITATION.isdisjoint(map(fields.key, value)):
        inner = next((value[k] for k in _WRAPPERS if isinstance(value.get(k), list | dict)), None)
        if inner is not None and "abstract" not in value and "sentences" not in value:
            yield from _unwrapped(inner, depth + 1)
            return
    yield value


def _record(item: Any, wanted: list[str], place: str, use_sentences: bool) -> Record:
    if isinstance(item, str):
        return Record(item, format="json", place=place)
    if isinstance(item, ValueError):
        return Record(format="json", place=place, error=str(item))
    if not isinstance(item, dict):
        error = 'The record is not an object. Write {"id": …, "abstract": …}.'
        return Record(format="json", place=place, error=error)
    values = fields.by_key(item.items())
    if "abstract_inverted_index" in item:  # OpenAlex, whose own id is an address.
        if isinstance(item.get("ids"), dict):
            values = fields.by_key(item["ids"].items()) | values
        id = fields.identifier(values)
    else:
        id = fields.first(values, ["id"]) or fields.identifier(values)
    abstract, sentences, problem = "", None, None
    given = item.get("sentences") if use_sentences else None
    try:
        if isinstance(given, list) and given and all(isinstance(s, str) for s in given):
            sentences = tuple(given)
        else:
            abstract = _abstract(next((values[key] for key in wanted if key in values), ""))
            if given and not abstract:
                raise TypeError
    except TypeError:
        problem = (
            'The abstract is not text. Give "abstract" as a string, or "sentences" as strings.'
        )
    return Record(
        abstract,
        id=id,
        title=fields.title(values),
        sentences=sentences,
        fields=tuple(item.items()),
        format="json",
        place=place,
        error=problem,
    )


def _abstract(value: Any) -> str:
    """Raises TypeError for a value that is no kind of abstract."""
    if isinstance(value, str):
        return value
    if value != value:  # pandas writes a missing value as NaN.
        return ""
    if not isinstance(value, dict):
        return "\n\n".join(value)
    places = [(place, word) for word, found in value.items() for place in found]
    if not all(isinstance(place, int) for place, _ in places):
        raise TypeError
    return " ".join(word for _, word in sorted(places))  # OpenAlex's inverted index.
