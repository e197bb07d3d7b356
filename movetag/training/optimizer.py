"""AdamW and its learning-rate schedule."""

import math
from typing import Any

import keras
from keras import ops
from ml_collections import ConfigDict


class _Schedule(keras.optimizers.schedules.LearningRateSchedule):
    """A linear warm-up, then constant, or falling to zero along a line or a cosine."""

    def __init__(self, config: ConfigDict, total_steps: int, accumulate: int = 1) -> None:
        self._accumulate = accumulate
        self._peak, self._shape = config.learning_rate, config.schedule
        self._warmup, self._total = round(config.warmup_share * total_steps), total_steps

    def __call__(self, step: Any) -> Any:
        # With accumulation, Keras counts each part of a step.
        step = ops.cast(ops.floor_divide(step, self._accumulate), "float32")
        done = ops.clip((step - self._warmup) / max(self._total - self._warmup, 1), 0.0, 1.0)
        decay = {"constant": 1.0, "linear": 1 - done, "cosine": (1 + ops.cos(math.pi * done)) / 2}
        return self._peak * ops.minimum((step + 1) / max(self._warmup, 1), 1.0) * decay[self._shape]


class _AdamW(keras.optimizers.AdamW):
    """Takes gradients that are already summed over replicas.

    Keras clips each replica's gradients and sums them afterwards, which makes the result depend on
    the number of replicas.
    """

    def _all_reduce_sum_gradients(self, grads_and_vars: Any) -> Any:
        return grads_and_vars


def build(
    config: ConfigDict, model: keras.Model, total_steps: int, accumulate: int = 1
) -> keras.Optimizer:
    """`accumulate` has the optimizer itself average that many gradients before each update."""
    optimizer = _AdamW(
        _Schedule(config, total_steps, accumulate),
        name="adamw",
        weight_decay=config.weight_decay,
        epsilon=config.adam_epsilon,
        global_clipnorm=config.clip_norm or None,
        gradient_accumulation_steps=accumulate if accumulate > 1 else None,
    )
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    if config.precision == "mixed_float16":
        optimizer = keras.optimizers.LossScaleOptimizer(optimizer)
    optimizer.build(model.trainable_variables)
    return optimizer
