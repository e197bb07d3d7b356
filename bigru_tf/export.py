"""Exports a run's best checkpoint as the next version in WORKDIR/export.

Usage: python -m bigru_tf.export --workdir=DIR
"""

from movetag.training import binaries

if __name__ == "__main__":
    binaries.export_main("bigru_tf", __doc__)
