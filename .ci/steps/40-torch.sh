#!/usr/bin/env bash
# Installs libtorch, checks the files tagged torch, holds the two back ends to each
# other, and has the default binary play a model that libtorch trained.
set -euo pipefail

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
packages=(./train/internal/ppo/torch ./train/internal/ppo)

scripts/torch.sh go test -tags torch -count=1 -v -run 'BackEndsAgree|EndsThePass' "${packages[@]}" | tee "$tmp/log"
grep -q -- '--- PASS: TestBackEndsAgreeOnLossAndGradients/cpu' "$tmp/log"
scripts/torch.sh "${GOLANGCI_LINT:-golangci-lint}" run --allow-serial-runners --build-tags torch "${packages[@]}"

game=(--game thirty-nine-steps --deals winnable:easy)
echo 'validation.episodes = 0' >"$tmp/short.toml"
scripts/torch.sh go run -tags torch ./cmd/patience train "$tmp/short.toml" "${game[@]}" --algo ppo --backend torch \
  --steps 150000 --episodes 0 --out "$tmp/run"

# Random play wins about a third of these deals.
go run ./cmd/patience eval "${game[@]}" --agent "$tmp/run" --split validation --episodes 200 --format json | tee "$tmp/result"
wins=$(grep -oE '"wins": ?[0-9]+' "$tmp/result" | grep -oE '[0-9]+')
if ((wins < 160)); then
  echo "the model that libtorch trained won only $wins of 200 deals" >&2
  exit 1
fi

# The example of a gotch network. A few seconds train nothing, but take every path.
(cd examples && ../scripts/torch.sh "${GOLANGCI_LINT:-golangci-lint}" run --allow-serial-runners --build-tags torch ./gotch)
scripts/torch.sh go -C examples run -tags torch ./gotch -time 3s -episodes 10 -split validation | grep -F 'planner (own network)'
