"""The training loop of both families: epochs, dev scores, checkpoints, stopping and resuming."""

import contextlib
import dataclasses
import datetime
import logging
import math
import signal
import threading
import time
from collections.abc import Iterator
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from ml_collections import ConfigDict

from movetag.errors import InputError, MovetagError
from movetag.pipeline import Pipeline
from movetag.training import calibration, checkpoints
from movetag.training.batches import Batches
from movetag.training.engine import Engine
from movetag.training.splits import Splits
from movetag.training.workdir import Workdir

_log = logging.getLogger(__name__)
_REPORT_SECONDS = 20


class Stopped(MovetagError):
    exit_status = 128 + signal.SIGTERM


@dataclasses.dataclass
class Progress:
    """The order of the data and the dropout masks follow from the seed and `step`."""

    step: int = 0
    loss_sum: float = 0.0  # in this epoch
    history: list[dict[str, float]] = dataclasses.field(default_factory=list)  # one per epoch

    def epochs_since_best(self) -> int:
        scores = [epoch["dev"] for epoch in self.history]
        return len(scores) - 1 - int(np.argmax(scores)) if scores else 0


class Loop:
    def __init__(
        self,
        config: ConfigDict,
        engine: Engine,
        model: keras.Model,
        pipeline: Pipeline,
        splits: Splits,
        workdir: Workdir,
    ) -> None:
        self._config, self._engine, self._splits, self._workdir = config, engine, splits, workdir
        self._backend = keras.backend.backend()
        dev = [example for examples in splits.dev.values() for example in examples]
        self._train = Batches(pipeline, splits.train, config.batch_size)
        self._dev = Batches(pipeline, dev, config.batch_size)
        self._weights = np.array(splits.weights)
        labelled = [example for example in splits.train if not example.allowed.all()]
        self._transitions = (
            calibration.count_transitions(labelled) if config.viterbi and labelled else None
        )
        self._epoch_steps = len(self._train.shuffled(self._weights, config.seed, 0))
        limits = (config.epochs * self._epoch_steps, config.max_steps)
        self._total_steps = min(limit for limit in limits if limit)
        self.progress = Progress()
        engine.attach(model, config, self._total_steps)

    def restore(self, saved: checkpoints.Saved) -> None:
        arrays, record = saved
        variables = self._engine.variables()
        if record["backend"] != self._backend or len(arrays) != len(variables):
            raise InputError(
                f"{self._workdir.path} was trained with --backend={record['backend']} and "
                f"accumulation_steps={record['accumulation_steps']}. Resume it with the same."
            )
        with self._engine.scope():
            checkpoints.assign(variables, arrays)
        self.progress = Progress(**record["progress"])
        _log.info("Resuming at step %d.", self.progress.step)

    def run(self) -> None:
        config, progress = self._config, self.progress
        if not self._engine.agree(progress.step):
            raise InputError(
                "the workers see different checkpoints. Give them one shared --workdir."
            )
        _log.info(
            "Training on %d abstracts for up to %d steps, %d an epoch (%s).",
            *(len(self._weights), self._total_steps, self._epoch_steps, self._engine.description),
        )
        self._started = self._reported = (time.monotonic(), progress.step)
        self._recent: list[float] = []
        self._writer = (
            tf.summary.create_file_writer(str(self._workdir.tensorboard))
            if self._engine.is_chief
            else tf.summary.create_noop_writer()
        )
        with _stop_on_sigterm(self._engine), contextlib.closing(self._writer):
            while (start := len(progress.history) * self._epoch_steps) < self._total_steps:
                if config.patience and progress.epochs_since_best() >= config.patience:
                    _log.info("Stopping: no better dev score in %d epochs.", config.patience)
                    break
                plan = self._train.shuffled(self._weights, config.seed, len(progress.history))
                plan = plan[progress.step - start : self._total_steps - start]
                if len(plan):
                    self._engine.train(self._train, plan, progress.step, self._after_step)
                self._end_epoch(progress.step - start)

    def _after_step(self, loss: float, stop: bool) -> None:
        if not math.isfinite(loss):
            raise self._diverged(f"the loss is {loss} at step {self.progress.step + 1}")
        self.progress.step += 1
        self.progress.loss_sum += loss
        self._recent.append(loss)
        if stop or self.progress.step % self._config.checkpoint_steps == 0:
            self._save()
        if stop:
            raise Stopped(
                f"stopped and saved at step {self.progress.step}. The same command resumes."
            )
        if time.monotonic() - self._reported[0] >= _REPORT_SECONDS:
            self._report()

    def _report(self) -> None:
        now, step = self._reported = time.monotonic(), self.progress.step
        pace = (now - self._started[0]) / (step - self._started[1])
        left = datetime.timedelta(seconds=round(pace * (self._total_steps - step)))
        loss, self._recent = float(np.mean(self._recent)), []
        _log.info("step %d of %d: loss %.4f, at most %s left", step, self._total_steps, loss, left)
        self._summarise({"train/loss": loss})

    def _end_epoch(self, steps: int) -> None:
        config, progress = self._config, self.progress
        weights = self._finite(self._engine.model.weights)
        scores = self._engine.scores(self._dev).sum(0)
        if not np.isfinite(scores).all():
            raise self._diverged(f"the dev scores are not finite at step {progress.step}")
        tuned = calibration.tune(
            config, self._splits.labels, self._splits.dev, scores, self._transitions
        )
        epoch, loss = len(progress.history) + 1, progress.loss_sum / steps
        progress.history.append({"step": progress.step, "loss": loss, "dev": tuned.headline})
        progress.loss_sum = 0.0
        is_best = progress.epochs_since_best() == 0
        _log.info(
            "epoch %d: loss %.4f, dev %s %.2f%s",
            *(epoch, loss, config.select_by, 100 * tuned.headline, ", the best" if is_best else ""),
        )
        self._summarise({"train/epoch_loss": loss, f"dev/{config.select_by}": tuned.headline})
        if is_best and self._engine.is_chief:
            decoder = dataclasses.asdict(tuned.decoder)
            record = {"epoch": epoch, "decoder": decoder, "dev": tuned.scores}
            checkpoints.write(self._workdir.best, weights, record)
        self._save()

    def _save(self) -> None:
        arrays = self._finite(self._engine.variables())
        if self._engine.is_chief:
            record = {
                "backend": self._backend,
                "accumulation_steps": self._config.accumulation_steps,
                "progress": dataclasses.asdict(self.progress),
            }
            checkpoints.write_step(self._workdir.checkpoints, self.progress.step, arrays, record)

    def _finite(self, variables: list[keras.Variable]) -> list[np.ndarray]:
        arrays = [np.asarray(variable.numpy()) for variable in variables]
        if not all(np.isfinite(array).all() for array in arrays):
            raise self._diverged(f"the weights are not finite at step {self.progress.step}")
        return arrays

    def _diverged(self, symptom: str) -> MovetagError:
        saved = checkpoints.steps(self._workdir.checkpoints)
        kept = f"The last good checkpoint is {saved[-1]}." if saved else "Nothing had been saved."
        return MovetagError(
            f"training diverged: {symptom}. {kept} Start a new run with a lower "
            "--config.learning_rate, or with --config.clip_norm=1."
        )

    def _summarise(self, values: dict[str, Any]) -> None:
        with self._writer.as_default(self.progress.step):
            for name, value in values.items():
                tf.summary.scalar(name, value)
        self._writer.flush()


@contextlib.contextmanager
def _stop_on_sigterm(engine: Engine) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():  # only it may handle signals
        yield
        return
    before = signal.signal(signal.SIGTERM, lambda *_: setattr(engine, "stop_requested", True))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
