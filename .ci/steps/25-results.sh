#!/usr/bin/env bash
# Plays the first deals of the published rows again. If an agent, a model or a deal has
# changed, so have the moves, and results/ must be made again by scripts/results.sh.
set -euo pipefail

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
go build -o "$tmp/patience" ./cmd/patience

# The other rows are of earlier versions of their agents, as results/README.md says.
current='"agent":"(random|greedy)"'
"$tmp/patience" eval results --episodes 2 --record "$tmp/sample.jsonl" >/dev/null
grep -E "$current" results/sample.jsonl >"$tmp/published.jsonl"
grep -E "$current" "$tmp/sample.jsonl" | cmp - "$tmp/published.jsonl"
"$tmp/patience" replay --check results/sample.jsonl
