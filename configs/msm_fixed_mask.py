"""The Masked Sentence Model with a mask of 30 `aaa`, whatever the sentence's length.

Not run at full size: BERT-base needs a GPU or TPU.

python -m msm_tf.train --config=msm_fixed_mask --workdir=runs/msm_fixed_mask \\
    --data=pubmed_rct/20k
"""

from ml_collections import ConfigDict

from msm_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.mask_words = 30
    return config
