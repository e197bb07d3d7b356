"""The label-set loss, with distillation. Any Keras backend."""

from typing import Any

from keras import ops

Tensor = Any


def sentence_loss(targets: Tensor, logits: Tensor) -> Tensor:
    """Targets [B, S, 2K] and logits [B, S, K] -> loss [B, S].

    The first K targets are 1 for the labels that the sentence may have, and the loss is minus the
    log of their total probability. The last K are a teacher's probabilities, scaled to sum to the
    teacher's share of the loss.
    """
    allowed, taught = ops.split(targets, 2, axis=-1)
    log_probabilities = ops.log_softmax(logits)
    gold = -ops.logsumexp(log_probabilities - 1e9 * (1 - allowed), axis=-1)
    return (1 - ops.sum(taught, -1)) * gold - ops.sum(taught * log_probabilities, -1)
