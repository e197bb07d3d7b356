"""Each export, in a process that has TensorFlow's C++ libraries and none of this project."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from movetag.serving import contract, store
from movetag.serving.loading import open_model
from tests import tiny
from tests.serving.servers import assert_same_predictions

LOADER = Path(__file__).with_name("cpp_loader.py")
SIGNATURES = (contract.RAW_SIGNATURE, contract.SENTENCES_SIGNATURE)
ROWS = [
    "Sjögren syndrome is common. We gave 5\xa0µg to 40 adults (Fig. 2).\nPain fell.\nIt works.",
    "",
    "One sentence with a \0 in it",
]


def run_loader(folder, rows):
    command = [sys.executable, "-X", "importtime", LOADER, folder, *SIGNATURES]
    return subprocess.run(command, input=json.dumps(rows), capture_output=True, text=True)


def unpadded(outputs):
    return [
        contract.Prediction(
            outputs["sentences"][row][:count],
            outputs["labels"][row][:count],
            np.array(outputs["probabilities"][row], np.float32)[:count],
        )
        for row, count in enumerate(outputs["count"])
    ]


@pytest.mark.parametrize("variant", [*tiny.VARIANTS, "bundled"])
def test_gives_the_local_predictions(exports, variant):
    folder = store.find_export(None) if variant == "bundled" else exports[variant]
    result = run_loader(folder, ROWS)
    assert result.returncode == 0, result.stderr[-3000:]
    imported = set(re.findall(r"(?m)^import time:.*\| +(\w+)", result.stderr))
    assert "ctypes" in imported
    assert not imported & {"movetag", "bigru_tf", "msm_tf", "tensorflow", "keras"}

    local = open_model(folder)
    for signature, counts in zip(SIGNATURES, ([4, 0, 1], [3, 0, 1]), strict=True):
        outputs = json.loads(result.stdout)[signature]
        assert outputs["count"] == counts
        assert outputs["label_names"] == [list(local.labels)] * len(ROWS)
        assert_same_predictions(unpadded(outputs), local.run(signature, ROWS))


def test_the_loader_reports_what_it_cannot_load(tmp_path):
    result = run_loader(tmp_path, ROWS)
    assert result.returncode == 1
    assert "TensorFlowError: Could not find SavedModel" in result.stderr
