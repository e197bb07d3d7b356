"""Runs a family's real `train` binary, and at a chosen step sends its own process a signal.

Usage: python -m tests.training.driver FAMILY SIGNAL:STEP|none export|no_export FLAG...
"""

import os
import runpy
import signal
import sys

from movetag import console


def main():
    family, event, export, *flags = sys.argv[1:]
    console.prepare_process()
    os.environ["KERAS_BACKEND"] = "jax" if "--backend=jax" in flags else "tensorflow"
    unused = ["jax"] if os.environ["KERAS_BACKEND"] == "tensorflow" else []
    console.skip_imports("matplotlib.pyplot", "sklearn", *unused)
    from movetag.training import loop, run

    if event != "none":
        name, step = event.split(":")
        after_step = loop.Loop._after_step

        def interrupted(self, loss, stop):
            after_step(self, loss, stop)
            if self.progress.step == int(step):
                os.kill(os.getpid(), signal.Signals[name])

        loop.Loop._after_step = interrupted
    if export == "no_export":
        run._export_from_any_backend = run._write_metrics = lambda *_: None
    sys.argv = ["train", *flags]
    runpy.run_module(f"{family}.train", run_name="__main__")


if __name__ == "__main__":
    main()
