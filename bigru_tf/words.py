"""Whole-word tokens, for GloVe."""

import collections
from collections.abc import Sequence

import tensorflow as tf

from movetag.text.style import TextStyle
from movetag.text.wordpiece import split_on_spaces

PADDING, UNKNOWN = "[PAD]", "[UNK]"  # ids 0 and 1; no text gives these tokens

# A number, a run of letters, or one character of any other kind. Spacing around punctuation then
# makes no difference, so "(n=12)" and "( n = 12 )" agree.
_TOKEN = r"[0-9]+(?:\.[0-9]+)?|[\p{L}\p{M}]+|[^\s\p{Z}]"


def split_words(sentences: tf.Tensor) -> tf.RaggedTensor:
    """String [N] -> lower-case string [N, (T)]."""
    sentences = tf.strings.lower(sentences, encoding="utf-8")
    return split_on_spaces(tf.strings.regex_replace(sentences, _TOKEN, r" \0 "))


def count_words(sentences: Sequence[str], style: TextStyle) -> collections.Counter[str]:
    counts: collections.Counter[str] = collections.Counter()
    for batch in tf.data.Dataset.from_tensor_slices(tf.constant(sentences)).batch(50_000):
        words, _, times = tf.unique_with_counts(split_words(style.apply(batch)).values)
        counts.update(
            {w.decode(): int(n) for w, n in zip(words.numpy(), times.numpy(), strict=True)}
        )
    return counts


class WordTokenizer(tf.Module):
    def __init__(self, vocabulary: Sequence[str]) -> None:
        super().__init__()
        entries = tf.lookup.KeyValueTensorInitializer(list(vocabulary), tf.range(len(vocabulary)))
        self.table = tf.lookup.StaticHashTable(entries, vocabulary.index(UNKNOWN))

    def __call__(self, sentences: tf.Tensor) -> tf.RaggedTensor:
        """String [N] -> int32 [N, (T)]."""
        words = split_words(sentences)
        return words.with_values(self.table.lookup(words.values))
