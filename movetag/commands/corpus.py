"""Turns structured abstracts into a training corpus, labelled by their authors' headings.

Usage:
  movetag corpus INPUT... --output=DIR

It reads whatever `movetag predict` reads, drops duplicates, and writes train.jsonl, dev.jsonl and
test.jsonl. The exit status is 1 if some input could not be read.
"""

import logging
from pathlib import Path

from absl import flags

from movetag.data import from_headings
from movetag.errors import UsageError
from movetag.readers.inputs import Inputs, progress

logger = logging.getLogger(__name__)


def define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string("output", None, "A new or empty folder for the corpus.", values)
    flags.DEFINE_string("column", None, "The abstract's column or JSON field.", values)


def run(values: flags.FlagValues, arguments: list[str]) -> int:
    if not arguments or not values.output:
        raise UsageError("give files or folders to read, and --output=DIR.")
    inputs = Inputs(arguments, values.column)
    report = from_headings.build_corpus(progress(inputs), Path(values.output))
    logger.info("%s", report)
    return int(bool(report.dropped[from_headings.BROKEN] or inputs.failed_files))
