#!/usr/bin/env bash
# Builds the Python package, installs it from a wheel and from a git URL, and checks it.
set -euo pipefail

# Ray gives a node's agent only seconds to start, which is too few to compile its modules.
unset PYTHONDONTWRITEBYTECODE

tools=$(python/conda.sh)/bin
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

"$tools/ruff" check --no-cache .
"$tools/ruff" format --no-cache --check python
# 65-frameworks checks the types of what is excluded here.
"$tools/mypy" --cache-dir "$tmp/mypy" --exclude '/(pytorch/|sb3\.py|(maskable_)?ppo\.py|value\.py|doors\.py)' \
  python/patience_gym python/build_hook.py python/examples

# Each install goes into an environment of its own, which takes its dependencies from conda's.
offline=(--quiet --no-index --no-build-isolation)
for source in wheel git; do
  "$tools/python" -m venv --system-site-packages --without-pip "$tmp/$source"
done
"$tools/python" -m pip wheel "${offline[@]}" --no-deps --wheel-dir "$tmp" .
"$tmp/git/bin/python" -m pip install "${offline[@]}" "git+file://$PWD@$(git rev-parse HEAD)"

# With nothing on the path, Go cannot be what makes these work.
PATH='' "$tmp/wheel/bin/python" -m pip install "${offline[@]}" "$tmp"/*.whl
for source in wheel git; do
  PATH='' "$tmp/$source/bin/patience" games >/dev/null
  PATH='' "$tmp/$source/bin/python" -c \
    'import gymnasium; gymnasium.make("patience_gym:Patience/ThievesOfEgypt-v0").reset()'
done

"$tmp/wheel/bin/python" -m pytest --quiet --tb=short -p no:cacheprovider --basetemp "$tmp/tests"
