"""From a record's raw abstract to the plain sections that are split and labelled."""

import dataclasses
import re
from collections.abc import Sequence

from movetag.records import Record
from movetag.serving.contract import MAX_BYTES, MAX_SENTENCES
from movetag.text import headings, language, markup, notices
from movetag.text.headings import Section

MAX_RAW_CHARACTERS = 10 * MAX_BYTES  # MathML can be many times the size of its text.
TOO_LONG = (
    f"The abstract is past the limit of {MAX_BYTES:,} bytes or {MAX_SENTENCES:,} sentences. "
    "If it is several abstracts, separate them (in plain text, with a blank line)."
)
NO_ABSTRACT = "No abstract."
NOT_ENGLISH = "The text does not look like English, so its labels are not reliable."
GARBLED = "Some characters look garbled by a wrong encoding. Export the file again as UTF-8."
# A byte that could not be decoded, or UTF-8 that was once read as Windows-1252.
_GARBLED = re.compile("\ufffd|â€|â‰|[ÂÃÎ][\xa1-\xbf]")


@dataclasses.dataclass(slots=True)
class Document:
    """Plain text and its sections. With no sections, there is nothing to label."""

    text: str = ""
    sections: list[Section] = dataclasses.field(default_factory=list)
    notes: list[str] = dataclasses.field(default_factory=list)
    failed: bool = False

    def parts(self) -> list[str]:
        return [self.text[section.start : section.end] for section in self.sections]

    def body(self) -> str:
        """The text without headings. A blank line ends each section's last sentence."""
        return "\n\n".join(self.parts())

    def locate(self, sentences: Sequence[str]) -> list[tuple[int, int]]:
        """For each sentence of `body()`, its section's index and its start in `text`."""
        index, position, places = 0, self.sections[0].start, []
        for sentence in sentences:
            while (found := self.text.find(sentence, position, self.sections[index].end)) < 0:
                index += 1
                position = self.sections[index].start
            places.append((index, found))
            position = found + len(sentence)
        return places


def prepare(record: Record) -> Document:
    if record.error:
        return Document(notes=[record.error], failed=True)
    if record.sentences is not None:
        document = _already_split(record.sentences)
    elif len(record.abstract) <= MAX_RAW_CHARACTERS:
        document = _cleaned(record)
    else:
        return Document(notes=[TOO_LONG], failed=True)
    if document.failed or len(document.text.encode()) > MAX_BYTES:
        return Document(notes=[TOO_LONG], failed=True)
    if not document.sections:
        return Document(notes=[NO_ABSTRACT, *document.notes])
    if language.is_foreign(document.text):
        document.notes.append(NOT_ENGLISH)
    if not document.text.isascii() and _GARBLED.search(document.text):
        document.notes.append(GARBLED)
    return document


def _cleaned(record: Record) -> Document:
    text, marked = markup.to_plain(record.abstract)
    if len(text) > MAX_BYTES:
        return Document(failed=True)
    text, cut = notices.remove(text)
    notes = [f"Left out: {' '.join(' '.join(cut).split())}"] if cut else []
    if notices.is_placeholder(text):
        return Document(notes=notes)
    return Document(text, headings.find_sections(text, [*record.headings, *marked]), notes)


def _already_split(sentences: Sequence[str]) -> Document:
    """Each sentence is a section of its own."""
    kept = [markup.encodable(sentence) for sentence in sentences if sentence.strip()]
    sections, start = [], 0
    for sentence in kept:
        sections.append(Section(start, start + len(sentence)))
        start += len(sentence) + 1
    return Document(" ".join(kept), sections)
