"""movetag labels each sentence of a scientific abstract with its move.

Usage:
  movetag predict INPUT...              label the abstracts in files, folders or - (standard input)
  movetag evaluate --data=FILE|DIR      score a model on a labelled corpus
  movetag corpus INPUT... --output=DIR  turn structured abstracts into a training corpus
  movetag info                          describe a model

`movetag COMMAND --help` lists a command's flags.
"""

import importlib
from collections.abc import Sequence

from absl import flags

from movetag import console
from movetag.errors import UsageError

_COMMANDS = ("predict", "evaluate", "corpus", "info")


def dispatch(argv: Sequence[str]) -> int:
    """Runs the subcommand that `argv` names and returns its exit status."""
    if not argv or argv[0] in ("-h", "--help", "help"):
        print(__doc__)
        return 0 if argv else UsageError.exit_status
    if argv[0] not in _COMMANDS:
        raise UsageError(f"unknown command {argv[0]!r}. Use one of: {', '.join(_COMMANDS)}.")
    command = importlib.import_module(f"movetag.commands.{argv[0]}")
    values = flags.FlagValues()
    command.define_flags(values)
    arguments = console.parse_flags(values, argv[1:], command.__doc__)
    return command.run(values, arguments)


def main() -> None:
    console.skip_imports("jax", "matplotlib.pyplot", "sklearn")
    console.run(dispatch)
