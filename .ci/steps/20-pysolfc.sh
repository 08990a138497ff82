#!/usr/bin/env bash
# Holds the engine to PySolFC's legal moves, and shows that the check can fail.
# The reference games are not part of the repository, so this step runs only
# where $PATIENCE_PYSOLFC or ../shared/pysolfc has them.
set -euo pipefail

if [[ -z ${PATIENCE_PYSOLFC:-} && ! -d ../shared/pysolfc ]]; then
  echo "no PySolFC reference games here: set PATIENCE_PYSOLFC to their folder"
  exit 0
fi
games=${PATIENCE_PYSOLFC:-../shared/pysolfc}/games.jsonl

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
go build -o "$tmp/patience" ./cmd/patience

"$tmp/patience" replay --check "$games"

# Take the first legal move out of the first game.
sed -E '1s/("legal":\[\[)"[^"]+",?/\1/' "$games" >"$tmp/altered.jsonl"
if "$tmp/patience" replay --check "$tmp/altered.jsonl" 2>"$tmp/error"; then
  echo "replay --check passed a file that lacks a legal move" >&2
  exit 1
fi
grep 'altered.jsonl:1: legal, before move 1: the file lacks' "$tmp/error"
