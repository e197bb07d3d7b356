"""The paper's Exp1: BERT on each sentence alone.

Not run at full size: BERT-base needs a GPU or TPU.

python -m msm_tf.train --config=msm_content --workdir=runs/msm_content \\
    --data=pubmed_rct/20k
"""

from ml_collections import ConfigDict

from msm_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.rows = "content"
    return config
