"""The paper's search: trains each pair of filters and GRU units, and chooses on dev.

Usage: python -m bigru_tf.search --config=bigru_paper --data=DIR|NAME --workdir=DIR
           [--config.FIELD=VALUE]...

Each run has a folder of its own in the workdir. The same command resumes the search.
"""

import itertools
import json
import statistics
import subprocess
import sys
from collections.abc import Sequence

from movetag import console
from movetag.training import binaries
from movetag.training.workdir import Workdir

_FILTERS, _UNITS = (128, 256), (25, 50, 75, 100)


def search(argv: Sequence[str]) -> int:
    _, _, folder, _ = binaries.parse_training_flags("bigru_tf", argv, __doc__)
    precision = {}
    for filters, units in itertools.product(_FILTERS, _UNITS):
        workdir = Workdir(folder / f"filters{filters}_units{units}")
        # The last of a repeated flag counts. Devices can be set up only once in a process.
        grid = [
            f"--config.filters={filters}",
            f"--config.units={units}",
            f"--workdir={workdir.path}",
        ]
        command = [sys.executable, "-m", "bigru_tf.train", "--config.select_by=macro_precision"]
        if status := subprocess.run([*command, *argv, *grid]).returncode:
            return status
        dev = json.loads(workdir.metrics.read_bytes())["dev"].values()
        precision[workdir] = statistics.mean(scores["macro"]["precision"] for scores in dev)
    for workdir, value in precision.items():
        print(f"{workdir.path.name:20} dev macro precision {100 * value:.2f}")
    print(f"best: {max(precision, key=precision.__getitem__).export}")
    return 0


if __name__ == "__main__":
    console.run(search)
