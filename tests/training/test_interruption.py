import logging

import numpy as np
import pytest

from movetag.errors import InputError, MovetagError
from movetag.training import binaries, checkpoints, loop, strategy_engine
from tests import tiny
from tests.training import runs


def newest_step(workdir):
    return checkpoints.read_newest(workdir / "checkpoints")[1]["progress"]["step"]


@pytest.mark.parametrize("name", tiny.FAMILIES)
def test_a_run_killed_mid_epoch_ends_like_an_unbroken_one(
    name, exports, backbone, corpus, tmp_path
):
    killed = runs.command(name, backbone, corpus, tmp_path, event="SIGKILL:7", checkpoint_steps=2)
    assert tiny.python(*killed).returncode == -9
    assert newest_step(tmp_path) == 6
    binaries.train(tiny.config(name, backbone), str(corpus), tmp_path)
    runs.assert_same_end(exports[name].parent.parent, tmp_path, 1e-7)


def test_sigterm_saves_and_a_damaged_checkpoint_falls_back(exports, corpus, tmp_path, caplog):
    command = runs.command("bigru_cnn", None, corpus, tmp_path, event="SIGTERM:6")
    result = tiny.python(*command)
    assert result.returncode == 143 and "The same command resumes" in result.stderr
    assert newest_step(tmp_path) == 7

    newest = checkpoints.steps(tmp_path / "checkpoints")[-1]
    content = bytearray(newest.read_bytes())
    content[400] ^= 1  # one bit of one weight
    newest.write_bytes(content)
    with caplog.at_level(logging.INFO, "movetag"):
        binaries.train(tiny.config("bigru_cnn"), str(corpus), tmp_path)
    assert f"{newest} is damaged" in caplog.text and "Resuming at step 5" in caplog.text
    runs.assert_same_end(exports["bigru_cnn"].parent.parent, tmp_path, 1e-7)


def test_no_whole_checkpoint_is_an_error_and_not_a_fresh_start(tmp_path):
    checkpoints.write_step(tmp_path, 1, [np.zeros(3)], {})
    checkpoints.steps(tmp_path)[0].write_bytes(b"")
    with pytest.raises(InputError, match="no checkpoint"):
        checkpoints.read_newest(tmp_path)


def test_a_loss_that_is_not_finite_keeps_the_last_good_checkpoint(corpus, tmp_path, monkeypatch):
    after_step = loop.Loop._after_step

    def poisoned(self, loss, stop):
        after_step(self, loss, stop)
        if self.progress.step == 3:
            self._engine.model.classifier.bias.assign(np.full(5, np.nan))

    monkeypatch.setattr(loop.Loop, "_after_step", poisoned)
    with pytest.raises(MovetagError, match=r"loss is nan at step 4.*step-000000003\.npz"):
        binaries.train(tiny.config("bigru_cnn", checkpoint_steps=1), str(corpus), tmp_path)
    assert all(np.isfinite(a).all() for a in checkpoints.read_newest(tmp_path / "checkpoints")[0])
    assert not (tmp_path / "export").exists()


def test_workers_that_see_different_checkpoints_are_refused(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(strategy_engine.StrategyEngine, "agree", lambda *_: False)
    with pytest.raises(InputError, match="one shared --workdir"):
        binaries.train(tiny.config("bigru_cnn"), str(corpus), tmp_path)
