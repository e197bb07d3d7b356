"""The paper's ablation: Word-BiGRU without the GRU.

86.1 weighted F1 on the rct test split, in 4 minutes on 2 cores of an AMD EPYC:

python -m bigru_tf.train --config=bigru_cnn --workdir=runs/bigru_cnn \\
    --data=../shared/corpora/rct --config.glove=../shared/glove/glove.6B.50d.subset.txt.gz
"""

from ml_collections import ConfigDict

from bigru_tf.config import default_config


def get_config() -> ConfigDict:
    config = default_config()
    config.units = 0
    return config
