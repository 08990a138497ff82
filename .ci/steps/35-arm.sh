#!/usr/bin/env bash
# Runs the arm64 build under qemu-user, which comes from Debian if it is missing: the tests of the NEON kernels
# and the networks on them, and then the signature and some games, which must be as on this processor.
set -euo pipefail

if ! command -v qemu-aarch64 >/dev/null; then
  sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends qemu-user
fi
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

GOARCH=arm64 go vet ./internal/nn/kernel
GOARCH=arm64 go test -exec qemu-aarch64 ./internal/nn/...
GOARCH=arm64 go build -o "$tmp/arm64" ./cmd/patience
go build -o "$tmp/native" ./cmd/patience
[[ $(qemu-aarch64 "$tmp/arm64" kernels) == neon ]]

play() {
  "$@" bench --signature --format csv
  "$@" eval --agent value --agent planner:budget=2 --split validation --episodes 5 --record "$tmp/games.jsonl" >/dev/null
  cat "$tmp/games.jsonl"
}
play "$tmp/native" >"$tmp/want"
play qemu-aarch64 "$tmp/arm64" >"$tmp/got"
cmp "$tmp/want" "$tmp/got"
