from ml_collections import ConfigDict

from bigru_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.init_from = "bundled"
    config.dropout = 0.3
    config.word_dropout = 0.15
    config.batch_size = 8
    config.learning_rate = 2e-3
    config.adam_epsilon = 2e-4
    config.epochs = 20
    config.patience = 5
    config.calibrate = True
    return config
