import json

import pytest

from movetag.errors import UsageError
from movetag.training import checkpoints
from movetag.training.engine import Hardware
from tests import tiny
from tests.training import runs

# The clip binds, and neither the batch nor the last one of an epoch divides evenly in two.
EXACT = {"dropout": 0.0, "clip_norm": 0.1, "learning_rate": 0.003}


@pytest.fixture(scope="module", params=tiny.FAMILIES)
def one_replica(request, backbone, corpus, tmp_path_factory):
    """How to start this family's run, and the workdir of that run on one replica."""
    from movetag.training import binaries

    workdir = tmp_path_factory.mktemp("one_replica")
    binaries.train(tiny.config(request.param, backbone, **EXACT), str(corpus), workdir)

    def command(folder, *flags, **options):
        return runs.command(request.param, backbone, corpus, folder, *flags, **EXACT, **options)

    return command, workdir


def test_two_mirrored_replicas_end_like_one(one_replica, tmp_path):
    command, expected = one_replica
    result = runs.succeed(command(tmp_path, "--strategy=mirrored", "--devices=CPU:0,CPU:1"))
    assert "MirroredStrategy, 2 replica" in result.stderr
    runs.assert_same_end(expected, tmp_path, 1e-5)


@pytest.mark.parametrize("one_replica", ["msm_paper"], indirect=True)
def test_replicas_xla_and_accumulation_work_together(one_replica, tmp_path):
    command, expected = one_replica
    runs.succeed(command(tmp_path, "--devices=CPU:0,CPU:1", xla=True, accumulation_steps=2))
    runs.assert_same_end(expected, tmp_path, 1e-4)


def test_two_workers_end_like_one_replica_and_only_the_chief_writes(one_replica, tmp_path):
    command, expected = one_replica
    with runs.workers(*[command(tmp_path, export=True)] * 2) as processes:
        runs.finish(processes)
    runs.assert_same_end(expected, tmp_path, 1e-5)
    assert [path.name for path in (tmp_path / "export").iterdir()] == ["1"]
    assert len(list((tmp_path / "tensorboard").iterdir())) == 1
    one, two = (json.loads((w / "metrics.json").read_text()) for w in (expected, tmp_path))
    assert one["dev"]["tiny"]["confusion"] == two["dev"]["tiny"]["confusion"]


@pytest.mark.parametrize("name", tiny.FAMILIES)
def test_workers_resume_after_one_is_killed(name, backbone, corpus, tmp_path):
    """Dropout is on. Two mirrored replicas draw the masks that two workers draw."""

    def command(folder, *flags, **options):
        options |= {"checkpoint_steps": 2, "learning_rate": 0.003}
        return runs.command(name, backbone, corpus, tmp_path / folder, *flags, **options)

    runs.succeed(command("unbroken", "--devices=CPU:0,CPU:1"))
    with runs.workers(command("broken"), command("broken", event="SIGKILL:7")) as (_, victim):
        assert victim.wait(400) == -9
    assert checkpoints.read_newest(tmp_path / "broken/checkpoints")[1]["progress"]["step"] == 6
    with runs.workers(command("broken"), command("broken")) as processes:
        assert "Resuming at step 6" in runs.finish(processes)[0]
    runs.assert_same_end(tmp_path / "unbroken", tmp_path / "broken", 1e-6)


def test_sigterm_to_one_worker_saves_and_stops_both(corpus, tmp_path):
    commands = [
        runs.command("bigru_cnn", None, corpus, tmp_path, event=e) for e in ("none", "SIGTERM:2")
    ]
    with runs.workers(*commands) as processes:
        runs.finish(processes, status=143)
    assert checkpoints.read_newest(tmp_path / "checkpoints")[1]["progress"]["step"] == 3


MASKS = """
import json, sys
import numpy as np, tensorflow as tf
from movetag.data.labels import Example
from movetag.training import engine, family
from movetag.training.batches import Batches
from tests import tiny

strategy = engine.create(engine.Hardware("mirrored", ("CPU:0", "CPU:1")))._strategy
from movetag.training.strategy_engine import StrategyEngine

class Recording(StrategyEngine):
    def gradients(self, batch, draw):
        loss, gradients = super().gradients(batch, draw)
        tf.numpy_function(lambda value: seen.append(float(value)), [loss], [])
        return loss, gradients

twin = Example(("We aimed to test pain and sleep.",), np.array([[True, False]]))
results = {}
for name in ("bigru_paper", "msm_content"):
    for dropout in (0.0, 0.5):
        config = tiny.config(name, sys.argv[1], dropout=dropout, batch_size=2, learning_rate=0.0)
        trainer, seen = Recording(strategy), []
        with trainer.scope():
            blueprint, model = family.of(config).start(config, ("A", "B"), twin.sentences * 2)
        trainer.attach(model, config, 2)
        batches = Batches(family.of(config).pipeline(config, blueprint), [twin] * 4, 2)
        trainer.train(batches, batches.in_order_of_length(), 0, lambda *_: None)
        results[f"{name} {dropout}"] = [len(seen), len(set(seen))]
print(json.dumps(results))
"""


def test_dropout_masks_differ_between_replicas_and_steps(backbone):
    """Two replicas take two steps on copies of one row, so only masks can change the loss."""
    distinct_losses = json.loads(runs.succeed(["-c", MASKS, backbone]).stdout)
    assert distinct_losses == {
        "bigru_paper 0.0": [4, 1],
        "bigru_paper 0.5": [4, 4],
        "msm_content 0.0": [4, 1],
        "msm_content 0.5": [4, 4],
    }


@pytest.mark.parametrize(
    ("hardware", "message"),
    [
        (Hardware("one_device", ("GPU:9",)), "there is no device GPU:9"),
        (Hardware("mirrored"), "found no GPU"),
        (Hardware("multi_worker"), "needs TF_CONFIG"),
        (Hardware("tpu"), "needs --tpu=NAME"),
        (Hardware("mirrored", tpu="pod"), "does not go with"),
        (Hardware(tpu="pod"), "cannot use TPU pod: no such TPU"),
    ],
)
def test_an_absent_device_is_an_error(hardware, message, monkeypatch):
    from movetag.training import strategy

    def resolver(tpu):  # The real one asks a cloud metadata server.
        raise ValueError("no such TPU")

    monkeypatch.setattr(strategy.tf.distribute.cluster_resolver, "TPUClusterResolver", resolver)
    monkeypatch.setattr(strategy, "_names", lambda kind: ["/device:CPU:0"] * (kind == "CPU"))
    monkeypatch.delenv("TF_CONFIG", raising=False)
    with pytest.raises(UsageError, match=message):
        strategy.make_strategy(hardware)
