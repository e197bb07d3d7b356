"""Training steps on Keras's JAX backend, through Keras's own `fit` and data parallelism."""

from collections.abc import Callable, Iterator
from typing import Any

import jax
import keras
import numpy as np
import tensorflow as tf
from ml_collections import ConfigDict

from movetag.errors import UsageError
from movetag.training import optimizer
from movetag.training.batches import Batches, Plan
from movetag.training.engine import Engine, Hardware, seed_variables
from movetag.training.loss import sentence_loss


class JaxEngine(Engine):
    static_shapes = True  # JAX compiles once for each shape

    def __init__(self, hardware: Hardware) -> None:
        tf.config.set_visible_devices([], "GPU")  # TensorFlow only feeds the batches
        self._devices = _devices(hardware)
        keras.distribution.set_distribution(keras.distribution.DataParallel(devices=self._devices))
        self.description = f"JAX, {len(self._devices)} {self._devices[0].platform} device(s)"

    def attach(self, model: keras.Model, config: ConfigDict, total_steps: int) -> None:
        self.model, self._parts = model, config.accumulation_steps
        self.optimizer = optimizer.build(config, model, total_steps, accumulate=self._parts)
        model.compile(self.optimizer, _SummedLoss(), auto_scale_loss=False)
        self._callback = _AfterStep(self)

    def train(
        self, batches: Batches, plan: Plan, step: int, after: Callable[[float, bool], None]
    ) -> None:
        # The optimizer averages the parts of a step, and their weights expect to be summed.
        dataset = self._dataset(batches, plan, self._parts).map(
            lambda batch: (batch["inputs"], batch["targets"], batch["weights"] * self._parts)
        )
        self._callback.start(after, self._parts)
        self.model.fit(dataset, callbacks=[self._callback], shuffle=False, verbose=0)

    def variables(self) -> list[keras.Variable]:
        self.model.jax_state_sync()  # during `fit` the values live outside the variables
        return [*super().variables(), *seed_variables(self.model)]

    def _logits(self, batches: Batches) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for batch in self._dataset(batches, batches.in_order_of_length(), 1).as_numpy_iterator():
            yield batch["places"], self.model.predict_on_batch(batch["inputs"])

    def _dataset(self, batches: Batches, plan: Plan, parts: int) -> tf.data.Dataset:
        """Batches whose size the devices divide."""
        shards = batches.dataset(plan, self.static_shapes, parts * len(self._devices))
        return shards.batch(len(self._devices), drop_remainder=True).map(_merge_first_axes)


class _SummedLoss(keras.losses.Loss):
    def __init__(self) -> None:
        super().__init__(name="sentence_loss", reduction="sum", dtype="float32")

    def call(self, y_true: Any, y_pred: Any) -> Any:
        return sentence_loss(y_true, y_pred)


class _AfterStep(keras.callbacks.Callback):
    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine = engine

    def start(self, after: Callable[[float, bool], None], parts: int) -> None:
        self._after, self._parts, self._reported = after, parts, 0.0

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        steps, unfinished = divmod(batch + 1, self._parts)
        if not unfinished:
            total = float(logs["loss"]) * steps  # Keras gives the mean so far
            loss, self._reported = total - self._reported, total
            self._after(loss, self._engine.stop_requested)


def _merge_first_axes(batch: dict[str, Any]) -> dict[str, Any]:
    return tf.nest.map_structure(lambda x: tf.concat(tf.unstack(x), 0), batch)


def _devices(hardware: Hardware) -> list[Any]:
    if hardware.strategy == "multi_worker":
        raise UsageError("--backend=jax trains on one host. Use --backend=tensorflow for several.")
    if hardware.tpu not in ("", "local"):
        raise UsageError("--backend=jax uses the TPUs of its own host. Run it there, --tpu=local.")
    asked = [name.lower().partition(":") for name in hardware.devices]
    if (cpus := sum(kind == "cpu" for kind, _, _ in asked)) > 1:
        jax.config.update("jax_num_cpu_devices", cpus)
    try:
        if hardware.strategy == "tpu" or hardware.tpu:
            return jax.devices("tpu")
        devices = [jax.devices(kind)[int(index)] for kind, _, index in asked]
        devices = devices or jax.devices("gpu" if hardware.strategy == "mirrored" else None)
    except (IndexError, RuntimeError, ValueError):
        found = ", ".join(f"{device.platform.upper()}:{device.id}" for device in jax.devices())
        raise UsageError(
            f"JAX lacks the devices asked for; it has {found}. Install its build for your "
            "accelerator, or change --strategy and --devices."
        ) from None
    return devices[:1] if hardware.strategy == "one_device" else devices
