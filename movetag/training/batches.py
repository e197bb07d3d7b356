"""tf.data batches, bucketed by length and built on the fly.

Which rows go in which batch is a pure function of the seed and the epoch. So the number of steps is
known beforehand, a run resumes at any step without replaying the data, and every worker cuts its
share from the same global batch.
"""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from movetag.data.labels import Example
from movetag.pipeline import Pipeline, Rows, Tokens

_POOL_BATCHES = 50  # rows are sorted by length within pools of this many batches
_TOKENISE_ABSTRACTS = 2_000  # at a time, to bound memory
_SHORTEST_STATIC = 64

# Global batches, [steps, batch size]: row indices, and the filler row's to make up a short batch.
Plan = np.ndarray


class Batches:
    def __init__(self, pipeline: Pipeline, examples: Sequence[Example], batch_size: int) -> None:
        self._pipeline, self._batch_size = pipeline, batch_size
        self._tokens = _tokenize(pipeline, [example.sentences for example in examples])
        rows = pipeline.plan(self._tokens)
        self._filler = len(rows.first)
        self._rows = Rows(*(tf.pad(field, [[0, 1]]) for field in rows))
        self._targets = tf.constant(np.concatenate([_targets(e) for e in examples]), tf.float32)

    @property
    def score_shape(self) -> tuple[int, int, int]:
        """Kinds of row, sentences, labels."""
        return len(self._pipeline.kinds), self._targets.shape[0], self._targets.shape[1] // 2

    def in_order_of_length(self) -> Plan:
        """Every row once."""
        return self._cut(np.argsort(self._rows.length.numpy()[:-1], kind="stable"))

    def shuffled(self, weights: np.ndarray, seed: int, epoch: int) -> Plan:
        """Each abstract's rows as often as its weight says, in the same number of steps always."""
        random = np.random.default_rng([seed, epoch])
        order = random.permutation(self._filler)
        # Running totals in thousandths, so that a weight of 0.5 takes exactly every other row.
        shares = np.round(weights[self._rows.abstract.numpy()[order]] * 1000).astype(np.int64)
        times = np.diff(-(-np.cumsum(shares) // 1000), prepend=0)
        order = random.permutation(np.repeat(order, times))
        pool = np.arange(len(order)) // (_POOL_BATCHES * self._batch_size)
        order = order[np.lexsort((self._rows.length.numpy()[order], pool))]
        return random.permutation(self._cut(order))

    def dataset(
        self, plan: Plan, static_shapes: bool = False, shards: int = 1, mine: slice = slice(None)
    ) -> tf.data.Dataset:
        """Cuts each global batch into equal shards, and yields those in `mine`, one by one.

        `weights` sum to 1 over the global batch, so gradients add up to that of its mean loss.
        """
        size = -(-self._batch_size // shards)
        rows = np.full((len(plan), shards * size), self._filler, np.int32)
        rows[:, : self._batch_size] = plan
        totals = self._rows.sentences.numpy()[rows].sum(1).astype(np.float32)
        shapes = self._shapes(plan, static_shapes)
        rows = rows.reshape(len(plan), shards, size)[:, mine]
        slices = (rows.reshape(-1, size), *(x.repeat(rows.shape[1], 0) for x in (shapes, totals)))
        dataset = tf.data.Dataset.from_tensor_slices(slices)
        return dataset.map(self._build).prefetch(4)

    @tf.autograph.experimental.do_not_convert
    def _build(
        self, indices: tf.Tensor, shape: tf.Tensor, total: tf.Tensor
    ) -> dict[str, tf.Tensor]:
        rows = self._rows.take(indices)
        sentence, mask = rows.slots(shape[1])  # [B, S]
        return {
            "inputs": self._pipeline.inputs(self._tokens, rows, shape[0], shape[1]),
            "targets": tf.gather(self._targets, sentence),
            "weights": tf.cast(mask, tf.float32) / total,
            # Where each output goes in scores of `score_shape`, with its first two axes merged.
            "places": tf.where(mask, rows.kind[:, None] * self.score_shape[1] + sentence, -1),
        }

    def _cut(self, order: np.ndarray) -> np.ndarray:
        padded = np.pad(order, (0, -len(order) % self._batch_size), constant_values=self._filler)
        return padded.reshape(-1, self._batch_size)

    def _shapes(self, plan: Plan, static: bool) -> np.ndarray:
        """T and S of each batch, [steps, 2]."""
        lengths, counts = self._rows.length.numpy(), self._rows.sentences.numpy()
        length, width = lengths[plan].max(1), counts[plan].max(1)
        if static:
            # Powers of two, up to the longest row. Each length has one width.
            length = 2 ** np.ceil(np.log2(np.maximum(length, _SHORTEST_STATIC)))
            length = np.minimum(length, lengths.max())
            widths = {size: counts[lengths <= size].max() for size in np.unique(length)}
            width = np.array([widths[size] for size in length])
        return np.stack([length, width], 1).astype(np.int32)


def _targets(example: Example) -> np.ndarray:
    taught = np.zeros(example.allowed.shape) if example.taught is None else example.taught
    return np.concatenate([example.allowed, taught], 1, dtype=np.float32)


def _tokenize(pipeline: Pipeline, abstracts: Sequence[Sequence[str]]) -> Tokens:
    parts = []
    for start in range(0, len(abstracts), _TOKENISE_ABSTRACTS):
        part = abstracts[start : start + _TOKENISE_ABSTRACTS]
        sentences = tf.constant([sentence for abstract in part for sentence in abstract])
        ragged = tf.RaggedTensor.from_row_lengths(sentences, [len(abstract) for abstract in part])
        parts.append(pipeline.tokenize(ragged))

    def joined(starts: Sequence[tf.Tensor]) -> tf.Tensor:
        return tf.cumsum(tf.concat([[0], *(s[1:] - s[:-1] for s in starts)], 0))

    return Tokens(
        ids=tf.concat([*(part.ids[:-1] for part in parts), [0]], 0),
        sentence_starts=joined([part.sentence_starts for part in parts]),
        abstract_starts=joined([part.abstract_starts for part in parts]),
        words=tf.concat([part.words for part in parts], 0),
    )
