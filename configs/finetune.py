"""Trains on from the bundled model, for a small corpus with any labels.

82.8 weighted F1 on the nicta test split, in 3 minutes on 2 cores of an AMD EPYC:

python -m bigru_tf.train --config=finetune --workdir=runs/finetune \\
    --data=../shared/corpora/nicta
"""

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
