"""Trains Word-BiGRU, exports it and scores the export. The same command resumes a run.

Usage: python -m bigru_tf.train --config=bigru_paper --data=DIR|NAME --workdir=DIR
           [--config.FIELD=VALUE]...
"""

from movetag.training import binaries

if __name__ == "__main__":
    binaries.train_main("bigru_tf", __doc__)
