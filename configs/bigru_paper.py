"""Word-BiGRU as published, which is the family's default.

91.3 weighted F1 on the rct test split, in 5 minutes on 2 cores of an AMD EPYC:

python -m bigru_tf.train --config=bigru_paper --workdir=runs/bigru_paper \\
    --data=../shared/corpora/rct --config.glove=../shared/glove/glove.6B.50d.subset.txt.gz
"""

from ml_collections import ConfigDict

from bigru_tf.config import default_config


def get_config() -> ConfigDict:
    return default_config()
