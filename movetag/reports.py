"""Scores as a table, and the confusion matrix as a picture."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from movetag import files


def table(scores: Mapping[str, Any]) -> str:
    """Per-class, macro and weighted precision, recall and F1, in percent."""
    total = {"support": scores["sentences"]}
    rows = [*scores["per_class"].items(), *((n, scores[n] | total) for n in ("macro", "weighted"))]
    width = max(len(name) for name, _ in rows)
    lines = [f"{'':{width}}  precision     recall         F1    support"]
    for name, row in rows:
        figures = "".join(
            f"{100 * row[measure]:11.2f}" for measure in ("precision", "recall", "f1")
        )
        lines.append(f"{name:{width}}{figures}{row['support']:11d}")
    return "\n".join(lines)


def draw_confusion(scores: Mapping[str, Any], path: Path) -> None:
    """Each row is a gold label, and sums to 100%."""
    from matplotlib.figure import Figure  # slow to import, and needs no display

    labels, counts = list(scores["per_class"]), np.array(scores["confusion"])
    shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
    side = 2.5 + 0.6 * len(labels)
    figure = Figure(figsize=(side, side), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set_xticks(range(len(labels)), labels, rotation=45, ha="right", parse_math=False)
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    axes.set(xlabel="predicted", ylabel="gold", title="% of each gold label")
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.5 else "black"
        axes.text(column, row, f"{100 * share:.1f}", ha="center", va="center", color=colour)
    with files.atomic_path(path) as scratch:
        figure.savefig(scratch, dpi=150)
