"""Training runs in processes of their own."""

import contextlib
import json
import socket
import subprocess
import sys

import numpy as np

from movetag.training import checkpoints
from tests import tiny


def command(name, backbone, corpus, workdir, *flags, event="none", export=False, **changes):
    fields = tiny.overrides(name, backbone, **changes)
    return [
        *("-m", "tests.training.driver", tiny.config(name).family, event),
        "export" if export else "no_export",
        *(f"--config={name}", f"--data={corpus}", f"--workdir={workdir}", *flags),
        *(f"--config.{field}={value}" for field, value in fields.items()),
    ]


def succeed(arguments):
    result = tiny.python(*arguments)
    assert result.returncode == 0, result.stderr
    return result


@contextlib.contextmanager
def workers(*commands):
    """One process for each command, in a cluster on loopback."""
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in commands]
        cluster = {"worker": [f"127.0.0.1:{s.getsockname()[1]}" for s in sockets]}
    processes = [
        subprocess.Popen(
            [sys.executable, *arguments],
            env=tiny.environment(
                TF_CONFIG=json.dumps({"cluster": cluster, "task": {"type": "worker", "index": i}})
            ),
            stderr=subprocess.PIPE,
            text=True,
        )
        for i, arguments in enumerate(commands)
    ]
    try:
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()
            process.stderr.close()


def finish(processes, status=0):
    logs = [process.communicate(timeout=400)[1] for process in processes]
    assert [process.returncode for process in processes] == [status] * len(processes), logs
    return logs


def assert_same_end(first, second, tolerance):
    """The last checkpoints agree: the weights, and each epoch's loss and dev score."""
    (a, one), (b, other) = (checkpoints.read_newest(w / "checkpoints") for w in (first, second))
    weights = len(checkpoints.read(first / "checkpoints" / "best.npz")[0])
    for x, y in zip(a[:weights], b[:weights], strict=True):
        np.testing.assert_allclose(x, y, atol=tolerance, rtol=0)
    histories = [[list(e.values()) for e in r["progress"]["history"]] for r in (one, other)]
    np.testing.assert_allclose(*histories, atol=1e-5)
