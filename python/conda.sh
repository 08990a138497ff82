#!/usr/bin/env bash
# Installs a Python environment from conda-forge and prints its folder.
#
#   python/conda.sh          gymnasium, Ray, and what the checks need
#   python/conda.sh torch    PyTorch and Stable-Baselines3
#
# It goes under $PATIENCE_TOOLS, and is made again only when its list changes.
set -euo pipefail

suffix=${1:+-$1}
list=$(dirname "$0")/environment$suffix.yml
prefix=${PATIENCE_TOOLS:-$HOME/.cache/patience}/python$suffix

if [[ $# -gt 1 || ! -f $list ]]; then
	echo "usage: $0 [torch]" >&2
	exit 2
fi
if ! cmp -s "$list" "$prefix/environment.yml"; then
	if ! command -v micromamba >/dev/null; then
		echo "$0: micromamba is not installed" >&2
		exit 1
	fi
	rm -rf "$prefix"
	micromamba create --yes --quiet --prefix "$prefix" --file "$list" >&2
	cp "$list" "$prefix/environment.yml"
fi
echo "$prefix"
