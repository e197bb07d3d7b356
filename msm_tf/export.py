"""Exports a run's best checkpoint as the next version in WORKDIR/export.

Usage: python -m msm_tf.export --workdir=DIR
"""

from movetag.training import binaries

if __name__ == "__main__":
    binaries.export_main("msm_tf", __doc__)
