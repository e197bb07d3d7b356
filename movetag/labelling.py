"""The whole job of `movetag predict`: from files, through a model, to an output."""

import dataclasses
import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence

from movetag import tagger as taggers
from movetag.errors import UsageError
from movetag.readers.inputs import Inputs, progress
from movetag.records import Result
from movetag.text.document import NOT_ENGLISH
from movetag.writers.output import Output

logger = logging.getLogger(__name__)


@dataclasses.dataclass
class Counts:
    labelled: int = 0
    without_abstract: int = 0
    failed: int = 0
    not_english: int = 0
    failed_files: int = 0

    def __str__(self) -> str:
        read = self.labelled + self.without_abstract + self.failed
        line = (
            f"{read} record{'s' * (read != 1)} read: {self.labelled} labelled, "
            f"{self.without_abstract} without an abstract, {self.failed} failed."
        )
        if self.not_english:
            line += f" {self.not_english} did not look like English."
        if self.failed_files:
            line += f" {self.failed_files} file{'s' * (self.failed_files != 1)} had errors."
        return line


def label_files(
    inputs: Inputs,
    output: Output,
    model: str | None = None,
    moves: Sequence[str] = (),
    ignore_headings: bool = False,
) -> Counts:
    """Labels every record of `inputs`, and logs each one that fails."""
    if output.path and inputs.includes(output.path):
        raise UsageError(f"{output.path} is also an input. Give --output another name or folder.")
    counts = Counts()
    records = iter(inputs)
    # If nothing can be read, neither load the model nor replace an earlier output.
    first = list(itertools.islice(records, 1))
    if first or not inputs.failed_files:
        tagger = taggers.load(model)
        labels = _chosen(tagger.labels, moves)
        results = tagger.pipe(itertools.chain(first, records), ignore_headings=ignore_headings)
        if not output.is_terminal:
            results = progress(results)
        results = _counted(results, counts)
        output.write(_only(results, labels) if moves else results, labels)
    counts.failed_files = inputs.failed_files
    return counts


def _chosen(labels: tuple[str, ...], moves: Sequence[str]) -> tuple[str, ...]:
    wanted = {move.upper() for move in moves}
    if unknown := wanted - {label.upper() for label in labels}:
        raise UsageError(
            f"--moves: the model has no label {min(unknown)!r}. Choose from {', '.join(labels)}."
        )
    return tuple(label for label in labels if not moves or label.upper() in wanted)


def _counted(results: Iterable[Result], counts: Counts) -> Iterator[Result]:
    for result in results:
        if result.failed:
            counts.failed += 1
            logger.error("error: %s: %s", result.record.place, result.note)
        elif result.sentences:
            counts.labelled += 1
            counts.not_english += NOT_ENGLISH in (result.note or "")
        else:
            counts.without_abstract += 1
        yield result


def _only(results: Iterable[Result], labels: tuple[str, ...]) -> Iterator[Result]:
    for result in results:
        kept = [sentence for sentence in result.sentences if sentence.label in labels]
        if result.sentences and not kept:
            result.note = f"No sentence is {' or '.join(labels)}. {result.note or ''}".strip()
        result.sentences = kept
        yield result
