#!/usr/bin/env bash
# Makes shipped models again from random weights: all, or those that are named, as in
# "scripts/models.sh value-thirty-nine-steps". Each goes to agents/models, and the record of
# its run to results/training. The runs are kept in runs/models: run it again to resume
# them, and delete that folder to start afresh.
set -euo pipefail
cd "$(dirname "$0")/.."

runs=runs/models
mkdir -p $runs
go build -o $runs/patience ./cmd/patience

if (($# == 0)); then
  set -- configs/train/{value,ppo}-*.toml
fi
for config in "$@"; do
  name=$(basename "$config" .toml)
  $runs/patience train "$name" --episodes 0 --out "$runs/$name" --resume
  mkdir -p "results/training/$name"
  cp "$runs/$name"/{config.toml,run.json,metrics.csv} "results/training/$name"
  cp "$runs/$name/model.safetensors" "agents/models/${name%%-*}/${name#*-}.safetensors"
done
