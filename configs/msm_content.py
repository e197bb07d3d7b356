from ml_collections import ConfigDict

from msm_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.rows = "content"
    return config
