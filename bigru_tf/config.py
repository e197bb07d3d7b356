"""The config fields of the Word-BiGRU family. The defaults are the paper's model."""

from ml_collections import ConfigDict

from bigru_tf import glove
from movetag.errors import UsageError
from movetag.training.config import base_config, require_range


def default_config() -> ConfigDict:
    config = base_config("bigru_tf")
    config.glove = ""  # a GloVe file, which also sets the dimension
    config.backbone = ""  # instead of GloVe: a BERT, for its WordPieces and their vectors
    config.embedding_dim = 200
    config.train_embeddings = True
    config.max_words = 100  # of a sentence; the rest are not read
    config.filters = 128
    config.kernel_size = 5
    config.units = 50  # each way; 0 leaves the GRU out
    config.dropout = 0.35
    config.word_dropout = 0.0
    config.mean_pooling = False
    config.skip_connection = False
    return config.lock()


def check(config: ConfigDict) -> None:
    require_range(config, ("embedding_dim", "max_words", "filters", "kernel_size"), 1)
    require_range(config, ("units",), 0)
    require_range(config, ("dropout", "word_dropout"), 0, 0.99)
    if config.glove and config.backbone:
        raise UsageError("glove and backbone both give word vectors. Set one of them to ''.")
    if config.glove:
        glove.locate(config.glove)
