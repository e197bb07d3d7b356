"""What every command does the same way: flags, help, log lines and exit statuses."""

import contextlib
import ctypes
import logging
import os
import platform
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from absl import flags

from movetag.errors import MovetagError, UsageError


def parse_flags(values: flags.FlagValues, argv: Sequence[str], usage: str | None) -> list[str]:
    """Parses `argv`, which lacks the program's name, and returns the positional arguments."""
    if {"-h", "--help"} & set(argv):
        print(f"{usage}\nFlags:")
        for name in sorted(values):
            flag = values[name]
            default = "" if flag.default in (None, "", []) else f" (default: {flag.default})"
            print(flags.text_wrap(f"--{name}: {flag.help}{default}", 100, "      ", "  "))
        raise SystemExit(0)
    try:
        return values(["movetag", *argv])[1:]
    except flags.Error as error:
        raise UsageError(f"{str(error).rstrip('.?')}. --help lists the flags.") from None


def prepare_process() -> None:
    """Settings that suit a process of our own, but that a library must not force on its host."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if platform.libc_ver()[0] == "glibc":
        # By default malloc hands each large tensor back to the kernel, and the next batch pays to
        # fault those pages in again. On a virtual machine that can cost more than the arithmetic.
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for option, megabytes in ((trim_threshold, 1024), (top_pad, 64), (mmap_threshold, 32)):
            ctypes.CDLL(None).mallopt(option, megabytes << 20)


def skip_imports(*modules: str) -> None:
    """Hides modules that TensorFlow and Keras import if they can, at a cost of seconds."""
    for module in modules:
        sys.modules.setdefault(module, None)  # type: ignore[arg-type]


def run(command: Callable[[Sequence[str]], int]) -> NoReturn:
    """Runs `command` on the command line's arguments and exits with its status."""
    prepare_process()
    for log in map(logging.getLogger, ("bigru_tf", "msm_tf", "movetag")):
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO)
        log.propagate = False
    try:
        status = command(sys.argv[1:])
        sys.stdout.flush()
    except MovetagError as error:
        log.error("error: %s", error)
        status = error.exit_status
    except BrokenPipeError:  # `movetag predict … | head`
        with contextlib.suppress(BrokenPipeError):
            sys.stdout.close()
        status = 141
    except OSError as error:
        log.error("error: %s", error)
        status = 1
    except KeyboardInterrupt:
        status = 130
    raise SystemExit(status)
