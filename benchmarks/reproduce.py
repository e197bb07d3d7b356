"""Trains and scores the papers' configs, and prints our figures beside the published ones.

Usage: python -m benchmarks.reproduce --data=DIR|NAME --workdir=DIR [--glove=FILE]

Each config trains in WORKDIR/NAME. A run that is finished is not trained again, and one that was
interrupted resumes.
"""

import json
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from absl import flags

from movetag import console
from movetag.data.labels import MOVES
from movetag.errors import UsageError
from movetag.training import config as configs

# On PubMed 20k RCT test: the variant, F1 of each move, and macro and weighted precision / recall /
# F1. From Gonçalves, Cortez and Moro, and from Yu, Zhang, Liu and Ding.
_UNREPORTED = ("",) * 5
PUBLISHED = {
    "bigru_cnn": ("official", *_UNREPORTED, "80.7 / 77.6 / 78.5", "83.6 / 83.5 / 83.5"),
    "bigru_paper": (
        "official",
        79.2,
        70.9,
        95.0,
        94.1,
        94.3,
        "86.7 / 86.7 / 86.7",
        "90.9 / 90.8 / 90.8",
    ),
    "msm_content": ("cleaned", 69.64, "64.20", 93.68, 91.58, 83.13, "", "86.75 / 86.61 / 86.53"),
    "msm_context": ("cleaned", 75.82, 64.99, 90.25, 88.45, 89.74, "", "86.13 / 86.15 / 86.09"),
    "msm_paper": ("cleaned", 78.11, "69.10", 95.17, 94.87, "94.60", "", "91.22 / 91.30 / 91.15"),
}


def main(argv: Sequence[str]) -> int:
    values = flags.FlagValues()
    flags.DEFINE_string("data", None, "The corpus.", flag_values=values, required=True)
    flags.DEFINE_string("workdir", None, "The runs' parent.", flag_values=values, required=True)
    flags.DEFINE_string("glove", "", "The paper used glove.6B.200d.txt.", flag_values=values)
    flags.DEFINE_list("configs", list(PUBLISHED), "Which to run.", flag_values=values)
    for family in ("bigru", "msm"):
        flags.DEFINE_string(
            f"{family}_flags", "", "More flags for its trainer.", flag_values=values
        )
    if console.parse_flags(values, argv, __doc__) or not set(values.configs) <= set(PUBLISHED):
        raise UsageError(f"give flags only, and --configs from: {', '.join(PUBLISHED)}.")

    rows = [
        [
            "Config",
            "Corpus, variant",
            *map(str.title, MOVES),
            "Macro P / R / F1",
            "Weighted P / R / F1",
        ]
    ]
    rows.append(["---"] * len(rows[0]))
    for name in values.configs:
        family, workdir = configs.load(name).family, Path(values.workdir, name)
        changes = shlex.split(values[f"{family.removesuffix('_tf')}_flags"].value)
        command = [
            f"{family}.train",
            f"--config={name}",
            f"--data={values.data}",
            f"--workdir={workdir}",
        ]
        command += [f"--config.glove={values.glove}"] if family == "bigru_tf" else []
        if status := subprocess.run([sys.executable, "-m", *command, *changes]).returncode:
            return status
        variant, *published = PUBLISHED[name]
        rows.append([f"{name}, published", f"PubMed 20k, {variant}", *map(str, published)])
        rows.append([f"{name}, ours{', changed by flags' if changes else ''}", *_ours(workdir)])
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))
    if not values.data.startswith("pubmed_rct/20k"):
        print(f"\nUnless {values.data} is PubMed 20k, ours cannot be compared with the published.")
    return 0


def _ours(workdir: Path) -> list[str]:
    results = json.loads((workdir / "metrics.json").read_bytes())
    ((corpus, scores),) = results["test"].items()
    f1 = {label.upper(): f"{100 * row['f1']:.1f}" for label, row in scores["per_class"].items()}
    averages = (
        " / ".join(f"{100 * x:.1f}" for x in scores[k].values()) for k in ("macro", "weighted")
    )
    return [f"{corpus}, {results['variant']}", *(f1.get(move, "") for move in MOVES), *averages]


if __name__ == "__main__":
    console.run(main)
