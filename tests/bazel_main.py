"""Runs pytest for Bazel, whose sandbox has no model hub."""

import sys

import pytest

if __name__ == "__main__":
    sys.exit(pytest.main(["-m", "not hub", "-p", "no:cacheprovider", *sys.argv[1:]]))
