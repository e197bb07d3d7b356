"""The computation inside an export: from strings to labels."""

from collections.abc import Callable, Sequence

import keras
import tensorflow as tf

from movetag.decoding import Decoder
from movetag.pipeline import Pipeline, Tokens
from movetag.serving import contract
from movetag.text import splitting

Outputs = dict[str, tf.Tensor]
_LONGEST_OVER_SHORTEST = 2  # in a chunk, so that at most half of it is padding


def signatures(
    model: keras.Model, pipeline: Pipeline, decoder: Decoder, labels: Sequence[str]
) -> dict[str, Callable[[tf.Tensor], Outputs]]:
    """Both signatures. They share one traced function, so the file holds the model once."""

    @tf.function(input_signature=[tf.RaggedTensorSpec([None, None], tf.string)], autograph=False)
    def label(abstracts: tf.RaggedTensor) -> Outputs:
        counts = tf.cast(abstracts.row_lengths(), tf.int32)
        scores = _scores(model, pipeline, pipeline.tokenize(abstracts), len(labels))
        probabilities, indices = decoder(abstracts.with_values(scores).to_tensor(), counts)
        present = tf.sequence_mask(counts, tf.shape(indices)[1])  # [B, S]
        names = tf.constant(list(labels))
        return {
            "sentences": abstracts.to_tensor(),
            "labels": tf.where(present, tf.gather(names, indices), ""),
            "probabilities": tf.where(present[:, :, None], probabilities, 0.0),
            "count": counts,
            "label_names": tf.tile(names[None], [tf.size(counts), 1]),
        }

    def endpoint(split: Callable[[tf.Tensor], tf.RaggedTensor]) -> Callable[[tf.Tensor], Outputs]:
        return lambda text: label(_within_limits(split, text))

    return {
        contract.RAW_SIGNATURE: endpoint(splitting.split_sentences),
        contract.SENTENCES_SIGNATURE: endpoint(splitting.split_lines),
    }


def _within_limits(
    split: Callable[[tf.Tensor], tf.RaggedTensor], text: tf.Tensor
) -> tf.RaggedTensor:
    """Splits the rows, in such a way that no row can fail the batch that a server put it in."""
    text = tf.where(tf.strings.length(text) > contract.MAX_BYTES, "", text)
    abstracts = split(tf.strings.unicode_transcode(text, "UTF-8", "UTF-8", errors="replace"))
    counts = abstracts.row_lengths()
    fits = counts <= contract.MAX_SENTENCES
    sentences = tf.boolean_mask(abstracts.values, tf.gather(fits, abstracts.value_rowids()))
    return tf.RaggedTensor.from_row_lengths(sentences, tf.where(fits, counts, 0), validate=False)


def _scores(model: keras.Model, pipeline: Pipeline, tokens: Tokens, labels: int) -> tf.Tensor:
    """The sum of the log-probabilities from each sentence's rows, [N, K].

    Rows run longest first, in chunks of a bounded number of tokens.
    """
    rows = pipeline.plan(tokens)
    rows = rows.take(tf.math.top_k(rows.length, tf.size(rows.length)).indices)
    total = tf.size(rows.length)

    def run_chunk(start: tf.Tensor, scores: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        length = rows.length[start]
        lengths = rows.length[start : start + tf.maximum(pipeline.chunk_tokens // length, 1)]
        end = start + tf.math.count_nonzero(
            lengths * _LONGEST_OVER_SHORTEST >= length, dtype=tf.int32
        )
        chunk = rows.take(tf.range(start, end))
        width = tf.reduce_max(chunk.sentences)
        logits = model(pipeline.inputs(tokens, chunk, length, width), training=False)  # [B, S, K]
        sentence, present = chunk.slots(width)
        updates = tf.where(present[:, :, None], tf.nn.log_softmax(logits), 0.0)
        return end, tf.tensor_scatter_nd_add(scores, sentence[:, :, None], updates)

    _, scores = tf.while_loop(
        lambda start, _: start < total,
        run_chunk,
        (0, tf.zeros([tf.size(tokens.words), labels])),
        parallel_iterations=1,
    )
    return scores
