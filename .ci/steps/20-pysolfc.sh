#!/usr/bin/env bash
# Holds the engine to PySolFC's legal moves, and shows that the check can fail.
# The reference games are not part of the repository: $PATIENCE_PYSOLFC names their folder.
set -euo pipefail

games=${PATIENCE_PYSOLFC:?must name the folder of the reference games, or PATIENCE_SKIP must name 20-pysolfc}/games.jsonl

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
