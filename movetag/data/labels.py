"""Label sets: from the one label a corpus gives a sentence to the labels a model may give it."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from movetag.data.corpus import Abstract, without_closing_lines
from movetag.errors import InputError

MOVES = ("BACKGROUND", "OBJECTIVE", "METHODS", "RESULTS", "CONCLUSIONS")
OTHER = "OTHER"
# What becomes of the closing lines that the cleaning rule finds: kept, dropped, or made OTHER.
VARIANTS = ("official", "cleaned", "closing_as_other")

_OPENINGS = MOVES[:2]


@dataclasses.dataclass(frozen=True)
class Example:
    sentences: tuple[str, ...]
    allowed: np.ndarray  # bool [S, K]
    taught: np.ndarray | None = None  # [S, K]: a teacher's probabilities, times their weight


@dataclasses.dataclass(frozen=True)
class Scheme:
    """How to read a corpus's labels. Names are matched whatever their case."""

    variant: str = "official"
    label_map: Mapping[str, Sequence[str]] = dataclasses.field(default_factory=dict)
    # Authors with one heading for both put BACKGROUND and OBJECTIVE sentences under it.
    merge_openings: bool = False

    def names(self, abstracts: Iterable[Abstract]) -> set[str]:
        """Every label that the abstracts allow."""
        return {name for a in abstracts for names in self._label_sets(a) for name in names}

    def examples(self, abstracts: Iterable[Abstract], labels: Sequence[str]) -> list[Example]:
        """The abstracts that have a sentence left, with their labels as sets over `labels`."""
        index = {label.casefold(): i for i, label in enumerate(labels)}
        examples = []
        for abstract in abstracts:
            sets = self._label_sets(abstract)
            allowed = np.zeros((len(sets), len(labels)), bool)
            for row, names in enumerate(sets):
                for name in names:
                    if name.casefold() not in index:
                        raise InputError(
                            f"{abstract.place}: sentence {row + 1} of abstract {abstract.id} has "
                            f"the label {name!r}, which is not among the model's: "
                            f"{', '.join(labels)}. Correct it, or map it with label_map."
                        )
                    allowed[row, index[name.casefold()]] = True
            if sets:
                examples.append(Example(abstract.sentences[: len(sets)], allowed))
        return examples

    def _label_sets(self, abstract: Abstract) -> list[Sequence[str]]:
        body = abstract if self.variant == "official" else without_closing_lines(abstract)
        mapping = {
            name.casefold(): (to,) if isinstance(to, str) else to
            for name, to in self.label_map.items()
        }
        sets = [mapping.get(label.casefold(), (label,)) for label in body.labels]
        if self.merge_openings:
            openings = {name.upper() for names in sets for name in names} & set(_OPENINGS)
            if len(openings) == 1:
                sets = [(*s, *_OPENINGS) if openings & {n.upper() for n in s} else s for s in sets]
        if self.variant == "closing_as_other":
            sets += [(OTHER,)] * (len(abstract.labels) - len(body.labels))
        return sets


def ordered(names: Iterable[str]) -> tuple[str, ...]:
    """The moves in their usual order, then the rest by name. One spelling of each is kept."""
    rank = {name: i for i, name in enumerate(MOVES)}
    distinct = {name.casefold(): name for name in sorted(names, reverse=True)}.values()
    return tuple(sorted(distinct, key=lambda n: (rank.get(n.upper(), len(rank)), n.casefold())))
