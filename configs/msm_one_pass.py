"""BERT reads the abstract once, and each sentence is classified from its own tokens.

Not run at full size on this backbone. docs/results.md has a run on a smaller one.

python -m msm_tf.train --config=msm_one_pass --workdir=runs/msm_one_pass \\
    --data=pubmed_rct/20k
"""

from ml_collections import ConfigDict

from msm_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.rows = "one_pass"
    config.backbone = "hf://sentence-transformers/all-MiniLM-L6-v2"
    config.batch_size = 16
    config.learning_rate = 1e-4
    config.epochs = 4
    config.max_steps = 0
    return config
