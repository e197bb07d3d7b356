"""Labels each sentence of the abstracts in files, folders or - (standard input).

Usage:
  movetag predict INPUT... [--output=FILE] [--model=DIR|URL]

  movetag predict abstract.txt
  movetag predict export.ris --output=moves.xlsx
  movetag predict searches/ --moves=RESULTS,CONCLUSIONS --output=findings.html

It reads PubMed XML, JATS, MEDLINE, RIS, BibTeX, Web of Science, CSV, TSV, xlsx, JSON, JSON Lines
and plain text, gzipped or not. The exit status is 1 if some input could not be read.
"""

import logging

from absl import flags

from movetag import labelling
from movetag.errors import UsageError
from movetag.readers.inputs import Inputs
from movetag.writers import output

logger = logging.getLogger(__name__)


def define_flags(values: flags.FlagValues) -> None:
    flags.DEFINE_string(
        "model", None, "An export's folder or a TF Serving URL, if not the bundled model.", values
    )
    flags.DEFINE_string("output", None, "The file to write. Its extension picks a format.", values)
    flags.DEFINE_enum("format", None, output.FORMATS, "The format, if not the extension's.", values)
    flags.DEFINE_string("column", None, "The abstract's column or JSON field.", values)
    flags.DEFINE_list("moves", [], "Keep only the sentences with these labels.", values)
    flags.DEFINE_bool("per_sentence", False, "In CSV and xlsx, write a row per sentence.", values)
    flags.DEFINE_bool(
        "ignore_headings", False, "Do not let the authors' headings limit the labels.", values
    )


def run(values: flags.FlagValues, arguments: list[str]) -> int:
    if not arguments:
        raise UsageError("no input. Give a file, a folder, or - to read a pipe.")
    counts = labelling.label_files(
        Inputs(arguments, values.column),
        output.plan(values.output, values.format, values.per_sentence),
        values.model,
        values.moves,
        values.ignore_headings,
    )
    logger.info("%s", counts)
    return int(bool(counts.failed or counts.failed_files))
