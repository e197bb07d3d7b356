"""The paper's Exp2: BERT on the abstract with the sentence masked.

Not run at full size: BERT-base needs a GPU or TPU.

python -m msm_tf.train --config=msm_context --workdir=runs/msm_context \\
    --data=pubmed_rct/20k
"""

from ml_collections import ConfigDict

from msm_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.rows = "context"
    return config
