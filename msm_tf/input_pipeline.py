"""BERT's rows: the paper's two for each sentence, or one for a whole abstract."""

from collections.abc import Sequence

import tensorflow as tf

from movetag.pipeline import Pipeline, Rows, Tokens, pack, sentence_spans
from movetag.text.style import TextStyle
from movetag.text.wordpiece import WordPieceTokenizer, basic_tokens, split_on_spaces

_MASK_WORD = "aaa"
_MIN_TOKENS_PER_SENTENCE = 16


class _BertPipeline(Pipeline):
    chunk_tokens = 2_048

    def __init__(
        self, vocabulary: Sequence[str], lowercase: bool, style: TextStyle, max_length: int
    ) -> None:
        super().__init__(WordPieceTokenizer(vocabulary, lowercase), style)
        self._start_id, self._separator_id = vocabulary.index("[CLS]"), vocabulary.index("[SEP]")
        self._max_length = max_length

    def _with_start(self, ids: tf.Tensor, sentence_ids: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        before = [[0, 0], [1, 0]]
        return tf.pad(ids, before, constant_values=self._start_id), tf.pad(sentence_ids, before)


class MaskedSentencePipeline(_BertPipeline):
    """A content row is the sentence alone; a context row, its abstract with `aaa`s in its place."""

    def __init__(
        self,
        vocabulary: Sequence[str],
        lowercase: bool,
        style: TextStyle,
        max_length: int,
        kinds: tuple[str, ...],
        mask_words: int,
        keep_mask: bool,
    ) -> None:
        super().__init__(vocabulary, lowercase, style, max_length)
        self.kinds = kinds
        self._is_context = [kind == "context" for kind in kinds]
        self._mask_words = mask_words
        self._keep_mask = keep_mask
        # One piece in BERT's uncased vocabulary, but several in some others.
        self._mask_ids = self.tokenizer(tf.constant([_MASK_WORD])).values.numpy().tolist()

    def count_words(self, sentences: tf.Tensor) -> tf.Tensor:
        # In a pre-tokenised corpus punctuation counts as words, so it must in raw text too.
        words = (
            basic_tokens(sentences, lowercase=False)
            if self.style.pretokenised
            else split_on_spaces(sentences)
        )
        return tf.cast(words.row_lengths(), tf.int32)

    def plan(self, tokens: Tokens) -> Rows:
        row = tf.range(tf.size(tokens.words) * len(self.kinds))
        sentence, kind = row // len(self.kinds), row % len(self.kinds)
        abstract = tf.searchsorted(tokens.abstract_starts, sentence, side="right") - 1
        rows = Rows(abstract, sentence, tf.ones_like(row), tf.zeros_like(row), kind)
        _, before, mask, _, after = self._parts(tokens, rows)
        return rows._replace(length=tf.minimum(before + mask + after + 2, self._max_length))

    def build(self, tokens: Tokens, rows: Rows, length: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        start, before, mask, resume, after = (x[:, None] for x in self._parts(tokens, rows))
        kept = tf.minimum(before + mask + after, self._max_length - 2)
        skipped = tf.zeros_like(kept)
        if self._keep_mask:
            centred = tf.clip_by_value(before - (kept - mask) // 2, 0, before + mask + after - kept)
            skipped = tf.where(mask > 0, centred, 0)
        position = tf.range(length - 1)[None]  # [1, T - 1]
        index = position + skipped  # into the untruncated row
        source = tf.where(index < before, start + index, resume + index - before - mask)
        ids = tf.gather(tokens.ids, tf.clip_by_value(source, 0, tf.size(tokens.ids) - 1))
        mask_ids = tf.gather(self._mask_ids, (index - before) % len(self._mask_ids))
        ids = tf.where((index >= before) & (index < before + mask), mask_ids, ids)
        ids = tf.where(position == kept, self._separator_id, ids)
        present = (position <= kept) & (rows.sentences[:, None] > 0)
        return self._with_start(tf.where(present, ids, 0), tf.cast(present, tf.int32))

    def _parts(self, tokens: Tokens, rows: Rows) -> tuple[tf.Tensor, ...]:
        """A row is text, a mask and more text: (start, length), length, (start, length). [B]."""
        starts = tokens.sentence_starts
        own_start, own_end = tf.gather(starts, rows.first), tf.gather(starts, rows.first + 1)
        start = tf.gather(starts, tf.gather(tokens.abstract_starts, rows.abstract))
        end = tf.gather(starts, tf.gather(tokens.abstract_starts, rows.abstract + 1))
        words = self._mask_words or tf.gather(tokens.words, rows.first)
        context = tf.gather(self._is_context, rows.kind)
        return (
            tf.where(context, start, own_start),
            tf.where(context, own_start - start, own_end - own_start),
            tf.where(context, words * len(self._mask_ids), 0),
            own_end,
            tf.where(context, end - own_end, 0),
        )


class OnePassPipeline(_BertPipeline):
    """`[CLS] sentence [SEP] sentence [SEP] …`.

    A row that is too long has its longest sentences shortened. An abstract with so many sentences
    that they would get under 16 tokens each is dealt into several rows of equal size.
    """

    def plan(self, tokens: Tokens) -> Rows:
        counts = tokens.abstract_starts[1:] - tokens.abstract_starts[:-1]
        parts = -(-counts // (self._max_length // _MIN_TOKENS_PER_SENTENCE))  # rounded up
        ends = tf.cumsum(parts)
        row = tf.range(tf.reduce_sum(parts))
        abstract = tf.searchsorted(ends, row, side="right")
        part = row - tf.gather(ends - parts, abstract)
        base, count, parts = (
            tf.gather(x, abstract) for x in (tokens.abstract_starts, counts, parts)
        )
        first, after = base + part * count // parts, base + (part + 1) * count // parts
        size = tf.gather(tokens.sentence_starts, after) - tf.gather(tokens.sentence_starts, first)
        length = tf.minimum(1 + size + after - first, self._max_length)
        return Rows(abstract, first, after - first, length, tf.zeros_like(row))

    def build(self, tokens: Tokens, rows: Rows, length: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        starts, lengths = sentence_spans(tokens, rows)  # [B, S]
        count = rows.sentences[:, None]
        lengths = tf.minimum(lengths, _longest_that_fits(lengths, self._max_length - 1 - count))
        ids, sentence, filled = pack(tokens, starts, lengths, 1, length - 1)
        # A sentence's [SEP] is one of its tokens, so that none is ever without any.
        sentence = tf.where(sentence <= count, sentence, 0)
        return self._with_start(
            tf.where(~filled & (sentence > 0), self._separator_id, ids), sentence
        )


def _longest_that_fits(lengths: tf.Tensor, budget: tf.Tensor) -> tf.Tensor:
    """A cap [B, 1] that cuts as little as it can from `lengths` [B, S] to fit them in `budget`."""
    # For each k: keep the k shortest whole, and share what is left equally among the others.
    left = budget - tf.cumsum(tf.sort(lengths, axis=1), axis=1, exclusive=True)
    return tf.reduce_max(left // tf.range(tf.shape(lengths)[1], 0, -1), axis=1, keepdims=True)
