"""Trains a BERT model, exports it and scores the export. The same command resumes a run.

Usage: python -m msm_tf.train --config=msm_paper --data=DIR|NAME --workdir=DIR
           [--config.FIELD=VALUE]...
"""

from movetag.training import binaries

if __name__ == "__main__":
    binaries.train_main("msm_tf", __doc__)
