from ml_collections import ConfigDict

from msm_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.backbone = "hf://google/bert_uncased_L-2_H-128_A-2"
    config.max_length = 256
    config.max_train_abstracts = 1_500
    config.batch_size = 32
    config.learning_rate = 3e-4
    config.epochs = 1
    config.max_steps = 0
    return config
