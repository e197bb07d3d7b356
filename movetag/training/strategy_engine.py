"""Training steps under any tf.distribute strategy, through `strategy.run`.

Keras's `fit` fails under MultiWorkerMirroredStrategy, and with a masked GRU its result depends on
the number of replicas.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from ml_collections import ConfigDict

from movetag.training import optimizer
from movetag.training.batches import Batches, Plan
from movetag.training.engine import Engine, seed_variables
from movetag.training.loss import sentence_loss

Batch = dict[str, Any]
_DRAWS_PER_PASS = 16  # room for a dropout layer that is called more than once


class StrategyEngine(Engine):
    def __init__(self, strategy: tf.distribute.Strategy) -> None:
        self._strategy = strategy
        self.is_chief = strategy.extended.should_checkpoint if _has_workers(strategy) else True
        self.static_shapes = isinstance(strategy, tf.distribute.TPUStrategy)
        self.description = f"{type(strategy).__name__}, {strategy.num_replicas_in_sync} replica(s)"

    def scope(self) -> contextlib.AbstractContextManager[object]:
        return self._strategy.scope()

    def agree(self, step: int) -> bool:
        if not _has_workers(self._strategy):
            return True

        @tf.function(autograph=False)
        def steps() -> tf.Tensor:
            return self._strategy.gather(self._strategy.run(lambda: tf.constant([step])), 0)

        return bool(np.all(steps() == step))

    def attach(self, model: keras.Model, config: ConfigDict, total_steps: int) -> None:
        self.model, self._config = model, config
        with self.scope():
            self.optimizer = optimizer.build(config, model, total_steps)
        self.static_shapes |= config.static_shapes or config.xla
        # XLA gets the forward and backward pass only: it cannot compile the all-reduce.
        self._pass = tf.function(self.gradients, jit_compile=True) if config.xla else self.gradients
        self._functions: dict[str, Callable[..., Any]] = {}

    def train(
        self, batches: Batches, plan: Plan, step: int, after: Callable[[float, bool], None]
    ) -> None:
        dataset = self._distribute(batches, plan, self._config.accumulation_steps)
        scalars = [tf.TensorSpec((), tf.int64), tf.TensorSpec((), tf.float32)]
        take_step = self._function(self._step, [dataset.element_spec, *scalars])
        for number, batch in enumerate(dataset, step):
            loss, stop = take_step(
                batch, tf.constant(number, tf.int64), tf.constant(float(self.stop_requested))
            ).numpy()
            after(float(loss), bool(stop))

    def gradients(self, batch: Batch, draw: tf.Tensor) -> tuple[tf.Tensor, list[tf.Tensor]]:
        """One forward and backward pass. Dropout depends on the seed and `draw` alone."""
        seeds = [
            (state, tf.stack([(self._config.seed << 16) + index, draw * _DRAWS_PER_PASS]))
            for index, state in enumerate(seed_variables(self.model))
        ]
        with tf.GradientTape() as tape:
            with keras.StatelessScope(seeds):
                logits = self.model(batch["inputs"], training=True)
            loss = tf.reduce_sum(sentence_loss(batch["targets"], logits) * batch["weights"])
            scaled = self.optimizer.scale_loss(loss)
        gradients = tape.gradient(scaled, self.model.trainable_variables)
        # Sparse gradients with repeated rows would change AdamW's result.
        return loss, [tf.convert_to_tensor(gradient) for gradient in gradients]

    def _step(self, batch: Batch, step: tf.Tensor, stop: tf.Tensor) -> tf.Tensor:
        results = self._strategy.run(self._replica_step, (batch, step, stop))
        return self._strategy.experimental_local_results(results)[0]

    def _replica_step(self, parts: Batch, step: tf.Tensor, stop: tf.Tensor) -> tf.Tensor:
        replica, count = tf.distribute.get_replica_context(), self._config.accumulation_steps
        replica_id = tf.cast(replica.replica_id_in_sync_group, tf.int64)
        first_draw = (step * replica.num_replicas_in_sync + replica_id) * count

        def part(index: tf.Tensor) -> tuple[tf.Tensor, list[tf.Tensor]]:
            batch = tf.nest.map_structure(lambda x: x[index], parts)
            return self._pass(batch, first_draw + index)

        def add(index: tf.Tensor, total: Any) -> tuple[tf.Tensor, Any]:
            return index + 1, tf.nest.map_structure(tf.add, total, part(index))

        start = tf.constant(0, tf.int64)
        if count == 1:
            loss, gradients = part(start)
        else:
            zeros = [tf.zeros(v.shape) for v in self.model.trainable_variables]
            _, (loss, gradients) = tf.while_loop(
                lambda index, _: index < count, add, (start, (0.0, zeros)), parallel_iterations=1
            )
        # The wish to stop rides with the loss, so that all workers stop after the same step.
        report, *gradients = replica.all_reduce("SUM", [tf.stack([loss, stop]), *gradients])
        self.optimizer.apply(gradients, self.model.trainable_variables)
        return report

    def _logits(self, batches: Batches) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        dataset = self._distribute(batches, batches.in_order_of_length(), 1)
        forward = self._function(self._forward, [dataset.element_spec])
        for batch in dataset:
            places, logits = forward(batch)
            yield places.numpy(), logits.numpy()

    def _forward(self, batch: Batch) -> tuple[tf.Tensor, tf.Tensor]:
        def replica_forward(parts: Batch) -> tuple[tf.Tensor, tf.Tensor]:
            only = tf.nest.map_structure(lambda x: x[0], parts)
            return only["places"], self.model(only["inputs"], training=False)

        places, logits = self._strategy.run(replica_forward, (batch,))
        # Given a tuple, `gather` silently returns the first replica's part.
        return self._strategy.gather(places, 0), self._strategy.gather(logits, 0)

    def _distribute(self, batches: Batches, plan: Plan, parts: int) -> Any:
        """Gives each replica tensors [parts, B, …] of its own."""

        def for_worker(context: tf.distribute.InputContext) -> tf.data.Dataset:
            shards = context.num_replicas_in_sync * parts
            each, worker = shards // context.num_input_pipelines, context.input_pipeline_id
            mine = slice(worker * each, (worker + 1) * each)
            dataset = batches.dataset(plan, self.static_shapes, shards, mine)
            return dataset.batch(parts, drop_remainder=True)

        return self._strategy.distribute_datasets_from_function(for_worker)

    def _function(self, method: Callable[..., Any], signature: list[Any]) -> Callable[..., Any]:
        """One graph for all shapes or, with static shapes, one for each."""
        if method.__name__ not in self._functions:
            self._functions[method.__name__] = tf.function(
                method, input_signature=None if self.static_shapes else signature, autograph=False
            )
        return self._functions[method.__name__]


def _has_workers(strategy: tf.distribute.Strategy) -> bool:
    return isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy)
