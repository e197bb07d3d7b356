"""Sentence vectors from token vectors, for rows that hold many sentences. Any Keras backend."""

from typing import Any

from keras import ops

Tensor = Any


def sentence_max(tokens: Tensor, inputs: dict[str, Tensor]) -> Tensor:
    """Non-negative [B, T, D] -> [B, S, D]. A sentence with no token gets zeros."""
    return ops.relu(_pool(ops.segment_max, tokens, inputs))


def sentence_mean(tokens: Tensor, inputs: dict[str, Tensor]) -> Tensor:
    """[B, T, D] -> [B, S, D]. A sentence with no token gets zeros."""
    # Sums in 16 bits lose the later tokens of a long sentence.
    total = _pool(ops.segment_sum, ops.cast(tokens, "float32"), inputs)
    ones = ops.ones_like(inputs["sentence_ids"], dtype="float32")[:, :, None]
    return ops.cast(total / ops.maximum(_pool(ops.segment_sum, ones, inputs), 1.0), tokens.dtype)


def _pool(reduce: Any, tokens: Tensor, inputs: dict[str, Tensor]) -> Tensor:
    rows, width = ops.shape(inputs["sentence_mask"])
    depth = tokens.shape[-1]
    # Each row has one segment more than it has sentences: its first, for tokens of no sentence.
    segments = inputs["sentence_ids"] + (width + 1) * ops.arange(rows, dtype="int32")[:, None]
    pooled = reduce(
        ops.reshape(tokens, (-1, depth)), ops.reshape(segments, (-1,)), rows * (width + 1)
    )
    return ops.reshape(pooled, (rows, width + 1, depth))[:, 1:]
