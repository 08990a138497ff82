#!/usr/bin/env bash
# Checks the parts of the Python package that need PyTorch or Stable-Baselines3.
set -euo pipefail

tools=$(python/conda.sh torch)/bin
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

"$tools/mypy" --cache-dir "$tmp/mypy" python/patience_gym/{pytorch,sb3.py} python/examples/{ppo,maskable_ppo,value,doors}.py

"$tools/python" -m venv --system-site-packages --without-pip "$tmp/env"
"$tmp/env/bin/python" -m pip install --quiet --no-index --no-build-isolation .
"$tmp/env/bin/python" -m pytest --quiet --tb=short -p no:cacheprovider --basetemp "$tmp/tests" python/tests/frameworks
