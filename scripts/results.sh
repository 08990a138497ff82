#!/usr/bin/env bash
# Makes results/ from the configs in configs/train and configs/eval. It records times,
# so run it on a quiet machine. The runs are kept in runs/results: run it again to
# resume them, and delete that folder to start afresh. One run needs what
# scripts/torch.sh does.
#
# With PATIENCE_PYSOLFC naming a folder that has PySolFC's outcomes as demo.csv, it also
# makes the comparison with that player.
set -euo pipefail
cd "$(dirname "$0")/.."

runs=runs/results
mkdir -p $runs results
go build -o $runs/patience ./cmd/patience
scripts/torch.sh go build -tags torch -o $runs/patience-torch ./cmd/patience
patience() { $runs/patience "$@"; }

# publish FILE ARGS... replaces results/FILE with the output of patience ARGS.
publish() {
  local file=$1
  shift
  patience "$@" >"$runs/$file"
  mv "$runs/$file" "results/$file"
}

for config in configs/train/*.toml; do
  name=$(basename "$config" .toml)
  patience train "$name" --episodes 0 --out "$runs/train/$name" --resume
done
for seed in 1 2; do
  patience train ppo-thieves-of-egypt --seed $seed --episodes 0 --out $runs/train/ppo-seed-$seed --resume
done
$runs/patience-torch train ppo-thieves-of-egypt --backend torch --episodes 0 --out $runs/train/ppo-torch --resume
publish ppo.md eval --agent=$runs/train/ppo-{thieves-of-egypt,seed-1,seed-2,torch} --episodes 2000 --format markdown

publish table.md eval results --out $runs/table --resume --format markdown
publish table.csv eval $runs/table --format csv
publish table.json eval $runs/table --format json
patience eval results --episodes 2 --record results/sample.jsonl >/dev/null
patience report $runs/table $runs/train --title "Patience: results" --out results/report.html

publish budget.md eval budget --out $runs/budget --resume --format markdown

if [[ -n ${PATIENCE_PYSOLFC:-} ]]; then
  patience eval pysolfc --out $runs/pysolfc --resume >/dev/null
  cp -f "$PATIENCE_PYSOLFC/demo.csv" $runs/demo.csv # the output names the file
  publish pysolfc.md compare $runs/pysolfc $runs/demo.csv --list 0 --format markdown
fi
