#!/usr/bin/env bash
# Installs movetag into a new environment outside the checkout, from a wheel or from the checkout's
# git URL, and uses it there. Versions come from the ranges in pyproject.toml, not from the pins.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

case "${1:-}" in
  wheel)
    "$checkout/.venv/bin/python" -m build --outdir dist "$checkout" >/dev/null
    source=$(echo dist/*.whl) ;;
  git) source="git+file://$checkout" ;;
  *) echo "usage: $0 wheel|git" >&2; exit 2 ;;
esac
(cd "$checkout" && .venv/bin/python -c "
import pathlib
from tests import tiny
tiny.write_corpus(pathlib.Path('$scratch/corpus'))
tiny.write_backbone('$scratch/backbone')")

"$checkout/.venv/bin/python" -m venv env
env/bin/pip install --quiet --no-compile "$source"
unset PYTHONPATH PYTHONDONTWRITEBYTECODE

echo "Falls are common. We randomised 200 adults to exercise or rest. Falls halved." >abstract.txt
env/bin/movetag predict abstract.txt --output=moves.html
grep -q "Falls halved" moves.html
env/bin/python -m bigru_tf.train --config=bigru_paper --data=corpus --workdir=bigru --config.epochs=1
env/bin/python -m msm_tf.train --config=msm_small --data=corpus --workdir=msm \
  --config.backbone=backbone --config.max_length=128
env/bin/movetag predict abstract.txt --model=msm/export | grep "Falls halved"
echo "The install from $1 works."
