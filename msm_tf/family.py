"""The BERT models as the shared loop and exporter see them."""

from collections.abc import Sequence

import keras
import keras_hub
from ml_collections import ConfigDict

from movetag import bert
from movetag.errors import UsageError
from movetag.pipeline import Pipeline
from movetag.text.style import TextStyle
from movetag.training.family import Blueprint, Family
from msm_tf.input_pipeline import MaskedSentencePipeline, OnePassPipeline
from msm_tf.model import BertSentenceClassifier

_BACKBONE_SHAPE = (
    "vocabulary_size",
    "num_layers",
    "num_heads",
    "hidden_dim",
    "intermediate_dim",
    "max_sequence_length",
    "num_segments",
)


class BertFamily(Family):
    inherited = ()

    def start(
        self, config: ConfigDict, labels: tuple[str, ...], sentences: Sequence[str]
    ) -> tuple[Blueprint, keras.Model]:
        checkpoint = bert.load(config.backbone)
        shape = {name: getattr(checkpoint.backbone, name) for name in _BACKBONE_SHAPE}
        settings = {"backbone": shape, "lowercase": checkpoint.lowercase}
        blueprint = Blueprint(labels, checkpoint.vocabulary, TextStyle.of(sentences), settings)
        model = self.model(config, blueprint)
        model.backbone.set_weights(checkpoint.backbone.get_weights())
        return blueprint, model

    def model(self, config: ConfigDict, blueprint: Blueprint) -> keras.Model:
        shape = blueprint.settings["backbone"]
        if config.max_length > (positions := shape["max_sequence_length"]):
            raise UsageError(
                f"max_length is {config.max_length}, but the backbone has {positions} positions. "
                f"Set --config.max_length={positions} or less."
            )
        model = BertSentenceClassifier(
            keras_hub.models.BertBackbone(**shape, dropout=config.dropout, name="bert"),
            num_labels=len(blueprint.labels),
            one_pass=config.rows == "one_pass",
            dropout=config.dropout,
        )
        model.build(None)
        return model

    def pipeline(self, config: ConfigDict, blueprint: Blueprint) -> Pipeline:
        text = (blueprint.vocabulary, blueprint.settings["lowercase"], blueprint.style)
        if config.rows == "one_pass":
            return OnePassPipeline(*text, config.max_length)
        return MaskedSentencePipeline(
            *text,
            config.max_length,
            kinds=("content", "context") if config.rows == "both" else (config.rows,),
            mask_words=config.mask_words,
            keep_mask=config.truncation == "window",
        )


FAMILY = BertFamily()
