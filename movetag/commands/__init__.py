"""The subcommands of `movetag`. Each has `define_flags` and `run`; its docstring is its help."""
