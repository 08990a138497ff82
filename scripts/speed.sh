#!/usr/bin/env bash
# Times benchmarks of this checkout beside those of an earlier commit, on one core, as in
# "scripts/speed.sh 4b90c0c thieves-of-egypt step-dense vector". The two take turns, and the
# median of the turns' ratios is printed, so that a drift in the machine's speed cancels out.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# < 3)); then
  echo "usage: $0 COMMIT GAME BENCHMARK..." >&2
  exit 2
fi
commit=$1 game=$2
shift 2
turns=${TURNS:-21} seconds=${SAMPLE_SECONDS:-0.5}

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
mkdir "$tmp/source"
git archive "$commit" | tar -x -C "$tmp/source"
go -C "$tmp/source" build -o "$tmp/then" ./cmd/patience
go build -o "$tmp/now" ./cmd/patience

rate() { "$tmp/$1" bench "$2" --game "$game" --seconds "$seconds" --workers 1 --format csv 2>"$tmp/log" | tail -n 1 | cut -d, -f4 || { cat "$tmp/log" >&2 && false; }; }
median() { cut -d' ' -f"$1" "$tmp/turns" | sort -g | sed -n "$(((turns + 1) / 2))p"; }

printf '| benchmark | game | %s | now | ratio |\n|---|---|--:|--:|--:|\n' "$commit"
for benchmark in "$@"; do
  for ((turn = 0; turn < turns; turn++)); do
    before=$(rate then "$benchmark")
    after=$(rate now "$benchmark")
    awk -v a="$before" -v b="$after" 'BEGIN { printf "%.0f %.0f %.2f\n", a, b, b / a }'
  done >"$tmp/turns"
  echo "| \`$benchmark\` | \`$game\` | $(median 1) | $(median 2) | $(median 3) |"
done
