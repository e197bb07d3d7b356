"""Word-BiGRU and its CNN ablation, over rows that each hold a whole abstract."""

from typing import Any

import keras
from keras import ops

from movetag.pooling import Tensor, sentence_max, sentence_mean


@keras.saving.register_keras_serializable(package="movetag")
class WordBiGRU(keras.Model):
    """Conv1D and pooling over each sentence's words, then a BiGRU over the sentences.

    Sentences must lie at least `kernel_size // 2` empty positions apart. The convolution then sees
    the zeros that it would see beyond the ends of a sentence read alone.

    Args:
        units: GRU units each way. With 0 there is no GRU: the paper's "CNN".
        mean_pooling: Pools by the mean as well as the maximum. Not in the paper.
        skip_connection: The classifier sees the pooled vector beside the GRU's. Not in the paper.
        word_dropout: The share of words whose vectors are zeroed in training. Not in the paper.
    """

    def __init__(
        self,
        vocabulary_size: int,
        num_labels: int,
        embedding_dim: int = 200,
        filters: int = 128,
        kernel_size: int = 5,
        units: int = 50,
        dropout: float = 0.35,
        word_dropout: float = 0.0,
        mean_pooling: bool = False,
        skip_connection: bool = False,
        train_embeddings: bool = True,
        name: str = "word_bigru",
        **kwargs: Any,
    ) -> None:
        super().__init__(name=name, **kwargs)
        self.word_dropout = word_dropout
        self.mean_pooling = mean_pooling
        self.skip_connection = skip_connection
        self.embedding = keras.layers.Embedding(
            vocabulary_size, embedding_dim, trainable=train_embeddings, name="embedding"
        )
        self.word_mask_dropout = keras.layers.Dropout(word_dropout, name="word_dropout")
        self.convolution = keras.layers.Conv1D(
            filters, kernel_size, padding="same", activation="relu", name="convolution"
        )
        self.sentence_dropout = keras.layers.Dropout(dropout, name="sentence_dropout")
        self.bigru = None
        if units:
            # cuDNN's op would be baked into an export, which a CPU server could then not load.
            gru = keras.layers.GRU(units, return_sequences=True, use_cudnn=False, name="gru")
            self.bigru = keras.layers.Bidirectional(gru, name="bigru")
            self.context_dropout = keras.layers.Dropout(dropout, name="context_dropout")
        self.classifier = keras.layers.Dense(num_labels, dtype="float32", name="classifier")

    def build(self, input_shape: Any = None) -> None:
        self.embedding.build((None, None))
        self.convolution.build((None, None, self.embedding.output_dim))
        depth = self.convolution.filters * (2 if self.mean_pooling else 1)
        if self.bigru is not None:
            self.bigru.build((None, None, depth))
            depth = 2 * self.bigru.forward_layer.units + (depth if self.skip_connection else 0)
        self.classifier.build((None, None, depth + 1))

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> Tensor:
        """`token_ids`, `sentence_ids` [B, T] and `sentence_mask` [B, S] -> logits [B, S, K]."""
        present = ops.cast(inputs["sentence_ids"] > 0, self.compute_dtype)[:, :, None]
        present = self.word_mask_dropout(present, training=training)
        words = self.convolution(self.embedding(inputs["token_ids"]) * present)  # [B, T, F]
        sentences = sentence_max(words, inputs)  # [B, S, F]
        if self.mean_pooling:
            sentences = ops.concatenate([sentences, sentence_mean(words, inputs)], -1)
        features = [self.sentence_dropout(sentences, training=training)]
        if self.bigru is not None:
            context = self.bigru(features[0], mask=inputs["sentence_mask"] > 0)  # [B, S, 2U]
            context = self.context_dropout(context, training=training)
            features = [context, *features] if self.skip_connection else [context]
        position = ops.cumsum(inputs["sentence_mask"], axis=1)[:, :, None]  # 1, 2, 3, …
        return self.classifier(
            ops.concatenate([*features, ops.cast(position, self.compute_dtype)], -1)
        )

    def get_config(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "vocabulary_size": self.embedding.input_dim,
            "num_labels": self.classifier.units,
            "embedding_dim": self.embedding.output_dim,
            "filters": self.convolution.filters,
            "kernel_size": self.convolution.kernel_size[0],
            "units": 0 if self.bigru is None else self.bigru.forward_layer.units,
            "dropout": self.sentence_dropout.rate,
            "word_dropout": self.word_dropout,
            "mean_pooling": self.mean_pooling,
            "skip_connection": self.skip_connection,
            "train_embeddings": self.embedding.trainable,
        }
