"""What goes into the tagger and what comes out."""

import dataclasses
from typing import Any


@dataclasses.dataclass(frozen=True, slots=True)
class Record:
    """One reference, as a file gave it.

    Attributes:
        abstract: Raw text, which may hold markup, headings and notices.
        id: The PMID, else the DOI, else the file's own key, else the record's number.
        sentences: An abstract that is already split. It is labelled as given.
        headings: Headings that the file marks as such. Each opens a paragraph of `abstract`,
            followed by a colon.
        fields: The file's own names and values, in order. A name may repeat.
        format: The kind of file, such as "ris" or "csv".
        place: "file:line", for messages.
        error: Why the record could not be read.
    """

    abstract: str = ""
    _: dataclasses.KW_ONLY
    id: str | None = None
    title: str | None = None
    sentences: tuple[str, ...] | None = None
    headings: tuple[str, ...] = dataclasses.field(default=(), repr=False)
    fields: tuple[tuple[str, Any], ...] = dataclasses.field(default=(), repr=False)
    format: str | None = None
    place: str | None = None
    error: str | None = None


@dataclasses.dataclass(slots=True)
class Sentence:
    """A labelled span of `Result.text`. `confidence` is `probabilities[label]`."""

    text: str
    start: int
    end: int
    label: str
    confidence: float
    probabilities: dict[str, float]
    heading: str | None = None


@dataclasses.dataclass(slots=True)
class Result:
    """A record's abstract as plain text, and its labelled sentences.

    `note` says why there are no sentences, what was cut, or why the labels deserve doubt.
    `failed` is true if the record was broken or past a limit.
    """

    record: Record = dataclasses.field(repr=False)
    text: str = ""
    sentences: list[Sentence] = dataclasses.field(default_factory=list)
    note: str | None = None
    failed: bool = False

    @property
    def id(self) -> str | None:
        return self.record.id

    @property
    def title(self) -> str | None:
        return self.record.title

    def to_dict(self) -> dict[str, Any]:
        """The object that JSON Lines output holds."""
        return {
            "id": self.id,
            "title": self.title,
            "text": self.text,
            "note": self.note,
            "sentences": [
                {
                    "text": s.text,
                    "start": s.start,
                    "end": s.end,
                    "label": s.label,
                    "confidence": s.confidence,
                    "probabilities": s.probabilities,
                    "heading": s.heading,
                }
                for s in self.sentences
            ],
        }

    def _repr_html_(self) -> str:
        from movetag.writers import html

        return html.fragment(self)
