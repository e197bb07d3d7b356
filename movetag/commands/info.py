"""Prints a model's path, labels and dev scores.

Usage: movetag info [--model=DIR]
"""

from collections.abc import Sequence

from absl import flags

from movetag.errors import UsageError
from movetag.serving import store


def define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("model", None, "An export; else the bundled model.", flag_values=values)


def run(values: flags.FlagValues, arguments: Sequence[str]) -> int:
    if arguments or "://" in (values.model or ""):
        raise UsageError("info describes an export on disk. Name its folder with --model=DIR.")
    folder = store.find_export(values.model)
    metadata = store.read_metadata(folder)
    print(f"path:   {folder.resolve()}")
    print(f"family: {metadata['config']['family']}")
    print(f"labels: {', '.join(metadata['labels'])}")
    width = max(map(len, ["dev split", *metadata["dev"]]))
    print(f"\n{'dev split':{width}}  sentences  accuracy  weighted F1")
    for name, scores in metadata["dev"].items():
        accuracy, f1 = 100 * scores["accuracy"], 100 * scores["weighted"]["f1"]
        print(f"{name:{width}}{scores['sentences']:11d}{accuracy:10.2f}{f1:13.2f}")
    return 0
