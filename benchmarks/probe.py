"""Times one export in a process of its own, so that its memory is its own."""

import dataclasses
import itertools
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

import movetag
from movetag import cli, console
from movetag.serving import loading


@dataclasses.dataclass(frozen=True)
class Timing:
    start_up_seconds: float  # the whole `movetag predict` command on one abstract
    latency_ms: float  # the median of `tagger(text)`
    file_seconds: float  # raw JSON Lines to JSON Lines, with the model already loaded
    abstracts_per_second: float
    peak_megabytes: float


def measure(model: str, texts: Sequence[str]) -> Timing:
    """Call this before importing TensorFlow: a child's peak memory starts from its parent's."""
    with tempfile.TemporaryDirectory() as folder:
        one, many = Path(folder, "one.jsonl"), Path(folder, "many.jsonl")
        for path, part in ((one, texts[:1]), (many, texts)):
            with path.open("w") as file:
                file.writelines(json.dumps({"abstract": text}) + "\n" for text in part)
        start = time.perf_counter()
        _python("movetag", "predict", str(one), f"--model={model}")
        start_up = time.perf_counter() - start
        latency, seconds, peak = json.loads(_python("benchmarks.probe", model, str(many)))
    return Timing(start_up, latency, seconds, len(texts) / seconds, peak)


def _python(*arguments: str) -> str:
    result = subprocess.run([sys.executable, "-m", *arguments], capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout


def _child(argv: Sequence[str]) -> int:
    model, source = loading.open_model(argv[0]), argv[1]
    tagger, latencies = movetag.Tagger(model), []
    for record in itertools.islice(movetag.read(source), 15):
        start = time.perf_counter()
        tagger(record)
        latencies.append(1000 * (time.perf_counter() - start))
    with mock.patch.object(loading, "open_model", return_value=model):
        start = time.perf_counter()
        status = cli.dispatch(["predict", source, f"--output={source}.out.jsonl"])
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts kilobytes
    print(json.dumps([statistics.median(latencies), seconds, peak]))
    return status


if __name__ == "__main__":
    console.run(_child)
