"""`python -m movetag` is the `movetag` command."""

from movetag.cli import main

main()
