"""Scores a model on a labelled corpus, through its export.

Usage: movetag evaluate --data=FILE|DIR|NAME [--model=DIR|URL] [--output=DIR] [--compare=DIR|URL]

Unless --variant or --label_map say otherwise, labels are read as they were when the model was
trained on a corpus folder of the same name.
"""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from absl import flags

from movetag import evaluation, files, metrics, reports
from movetag.data import corpus, labels, mixture, sources
from movetag.errors import InputError, UsageError
from movetag.serving import contract, loading


def define_flags(values: flags.FlagValues) -> None:
    for name, default, text in (
        ("data", None, "A corpus file, a folder of splits, or a TFDS name."),
        ("split", "test", "Which split of a folder or a TFDS dataset."),
        ("model", None, "An export or a TF Serving URL; else the bundled model."),
        ("compare", None, "A second model to score on the same abstracts, or 'bundled'."),
        ("output", None, "A folder for scores.json and confusion.png."),
    ):
        flags.DEFINE_string(name, default, text, flag_values=values)
    flags.DEFINE_enum("variant", None, labels.VARIANTS, "For closing lines.", flag_values=values)
    flags.DEFINE_list(
        "label_map",
        None,
        "Such as purpose=OBJECTIVE,finding=RESULTS+CONCLUSIONS.",
        flag_values=values,
    )


def run(values: flags.FlagValues, arguments: Sequence[str]) -> int:
    if arguments or not values.data:
        raise UsageError("name the corpus with --data=FILE|DIR, and give no other argument.")
    if values.output and Path(values.output).is_file():
        raise UsageError(f"--output {values.output} is a file. Give a folder.")
    label_map = _parse_label_map(values.label_map)
    path = Path(values.data)
    if path.is_file():
        abstracts, folder, name = corpus.read_corpus(path), path.resolve().parent.name, values.data
    else:
        abstracts = sources.load_split(values.data, values.split)
        folder, name = path.resolve().name, f"{values.data}, {values.split}"
    model = loading.open_model(values.model)
    other = loading.open_model(values.compare) if values.compare else None
    scheme = _trained_scheme(model, folder)
    scheme = dataclasses.replace(
        scheme, variant=values.variant or scheme.variant, label_map=label_map or scheme.label_map
    )

    def outcomes_of(model: contract.Model) -> metrics.Outcomes:
        if examples := scheme.examples(abstracts, model.labels):
            return evaluation.outcomes(model, examples)
        raise InputError(f"cleaning leaves nothing of {name}. Use --variant=official.")

    outcomes = outcomes_of(model)
    scores = {"data": name, "variant": scheme.variant, "label_map": scheme.label_map}
    scores |= metrics.score(outcomes) | {"intervals": metrics.intervals(outcomes)}
    if other:
        theirs = outcomes_of(other)
        lead = metrics.intervals(outcomes, minus=theirs)
        scores["compared"] = {
            "model": values.compare,
            **metrics.score(theirs),
            "lead_intervals": lead,
        }
    print(_report(scores))
    if values.output:
        files.write_json(Path(values.output, "scores.json"), scores)
        reports.draw_confusion(scores, Path(values.output, "confusion.png"))
    return 0


def _parse_label_map(pairs: list[str] | None) -> dict[str, list[str]]:
    mapping = {}
    for pair in pairs or ():
        name, _, targets = pair.partition("=")
        mapping[name] = targets.split("+")
        if not name or not all(mapping[name]):
            raise UsageError(f"cannot read {pair!r} in --label_map. Write FROM=TO or FROM=TO+TO.")
    return mapping


def _trained_scheme(model: contract.Model, folder: str) -> labels.Scheme:
    if "config" not in model.metadata:
        return labels.Scheme()
    config = model.metadata["config"]
    schemes = {known.name: known.scoring_scheme for known in mixture.corpora(config, folder)}
    return schemes.get(folder, labels.Scheme(config["variant"]))


def _report(scores: dict[str, Any]) -> str:
    lines = [f"{scores['data']} ({scores['variant']}): {scores['abstracts']} abstracts"]
    for name, targets in scores["label_map"].items():
        lines.append(f"  {name} -> {targets if isinstance(targets, str) else ' or '.join(targets)}")
    lines += ["", reports.table(scores), ""]
    for key, (low, high) in scores["intervals"].items():
        lines.append(_with_interval(key, metrics.headline(scores, key), low, high, ".2f"))
    lines.append(f"calibration error: {scores['calibration_error']:.3f}")
    if compared := scores.get("compared"):
        lines.append(f"\nLead over {compared['model']}:")
        for key, (low, high) in compared["lead_intervals"].items():
            lead = metrics.headline(scores, key) - metrics.headline(compared, key)
            lines.append(_with_interval(key, lead, low, high, "+.2f"))
    return "\n".join(lines)


def _with_interval(key: str, value: float, low: float, high: float, form: str) -> str:
    shown = (format(100 * figure, form) for figure in (value, low, high))
    return "{}: {} (95% interval {} to {})".format(key.replace("_f1", " F1"), *shown)
