"""From sentences to a model's input rows. Training and the exported graph run this same code.

Shapes: A abstracts, N sentences, R rows, B rows of a batch, T tokens and S sentences of a row.

A row is one line of model input, and labels a run of consecutive sentences: a whole abstract in
Word-BiGRU, one sentence in the Masked Sentence Model. A sentence's probabilities are the normalised
product of those from every row that labels it. Rows are planned first, as a few integers each, and
built only when their batch is due.
"""

import abc
from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf

from movetag.text.style import TextStyle


class Tokens(NamedTuple):
    """Tokenised abstracts. All int32."""

    ids: tf.Tensor  # every sentence's tokens, end to end, and one spare for padding to point at
    sentence_starts: tf.Tensor  # [N + 1], into `ids`
    abstract_starts: tf.Tensor  # [A + 1], into the sentences
    words: tf.Tensor  # [N], for the pipelines that count them


class Rows(NamedTuple):
    """Plans for rows. All int32 [R]. A row of zeros is filler, and labels nothing."""

    abstract: tf.Tensor
    first: tf.Tensor  # the first sentence that it labels
    sentences: tf.Tensor  # how many it labels
    length: tf.Tensor  # in tokens, at most
    kind: tf.Tensor  # an index into `Pipeline.kinds`

    def take(self, indices: tf.Tensor) -> "Rows":
        return Rows(*(tf.gather(field, indices) for field in self))

    def slots(self, width: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Which sentence each of a row's S outputs is for, and whether it is for any. [B, S]."""
        mask = tf.sequence_mask(self.sentences, width)
        return tf.where(mask, self.first[:, None] + tf.range(width), 0), mask


class Pipeline(abc.ABC):
    """A family's way of turning sentences into rows."""

    kinds: tuple[str, ...] = ("abstract",)
    # An export runs at most this many tokens at once, or one row, which bounds its memory.
    chunk_tokens: int

    def __init__(self, tokenizer: Callable[[tf.Tensor], tf.RaggedTensor], style: TextStyle) -> None:
        self.tokenizer = tokenizer
        self.style = style

    def tokenize(self, abstracts: tf.RaggedTensor) -> Tokens:
        """String [A, (S)] -> tokens."""
        sentences = self.style.apply(abstracts.values)
        ids = self.tokenizer(sentences)
        return Tokens(
            ids=tf.concat([ids.values, [0]], 0),
            sentence_starts=tf.cast(ids.row_splits, tf.int32),
            abstract_starts=tf.cast(abstracts.row_splits, tf.int32),
            words=self.count_words(sentences),
        )

    def count_words(self, sentences: tf.Tensor) -> tf.Tensor:
        return tf.zeros_like(sentences, tf.int32)

    @abc.abstractmethod
    def plan(self, tokens: Tokens) -> Rows:
        """The rows that label every sentence. An abstract with no sentence has none."""

    @abc.abstractmethod
    def build(self, tokens: Tokens, rows: Rows, length: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Token ids and sentence ids, [B, T]. Sentence ids count from 1; 0 is no sentence."""

    def inputs(
        self, tokens: Tokens, rows: Rows, length: tf.Tensor, width: tf.Tensor
    ) -> dict[str, tf.Tensor]:
        """What every model takes, padded to `length` tokens and `width` sentences."""
        token_ids, sentence_ids = self.build(tokens, rows, length)
        return {
            "token_ids": token_ids,
            "sentence_ids": sentence_ids,
            "sentence_mask": tf.sequence_mask(rows.sentences, width, tf.int32),
        }


def sentence_spans(tokens: Tokens, rows: Rows) -> tuple[tf.Tensor, tf.Tensor]:
    """Where each sentence of each row starts in `tokens.ids`, and its length. [B, S]."""
    sentence, mask = rows.slots(tf.maximum(tf.reduce_max(rows.sentences), 1))
    starts = tf.gather(tokens.sentence_starts, sentence)
    return starts, tf.where(mask, tf.gather(tokens.sentence_starts, sentence + 1) - starts, 0)


def pack(
    tokens: Tokens, starts: tf.Tensor, lengths: tf.Tensor, gap: int, length: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Lays spans [B, S] end to end, with `gap` empty positions after each.

    Returns, all [B, T]: the token ids, with 0 where empty; the span, from 1, that each position or
    gap belongs to, with S + 1 after the last; and whether the position holds a token.
    """
    ends = tf.cumsum(lengths + gap, axis=1)
    position = tf.broadcast_to(tf.range(length), [tf.shape(starts)[0], length])
    span = tf.searchsorted(ends, position, side="right")
    within = tf.minimum(span, tf.shape(starts)[1] - 1)
    filled = position < tf.gather(ends - gap, within, batch_dims=1)
    source = position + tf.gather(starts - (ends - gap - lengths), within, batch_dims=1)
    ids = tf.gather(tokens.ids, tf.where(filled, source, tf.size(tokens.ids) - 1))
    return ids, span + 1, filled
