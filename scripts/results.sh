#!/usr/bin/env bash
# Makes results/ from the configs in configs/eval. It records times, so run it on a
# quiet machine. The runs are kept in runs/results: run it again to resume them, and
# delete that folder to start afresh.
#
# With PATIENCE_PYSOLFC naming a folder that has PySolFC's outcomes as demo.csv, it also
# makes the comparison with that player.
set -euo pipefail
cd "$(dirname "$0")/.."

runs=runs/results
mkdir -p $runs results
go build -o $runs/patience ./cmd/patience
patience() { $runs/patience "$@"; }

# publish FILE ARGS... replaces results/FILE with the output of patience ARGS.
publish() {
  local file=$1
  shift
  patience "$@" >"$runs/$file"
  mv "$runs/$file" "results/$file"
}

publish table.md eval results --out $runs/table --resume --format markdown
publish table.csv eval $runs/table --format csv
publish table.json eval $runs/table --format json
patience eval results --episodes 2 --record results/sample.jsonl >/dev/null
patience report $runs/table --title "Patience: results" --out results/report.html

publish budget.md eval budget --out $runs/budget --resume --format markdown

if [[ -n ${PATIENCE_PYSOLFC:-} ]]; then
  patience eval pysolfc --out $runs/pysolfc --resume >/dev/null
  publish pysolfc.md compare $runs/pysolfc "$PATIENCE_PYSOLFC/demo.csv" --format markdown
fi
