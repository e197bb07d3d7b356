"""The Masked Sentence Model, decoded with the order of labels.

Not run at full size: BERT-base needs a GPU or TPU.

python -m msm_tf.train --config=msm_viterbi --workdir=runs/msm_viterbi \\
    --data=pubmed_rct/20k
"""

from ml_collections import ConfigDict

from msm_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.viterbi = True
    return config
