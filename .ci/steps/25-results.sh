#!/usr/bin/env bash
# Plays the first deals of the published rows again. If an agent, a model or a deal has
# changed, so have the moves, and results/ must be made again by scripts/results.sh.
set -euo pipefail

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
go build -o "$tmp/patience" ./cmd/patience

# The other rows are of earlier agents, or not yet published, as results/README.md says.
current() {
  grep -E '"agent":"(random|greedy|ppo)"' "$1" | grep -vE '"id":"screened/|"game":"thirty-nine-steps",.*"agent":"ppo"'
}
"$tmp/patience" eval results --episodes 2 --record "$tmp/sample.jsonl" >/dev/null
current results/sample.jsonl >"$tmp/published.jsonl"
current "$tmp/sample.jsonl" | cmp - "$tmp/published.jsonl"
"$tmp/patience" replay --check results/sample.jsonl
