"""What the loop needs from a backend: steps, scores, and to know its place among the workers."""

import abc
import contextlib
import dataclasses
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import keras
    from ml_collections import ConfigDict

    from movetag.training.batches import Batches, Plan

STRATEGIES = ("auto", "one_device", "mirrored", "multi_worker", "tpu")
BACKENDS = ("tensorflow", "jax")


@dataclasses.dataclass(frozen=True)
class Hardware:
    """Where to train. Unlike the config, it may change when a run resumes."""

    strategy: str = "auto"
    devices: tuple[str, ...] = ()
    tpu: str = ""
    backend: str = "tensorflow"


class Engine(abc.ABC):
    is_chief = True
    static_shapes = False  # whether batches must come in a few fixed shapes
    # Set when this process is asked to stop. `train` tells when any worker has been.
    stop_requested = False
    description: str
    model: "keras.Model"
    optimizer: "keras.Optimizer"

    def scope(self) -> contextlib.AbstractContextManager[object]:
        """Models must be made inside this."""
        return contextlib.nullcontext()

    def agree(self, step: int) -> bool:
        """Whether every worker is at this step."""
        return True

    @abc.abstractmethod
    def attach(self, model: "keras.Model", config: "ConfigDict", total_steps: int) -> None:
        """Takes the model to train, and makes its optimizer."""

    @abc.abstractmethod
    def train(
        self, batches: "Batches", plan: "Plan", step: int, after: Callable[[float, bool], None]
    ) -> None:
        """Takes the plan's steps, numbered from `step`. Calls `after(loss, stop)` after each."""

    def variables(self) -> list["keras.Variable"]:
        """All that a checkpoint must hold, with current values."""
        return [*self.model.weights, *self.optimizer.variables]

    def scores(self, batches: "Batches") -> np.ndarray:
        """Log-probabilities [kinds of row, N, K] of every sentence."""
        kinds, sentences, labels = batches.score_shape
        scores = np.zeros((kinds * sentences, labels), np.float32)
        for places, logits in self._logits(batches):
            logits = logits[places >= 0]
            scores[places[places >= 0]] = logits - np.logaddexp.reduce(logits, 1, keepdims=True)
        return scores.reshape(batches.score_shape)

    @abc.abstractmethod
    def _logits(self, batches: "Batches") -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each global batch, its `places` [B, S] and logits [B, S, K]."""


def seed_variables(model: "keras.Model") -> list["keras.Variable"]:
    """The states of a model's random number generators."""
    weights = {id(weight) for weight in model.weights}
    return [variable for variable in model.variables if id(variable) not in weights]


def create(hardware: Hardware) -> Engine:
    """Call this before anything else uses a device."""
    if hardware.backend == "jax":
        from movetag.training.jax_engine import JaxEngine

        return JaxEngine(hardware)
    from movetag.training.strategy import make_strategy
    from movetag.training.strategy_engine import StrategyEngine

    return StrategyEngine(make_strategy(hardware))
