#!/usr/bin/env bash
# Makes results/ with the shipped agents: all of it, or the parts that are named, as in
# "scripts/results.sh table budget". It records times, so run it on a quiet machine. The runs
# are kept in runs/results: run it again to resume them, and delete that folder to start afresh.
set -euo pipefail
cd "$(dirname "$0")/.."

runs=runs/results
mkdir -p $runs
go build -o $runs/patience ./cmd/patience
patience() { $runs/patience "$@"; }

# publish FILE ARGS... replaces results/FILE with the output of patience ARGS.
publish() {
  local file=$1
  shift
  patience "$@" >"$runs/$file"
  mv "$runs/$file" "results/$file"
}

# This part trains each learner from step 0 with three seeds, for the report.
make_curves() {
  local learner seed run
  for seed in 0 1 2; do
    for learner in td=fast-td:6000000 search=fast-search:3000000 ppo=ppo-thieves-of-egypt:2000000; do
      run=${learner%=*}/seed-$seed learner=${learner#*=}
      patience train "${learner%:*}" --steps "${learner#*:}" --seed $seed --episodes 0 --resume --out "$runs/one-machine/$run" \
        --set validation.episodes=1000 --set validation.count=4 --set validation.early=8
      mkdir -p "results/one-machine/$run"
      cp "$runs/one-machine/$run"/{config.toml,run.json,metrics.csv} "results/one-machine/$run"
    done
  done
}

# The report's other learning curves are those that scripts/models.sh left in results/training.
make_table() {
  publish table.md eval results --out $runs/table --resume --format markdown
  publish table.csv eval $runs/table --format csv
  publish table.json eval $runs/table --format json
  patience eval results --episodes 2 --record results/sample.jsonl >/dev/null
  rm -rf results/report-plots
  patience report $runs/table results/training --apart results/one-machine --title "Patience: results" --out results/report.html
  # The page holds every plot. Only those of the win rates are also kept as files.
  find results/report-plots -type f \( -name 'learning-*' -o ! -name '*-win-rate.svg' \) -delete
}

make_budget() { publish budget.md eval budget --out $runs/budget --resume --format markdown; }

# PATIENCE_PYSOLFC names a folder that has PySolFC's outcomes as demo.csv.
make_pysolfc() {
  cp -f "${PATIENCE_PYSOLFC:?must name the folder of demo.csv}/demo.csv" $runs/demo.csv # the output names the file
  patience eval pysolfc --out $runs/pysolfc --resume >/dev/null
  publish pysolfc.md compare $runs/pysolfc $runs/demo.csv --list 0 --format markdown
}

# This part trains four models, and needs what scripts/torch.sh does.
make_ppo() {
  local train=(train ppo-thieves-of-egypt --steps 3000000 --episodes 0 --resume --out) seed
  for seed in 0 1 2; do
    patience "${train[@]}" $runs/train/ppo-seed-$seed --seed $seed
  done
  scripts/torch.sh go build -tags torch -o $runs/patience-torch ./cmd/patience
  $runs/patience-torch "${train[@]}" $runs/train/ppo-torch --backend torch
  publish ppo.md eval --agent=$runs/train/ppo-{seed-0,seed-1,seed-2,torch} --episodes 2000 --format markdown
}

# This part trains twelve models.
make_ablation() {
  local cells=({dense,cards}-{useful,legal}) agents=(--agent=random:mask={useful,legal}) methods=() seed cell
  for cell in "${cells[@]}"; do
    methods+=("--method=$cell=*/$cell-*")
    for seed in 0 1 2; do
      patience train "ablation-$cell" --seed $seed --episodes 0 --resume --out "$runs/ablation/$cell-$seed"
    done
  done
  for cell in $runs/ablation/*; do
    agents+=("--agent=$cell")
  done
  publish ablation.md eval --game thieves-of-egypt "${agents[@]}" --episodes 5000 --out $runs/ablation-test --resume --format markdown
  publish ablation-cells.md compare $runs/ablation-test "${methods[@]}" --format markdown
}

make_learning() {
  scripts/learning.sh $runs/patience $runs/learning >$runs/learning.md
  mv $runs/learning.md results/learning.md
}

if (($# == 0)); then
  set -- curves table budget ${PATIENCE_PYSOLFC:+pysolfc} learning ppo ablation
fi
for part in "$@"; do
  if ! declare -F "make_$part" >/dev/null; then
    echo "$0: no part is named $part: choose from curves, table, budget, pysolfc, learning, ppo and ablation" >&2
    exit 2
  fi
done
for part in "$@"; do
  "make_$part"
done
