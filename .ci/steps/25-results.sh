#!/usr/bin/env bash
# Plays the first deals of the published rows again. If an agent, a model or a deal has
# changed, so have the moves, and results/ must be made again by scripts/results.sh.
set -euo pipefail

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
go build -o "$tmp/patience" ./cmd/patience

"$tmp/patience" eval results --episodes 2 --record "$tmp/sample.jsonl" >/dev/null
cmp "$tmp/sample.jsonl" results/sample.jsonl
"$tmp/patience" replay --check results/sample.jsonl
