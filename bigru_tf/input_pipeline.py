"""One row per abstract: its sentences end to end, with a gap that the convolution cannot cross."""

from collections.abc import Callable

import tensorflow as tf

from movetag.pipeline import Pipeline, Rows, Tokens, pack, sentence_spans
from movetag.text.style import TextStyle


class AbstractPipeline(Pipeline):
    chunk_tokens = 16_384

    def __init__(
        self,
        tokenizer: Callable[[tf.Tensor], tf.RaggedTensor],
        style: TextStyle,
        max_words: int,
        kernel_size: int,
    ) -> None:
        super().__init__(tokenizer, style)
        self._max_words = max_words
        self._gap = max(kernel_size // 2, 1)

    def plan(self, tokens: Tokens) -> Rows:
        lengths = tokens.sentence_starts[1:] - tokens.sentence_starts[:-1]
        ends = tf.concat([[0], tf.cumsum(tf.minimum(lengths, self._max_words) + self._gap)], 0)
        first, after = tokens.abstract_starts[:-1], tokens.abstract_starts[1:]
        rows = Rows(
            abstract=tf.range(tf.size(first)),
            first=first,
            sentences=after - first,
            length=tf.gather(ends, after) - tf.gather(ends, first),
            kind=tf.zeros_like(first),
        )
        return rows.take(tf.where(after > first)[:, 0])

    def build(self, tokens: Tokens, rows: Rows, length: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        starts, lengths = sentence_spans(tokens, rows)
        lengths = tf.minimum(lengths, self._max_words)
        ids, sentence, filled = pack(tokens, starts, lengths, self._gap, length)
        return ids, tf.where(filled, sentence, 0)
