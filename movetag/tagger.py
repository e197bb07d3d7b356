"""Labels records with a model: batching, the limits that headings set, and offsets."""

import collections
import os
from collections.abc import Iterable, Iterator

import numpy as np

from movetag.errors import InputError
from movetag.records import Record, Result, Sentence
from movetag.serving import loading
from movetag.serving.contract import Model, Prediction
from movetag.text import document as documents
from movetag.text.document import Document
from movetag.text.heading_words import BACKGROUND, MOVES, OBJECTIVE, OTHER
from movetag.text.headings import Section

_BATCH_RECORDS = 512
_BATCH_CHARACTERS = 1_000_000
_OPENING = frozenset([BACKGROUND, OBJECTIVE])


def load(model: str | os.PathLike[str] | None = None) -> "Tagger":
    """Opens an export's folder, a TF Serving URL or, by default, the bundled model."""
    return Tagger(loading.open_model(model))


class Tagger:
    """Labels the sentences of abstracts. `movetag.load` makes one."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._moves = [label.upper() for label in model.labels]
        # Headings say nothing about the labels of another scheme, even where a name is shared.
        self._knows_moves = set(self._moves) <= {*MOVES, OTHER}

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._model.labels)

    def __call__(self, text: str | Record, *, ignore_headings: bool = False) -> Result:
        """Labels one abstract. For many, `pipe` is much faster."""
        return next(self.pipe([text], ignore_headings=ignore_headings))

    def pipe(
        self, texts: Iterable[str | Record], *, ignore_headings: bool = False
    ) -> Iterator[Result]:
        """Yields one result for each item, in order, reading a few hundred items ahead."""
        if isinstance(texts, str | bytes):
            raise TypeError("pipe takes many abstracts. For one, call tagger(text).")
        use_headings = self._knows_moves and not ignore_headings
        return (result for batch in _batches(texts) for result in self._label(batch, use_headings))

    def _label(self, batch: list[tuple[Record, Document]], use_headings: bool) -> Iterator[Result]:
        raw = [d.body() for r, d in batch if d.sections and r.sentences is None]
        split = [
            [" ".join(part.split()) for part in d.parts()]
            for r, d in batch
            if d.sections and r.sentences is not None
        ]
        from_raw = iter(self._model.label_text(raw) if raw else ())
        from_split = iter(self._model.label_sentences(split) if split else ())
        for record, document in batch:
            result = Result(record, document.text, [], None, document.failed)
            if document.sections:
                is_raw = record.sentences is None
                prediction = next(from_raw if is_raw else from_split)
                if prediction.sentences:
                    result.sentences = self._sentences(document, prediction, is_raw, use_headings)
                else:
                    result.failed, document.notes = True, [documents.TOO_LONG]
            result.note = " ".join(document.notes) or None
            yield result

    def _sentences(
        self, document: Document, prediction: Prediction, is_raw: bool, use_headings: bool
    ) -> list[Sentence]:
        sections, names = document.sections, self._model.labels
        if is_raw:
            texts, places = prediction.sentences, document.locate(prediction.sentences)
        else:
            texts, places = document.parts(), [(i, s.start) for i, s in enumerate(sections)]
        labels, probabilities = prediction.labels, prediction.probabilities.astype(np.float64)
        if use_headings and any(section.moves for section in sections):
            limits = _limits(sections, [index for index, _ in places])
            labels, probabilities = self._limited(labels, probabilities, limits)
        sentences = []
        rows = probabilities.round(6).tolist()
        for text, (index, start), label, row in zip(texts, places, labels, rows, strict=True):
            by_label = dict(zip(names, row, strict=False))
            heading = sections[index].heading
            sentences.append(
                Sentence(text, start, start + len(text), label, by_label[label], by_label, heading)
            )
        return sentences

    def _limited(
        self, labels: list[str], probabilities: np.ndarray, limits: list[frozenset[str]]
    ) -> tuple[list[str], np.ndarray]:
        """Conditions each sentence's probabilities on its label being an allowed one."""
        names = self._model.labels
        mask = np.array([[move in limit for move in self._moves] for limit in limits])  # [S, K]
        mask[~mask.any(axis=1)] = True
        probabilities = np.maximum(probabilities, 1e-30) * mask
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        labels = [
            label if allowed[names.index(label)] else names[best]
            for label, allowed, best in zip(labels, mask, probabilities.argmax(axis=1), strict=True)
        ]
        return labels, probabilities


def _limits(sections: list[Section], indices: list[int]) -> list[frozenset[str]]:
    """The moves allowed to each sentence, given the index of its section."""
    has_both = {frozenset([BACKGROUND]), frozenset([OBJECTIVE])} <= {s.moves for s in sections}
    sizes = collections.Counter(indices)
    limits = []
    for previous, index in zip([-1, *indices], indices, strict=False):
        moves = sections[index].moves
        is_the_aim = moves == {OBJECTIVE} and sizes[index] == 1
        if moves & _OPENING and not has_both and not is_the_aim:
            moves |= _OPENING  # With only one of these headings, authors put both moves under it.
        if moves and index == previous == len(sections) - 1:
            # No heading closes the last section. It runs on into registration and funding lines
            # or, after a lone "Background:", into the whole abstract.
            moves = frozenset() if moves <= _OPENING else moves | {OTHER}
        limits.append(moves)
    return limits


def _batches(items: Iterable[str | Record]) -> Iterator[list[tuple[Record, Document]]]:
    batch: list[tuple[Record, Document]] = []
    size = 0
    try:
        for item in items:
            record = Record(item) if isinstance(item, str) else item
            if not isinstance(record, Record):
                raise TypeError(
                    f"expected a str or a Record, not {type(item).__name__}. "
                    'Give a missing abstract as "".'
                )
            document = documents.prepare(record)
            batch.append((record, document))
            size += max(len(record.abstract), len(document.text))
            if len(batch) == _BATCH_RECORDS or size >= _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except InputError:
        yield batch  # A file that breaks part of the way through still gives what came before.
        raise
    yield batch
