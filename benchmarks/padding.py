"""An epoch of Word-BiGRU on packed rows, and on input padded to 100 words and the longest abstract.

Usage: python -m benchmarks.padding --config=bigru_paper --data=DIR [--config.FIELD=VALUE]...
"""

import time
from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf
from keras import ops
from ml_collections import ConfigDict

from bigru_tf.family import FAMILY
from bigru_tf.input_pipeline import AbstractPipeline
from bigru_tf.model import WordBiGRU
from movetag import console
from movetag.pipeline import Rows, Tokens, sentence_spans
from movetag.training import binaries, engine, splits
from movetag.training.batches import Batches


class PaddedPipeline(AbstractPipeline):
    longest: int

    def inputs(
        self, tokens: Tokens, rows: Rows, length: tf.Tensor, width: tf.Tensor
    ) -> dict[str, tf.Tensor]:
        starts, lengths = (
            tf.pad(x, [[0, 0], [0, self.longest - width]]) for x in sentence_spans(tokens, rows)
        )
        present = tf.sequence_mask(lengths, self._max_words)  # [B, S, W]
        index = tf.where(present, starts[:, :, None] + tf.range(self._max_words), 0)
        return {
            "token_ids": tf.where(present, tf.gather(tokens.ids, index), 0),
            "sentence_mask": tf.sequence_mask(rows.sentences, self.longest, tf.int32),
        }


class PaddedWordBiGRU(WordBiGRU):
    """The same layers, as they are usually run."""

    def call(self, inputs: dict[str, tf.Tensor], training: bool = False) -> tf.Tensor:
        ids, mask = inputs["token_ids"], inputs["sentence_mask"]
        words = self.convolution(self.embedding(ops.reshape(ids, (-1, ids.shape[2]))))
        sentences = ops.reshape(ops.max(words, 1), (-1, mask.shape[1], words.shape[2]))
        context = self.bigru(self.sentence_dropout(sentences, training=training), mask=mask > 0)
        position = ops.cast(ops.cumsum(mask, 1), "float32")[:, :, None]
        features = ops.concatenate([self.context_dropout(context, training=training), position], -1)
        return self.classifier(features)[:, : ops.max(ops.sum(mask, 1))]


def epoch_seconds(
    trainer: engine.Engine,
    config: ConfigDict,
    model: keras.Model,
    batches: Batches,
    weights: Sequence[float],
) -> float:
    plan = batches.shuffled(np.array(weights), config.seed, 0)
    trainer.attach(model, config, len(plan))
    trainer.train(batches, plan[:1], 0, lambda *_: None)  # traces the step
    start = time.perf_counter()
    trainer.train(batches, plan, 0, lambda *_: None)
    return time.perf_counter() - start


def main(argv: Sequence[str]) -> int:
    config, data, _, hardware = binaries.parse_training_flags(
        "bigru_tf", [*argv, "--workdir=unused"], __doc__
    )
    trainer, examples = engine.create(hardware), splits.load(config, data)
    sentences = [sentence for example in examples.train for sentence in example.sentences]
    with trainer.scope():
        blueprint, packed_model = FAMILY.start(config, examples.labels, sentences)
        padded_model = PaddedWordBiGRU.from_config(packed_model.get_config())
        padded_model.build(None)
    packed = FAMILY.pipeline(config, blueprint)
    padded = PaddedPipeline(packed.tokenizer, packed.style, config.max_words, config.kernel_size)
    padded.longest = max(len(example.sentences) for example in examples.train)
    fast, slow = (
        epoch_seconds(
            trainer,
            config,
            model,
            Batches(pipeline, examples.train, config.batch_size),
            examples.weights,
        )
        for model, pipeline in ((packed_model, packed), (padded_model, padded))
    )
    print(f"packed: {fast:.1f} s")
    print(f"padded to {padded.longest} sentences of {config.max_words} words: {slow:.1f} s")
    print(f"ratio: {slow / fast:.1f}")
    return 0


if __name__ == "__main__":
    console.run(main)
