from ml_collections import ConfigDict

from bigru_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.units = 0
    return config
