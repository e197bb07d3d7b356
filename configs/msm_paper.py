"""The Masked Sentence Model as published (Exp3): a content and a context row for each sentence.

Not run at full size: BERT-base needs a GPU or TPU.

python -m msm_tf.train --config=msm_paper --workdir=runs/msm_paper \\
    --data=pubmed_rct/20k
"""

from ml_collections import ConfigDict

from msm_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.rows = "both"
    return config
