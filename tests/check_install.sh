#!/usr/bin/env bash
# Installs the last commit into a new environment outside the checkout, from a wheel or from its
# git URL, and uses it there. Versions come from the ranges in pyproject.toml, not from the pins.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${PYTHON:-python3}" -m venv env
case "${1:-}" in
  wheel)
    git clone --quiet "$checkout" clone
    env/bin/pip wheel --quiet --no-deps --wheel-dir dist ./clone
    source=$(echo dist/*.whl) ;;
  git) source="git+file://$checkout" ;;
  *) echo "usage: $0 wheel|git" >&2; exit 2 ;;
esac
env/bin/pip install --quiet --no-compile "$source"
unset PYTHONPATH PYTHONDONTWRITEBYTECODE

cp "$checkout/tests/tiny.py" .
env/bin/python -c "
import pathlib, tiny
tiny.write_corpus(pathlib.Path('corpus'))
tiny.write_backbone('backbone')"

echo "Falls are common. We randomised 200 adults to exercise or rest. Falls halved." >abstract.txt
env/bin/movetag predict abstract.txt --output=moves.html
grep -q "Falls halved" moves.html
env/bin/python -m bigru_tf.train --config=bigru_paper --data=corpus --workdir=bigru --config.epochs=1
env/bin/python -m msm_tf.train --config=msm_small --data=corpus --workdir=msm \
  --config.backbone=backbone --config.max_length=128
env/bin/movetag predict abstract.txt --model=msm/export | grep "Falls halved"
echo "The install from $1 works."
