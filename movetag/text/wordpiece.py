"""BERT's tokeniser, in ops that TF Serving has.

The stock tokenisers of keras-hub and tensorflow-text differ from the one BERT was trained with on
accents, no-break spaces, µ, ß and ligatures, so the steps before WordPiece are spelled out here.
"""

from collections.abc import Sequence

import tensorflow as tf
import tensorflow_text

_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\p{Cf}\p{Co}\x{fffd}]"
_IDEOGRAPHS = (
    r"\x{3400}-\x{4dbf}\x{4e00}-\x{9fff}\x{f900}-\x{faff}\x{20000}-\x{2a6df}"
    r"\x{2a700}-\x{2b81f}\x{2b920}-\x{2ceaf}\x{2f800}-\x{2fa1f}"
)
_STANDS_ALONE = rf"[[:punct:]\p{{P}}{_IDEOGRAPHS}]"
_OTHER_SPACE = r"[\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}]"


def split_on_spaces(sentences: tf.Tensor) -> tf.RaggedTensor:
    """String [N] -> [N, (W)], at white space of any script."""
    return tf.strings.split(tf.strings.regex_replace(sentences, _OTHER_SPACE, " "))


def basic_tokens(sentences: tf.Tensor, lowercase: bool) -> tf.RaggedTensor:
    """String [N] -> [N, (W)]: words, and each punctuation mark by itself."""
    sentences = tf.strings.regex_replace(sentences, _CONTROL, "")
    if lowercase:
        sentences = tensorflow_text.normalize_utf8(sentences, "NFD")
        sentences = tf.strings.regex_replace(sentences, r"\p{Mn}", "")
        sentences = tf.strings.regex_replace(sentences, "Σ", "σ")  # never the word-final ς
        sentences = tf.strings.lower(sentences, encoding="utf-8")
    return split_on_spaces(tf.strings.regex_replace(sentences, _STANDS_ALONE, r" \0 "))


class WordPieceTokenizer(tf.Module):
    def __init__(self, vocabulary: Sequence[str], lowercase: bool) -> None:
        super().__init__()
        self._lowercase = lowercase
        self._pieces = tensorflow_text.FastWordpieceTokenizer(
            vocab=list(vocabulary), token_out_type=tf.int32, no_pretokenization=True
        )

    def __call__(self, sentences: tf.Tensor) -> tf.RaggedTensor:
        """String [N] -> int32 [N, (T)]."""
        words = basic_tokens(sentences, self._lowercase)
        pieces = self._pieces.tokenize(words.values)
        splits = tf.gather(pieces.row_splits, words.row_splits)
        return tf.RaggedTensor.from_row_splits(pieces.values, splits, validate=False)
