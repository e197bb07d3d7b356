"""Word-BiGRU as the shared loop and exporter see it."""

from collections.abc import Sequence

import keras
from ml_collections import ConfigDict

from bigru_tf import embeddings
from bigru_tf.input_pipeline import AbstractPipeline
from bigru_tf.model import WordBiGRU
from bigru_tf.words import WordTokenizer
from movetag.pipeline import Pipeline
from movetag.text.style import TextStyle
from movetag.text.wordpiece import WordPieceTokenizer
from movetag.training.family import Blueprint, Family


class BiGRUFamily(Family):
    inherited = ("filters", "kernel_size", "units", "mean_pooling", "skip_connection", "max_words")

    def start(
        self, config: ConfigDict, labels: tuple[str, ...], sentences: Sequence[str]
    ) -> tuple[Blueprint, keras.Model]:
        style = TextStyle.of(sentences)
        settings: dict[str, object]
        if config.backbone:
            from movetag import bert  # keras-hub takes seconds to import

            checkpoint = bert.load(config.backbone)
            vocabulary = checkpoint.vocabulary
            vectors = embeddings.principal_components(
                checkpoint.backbone.token_embedding.get_weights()[0], config.embedding_dim
            )
            settings = {"tokens": "wordpiece", "lowercase": checkpoint.lowercase}
        else:
            vocabulary, vectors = embeddings.from_words(
                sentences, style, config.glove, config.embedding_dim, config.seed
            )
            settings = {"tokens": "words"}
        settings["embedding_dim"] = vectors.shape[1]
        blueprint = Blueprint(labels, vocabulary, style, settings)
        model = self.model(config, blueprint)
        model.embedding.set_weights([vectors[: len(vocabulary)]])
        return blueprint, model

    def model(self, config: ConfigDict, blueprint: Blueprint) -> keras.Model:
        model = WordBiGRU(
            vocabulary_size=len(blueprint.vocabulary),
            num_labels=len(blueprint.labels),
            embedding_dim=blueprint.settings["embedding_dim"],
            filters=config.filters,
            kernel_size=config.kernel_size,
            units=config.units,
            dropout=config.dropout,
            word_dropout=config.word_dropout,
            mean_pooling=config.mean_pooling,
            skip_connection=config.skip_connection,
            train_embeddings=config.train_embeddings,
        )
        model.build(None)
        return model

    def pipeline(self, config: ConfigDict, blueprint: Blueprint) -> Pipeline:
        tokenizer = (
            WordTokenizer(blueprint.vocabulary)
            if blueprint.settings["tokens"] == "words"
            else WordPieceTokenizer(blueprint.vocabulary, blueprint.settings["lowercase"])
        )
        return AbstractPipeline(tokenizer, blueprint.style, config.max_words, config.kernel_size)


FAMILY = BiGRUFamily()
