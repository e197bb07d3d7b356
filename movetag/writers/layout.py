"""What every writer is told about the output, and the colour of each label."""

import dataclasses
import itertools
from collections.abc import Iterable

DOUBTFUL_BELOW = 0.6

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
_MOVE_COLOURS = {
    "BACKGROUND": "#56b4e9",
    "OBJECTIVE": "#e69f00",
    "METHODS": "#009e73",
    "RESULTS": "#f0e442",
    "CONCLUSIONS": "#cc79a7",
    "OTHER": "#999999",
}
_PALETTE = ("#56b4e9", "#e69f00", "#009e73", "#f0e442", "#cc79a7", "#0072b2", "#d55e00")


@dataclasses.dataclass(frozen=True)
class Layout:
    labels: tuple[str, ...]  # Those that the results may hold, in the model's order.
    per_sentence: bool = False
    piped: bool = False  # To standard output.
    terminal: bool = False


def colours(labels: Iterable[str]) -> dict[str, str]:
    """A move always has the same colour. Other labels share out the rest."""
    known = {label: _MOVE_COLOURS.get(label.upper()) for label in labels}
    free = itertools.cycle([c for c in _PALETTE if c not in known.values()])
    return {label: colour or next(free) for label, colour in known.items()}
