import importlib.util
import json

import numpy as np
import pytest

from movetag.serving import loading
from movetag.training import binaries
from tests import tiny
from tests.training import runs

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("jax"), reason="needs the jax extra")

PROBABILITIES_ON_JAX = """
import json, pathlib, sys
from movetag.training import binaries, engine, family, run, splits
from movetag.training.batches import Batches
from movetag.training.workdir import Workdir
import keras

trainer, workdir = engine.create(engine.Hardware(backend="jax")), Workdir(pathlib.Path(sys.argv[1]))
config = binaries.stored_config(workdir)
model, blueprint, _ = run.load_best(config, workdir)
trainer.attach(model, config, 1)
test = splits.load(config, sys.argv[2]).test["tiny"]
scores = trainer.scores(Batches(family.of(config).pipeline(config, blueprint), test, 200)).sum(0)
assert keras.backend.backend() == "jax"
print(json.dumps([[e.sentences for e in test], keras.ops.softmax(scores).tolist()]))
"""


@pytest.mark.parametrize("name", tiny.FAMILIES)
def test_a_model_trained_on_jax_exports_the_same_probabilities(name, backbone, corpus, tmp_path):
    flags = ("--backend=jax", "--devices=CPU:0,CPU:1")
    result = runs.succeed(runs.command(name, backbone, corpus, tmp_path, *flags, export=True))
    assert "JAX, 2 cpu device" in result.stderr
    first, second = json.loads((tmp_path / "metrics.json").read_text())["history"]
    assert second["loss"] < first["loss"]

    on_jax = tiny.python(
        "-c", PROBABILITIES_ON_JAX, tmp_path, corpus, env=tiny.environment(KERAS_BACKEND="jax")
    )
    assert on_jax.returncode == 0, on_jax.stderr
    abstracts, expected = json.loads(on_jax.stdout)
    exported = loading.open_model(tmp_path).label_sentences(abstracts)
    np.testing.assert_allclose(
        np.concatenate([p.probabilities for p in exported]), expected, atol=1e-4
    )


def test_jax_accumulates_and_resumes_to_tensorflows_weights(corpus, tmp_path):
    """Both start from one export's weights, since the backends draw different random numbers."""
    binaries.train(tiny.config("bigru_cnn", epochs=1), str(corpus), tmp_path / "start")
    same = {"dropout": 0.0, "init_from": str(tmp_path / "start"), "clip_norm": 0.1}
    same |= {"schedule": "linear", "weight_decay": 0.1}
    binaries.train(tiny.config("bigru_cnn", **same), str(corpus), tmp_path / "tensorflow")

    def command(event):
        options = same | {"accumulation_steps": 2, "event": event}
        return runs.command("bigru_cnn", None, corpus, tmp_path / "jax", "--backend=jax", **options)

    assert tiny.python(*command("SIGTERM:6")).returncode == 143
    assert "Resuming at step 7" in runs.succeed(command("none")).stderr
    runs.assert_same_end(tmp_path / "tensorflow", tmp_path / "jax", 1e-4)


def test_the_models_import_no_tensorflow():
    script = (
        "import sys; sys.modules['tensorflow'] = None\n"
        "import bigru_tf.model, msm_tf.model, movetag.training.loss"
    )
    result = tiny.python("-c", script, env=tiny.environment(KERAS_BACKEND="jax"))
    assert result.returncode == 0, result.stderr
