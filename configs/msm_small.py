"""The Masked Sentence Model on a BERT of two layers, sized for a laptop.

89.9 weighted F1 on the cleaned rct test split, in 20 minutes on 2 cores of an AMD EPYC:

python -m msm_tf.train --config=msm_small --workdir=runs/msm_small \\
    --data=../shared/corpora/rct
"""

from ml_collections import ConfigDict

from msm_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.backbone = "hf://google/bert_uncased_L-2_H-128_A-2"
    config.max_length = 128
    config.max_train_abstracts = 4_000
    config.batch_size = 32
    config.learning_rate = 5e-4
    config.epochs = 1
    config.max_steps = 0
    config.dropout = 0.0  # One epoch repeats nothing, and on a CPU the masks are slow to draw.
    return config
