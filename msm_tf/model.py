"""A BERT that classifies the sentence or sentences of each row."""

from typing import Any

import keras
from keras import ops

from movetag.pooling import Tensor, sentence_mean


@keras.saving.register_keras_serializable(package="movetag")
class BertSentenceClassifier(keras.Model):
    """BERT and a dense layer.

    Args:
        backbone: A keras-hub `BertBackbone`.
        one_pass: If false, a row has one label, read from `[CLS]` as in BERT's own classifier.
            If true, each sentence of the row has one, read from the mean of its tokens.
    """

    def __init__(
        self,
        backbone: keras.Model,
        num_labels: int,
        one_pass: bool = False,
        dropout: float = 0.1,
        name: str = "bert_sentence_classifier",
        **kwargs: Any,
    ) -> None:
        super().__init__(name=name, **kwargs)
        self.one_pass = one_pass
        self.backbone = backbone
        self.backbone.pooled_dense.trainable = not one_pass
        self.output_dropout = keras.layers.Dropout(dropout, name="output_dropout")
        self.classifier = keras.layers.Dense(
            num_labels,
            kernel_initializer=keras.initializers.TruncatedNormal(stddev=0.02),
            dtype="float32",
            name="classifier",
        )

    def build(self, input_shape: Any = None) -> None:
        self.classifier.build((None, None, self.backbone.hidden_dim))

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> Tensor:
        """`token_ids`, `sentence_ids` [B, T] and `sentence_mask` [B, S] -> logits [B, S, K]."""
        # The first position is always [CLS], which belongs to no sentence.
        is_first = ops.cumsum(ops.ones_like(inputs["token_ids"]), axis=1) == 1
        present = ops.logical_or(inputs["sentence_ids"] > 0, is_first)
        outputs = self.backbone(
            {
                "token_ids": inputs["token_ids"],
                "segment_ids": ops.zeros_like(inputs["token_ids"]),
                "padding_mask": ops.cast(present, "int32"),
            },
            training=training,
        )
        if self.one_pass:
            sentences = sentence_mean(outputs["sequence_output"], inputs)  # [B, S, D]
        else:
            sentences = outputs["pooled_output"][:, None]  # [B, 1, D]
        return self.classifier(self.output_dropout(sentences, training=training))

    def get_config(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "backbone": keras.layers.serialize(self.backbone),
            "num_labels": self.classifier.units,
            "one_pass": self.one_pass,
            "dropout": self.output_dropout.rate,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "BertSentenceClassifier":
        return cls(**{**config, "backbone": keras.layers.deserialize(config["backbone"])})
