"""Errors that the user can mend. Commands print them without a traceback."""


class MovetagError(Exception):
    """Something could not be done. The message names the place and the remedy."""

    exit_status = 1


class InputError(MovetagError):
    """A file, a record or a server's answer could not be read."""


class UsageError(MovetagError):
    """A flag, an argument or a config field is wrong."""

    exit_status = 2
