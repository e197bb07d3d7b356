"""Makes raw text look like the training corpus, where that corpus was pre-processed.

The official PubMed RCT files are tokenised in the Penn Treebank manner, have lost every character
outside ASCII, and in one version write each number as `@`. A model trained on them would otherwise
meet raw text that it has never seen the like of.
"""

import dataclasses
import re
from collections.abc import Sequence

import tensorflow as tf

_TREEBANK_ESCAPES = (
    ("-LRB-", "("),
    ("-RRB-", ")"),
    ("-LSB-", "["),
    ("-RSB-", "]"),
    ("-LCB-", "{"),
    ("-RCB-", "}"),
    ("``|''|[“”]", '"'),
    ("[`‘’]", "'"),
    (r" n't\b", "n't"),
    (r"\b([Cc]an) not\b", r"\1not"),
)


@dataclasses.dataclass(frozen=True)
class TextStyle:
    pretokenised: bool = False
    ascii_only: bool = False
    numbers_as_at: bool = False

    @classmethod
    def of(cls, sentences: Sequence[str]) -> "TextStyle":
        """The style in which a corpus is written."""
        pretokenised = 2 * sum(s.endswith(" .") for s in sentences) > len(sentences)
        with_at = sum("@" in s for s in sentences)
        with_digit = sum(re.search("[0-9]", s) is not None for s in sentences)
        return cls(
            pretokenised=pretokenised,
            ascii_only=pretokenised and all(s.isascii() for s in sentences),
            numbers_as_at=with_at > 10 * with_digit,
        )

    def apply(self, sentences: tf.Tensor) -> tf.Tensor:
        """Maps a raw sentence and its corpus form to strings that differ only in spacing."""
        if self.pretokenised:
            for pattern, plain in _TREEBANK_ESCAPES:
                sentences = tf.strings.regex_replace(sentences, pattern, plain)
        if self.ascii_only:
            sentences = tf.strings.regex_replace(sentences, r"\p{Z}", " ")
            sentences = tf.strings.regex_replace(sentences, r"[^\x00-\x7f]", "")
        if self.numbers_as_at:
            sentences = tf.strings.regex_replace(sentences, r"[0-9]*\.?[0-9]+", "@")
        return sentences
