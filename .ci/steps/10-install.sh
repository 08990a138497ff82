#!/usr/bin/env bash
# Uses Patience from outside the checkout: as a built binary, installed from a git
# URL, and as a library of another module. Also weighs what such a module downloads.
set -euo pipefail

module=$(go list -m)
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

quickstart() {
  local dir
  dir=$(mktemp -d "$scratch/user.XXXX")
  (cd "$dir" && "$1" train quickstart --steps 1000 --episodes 20 --format csv >table.csv)
  grep '^thieves-of-egypt,shuffled,trained td,20,' "$dir/table.csv"
  grep '^thirty-nine-steps,screened,trained search,20,' "$dir/table.csv"
  test -s "$dir/runs/quickstart-1/thieves-of-egypt/model.safetensors"
}

CGO_ENABLED=0 go build -o "$scratch/built/patience" ./cmd/patience
quickstart "$scratch/built/patience"

# A repository of the files that git would commit, which git finds under the module's URL.
mkdir "$scratch/repo"
git ls-files -z --cached --others --exclude-standard | tar --null --files-from - --ignore-failed-read -c | tar -x -C "$scratch/repo"
git -C "$scratch/repo" init --quiet
git -C "$scratch/repo" add --all
git -C "$scratch/repo" -c user.name=CI -c user.email=ci@example.invalid commit --quiet --message Patience
git -C "$scratch/repo" tag v0.0.1
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$scratch/repo.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
export GIT_ALLOW_PROTOCOL=file GONOPROXY=$module

# A module cache of its own keeps that version out of the user's. It is filled from
# theirs, which go.sum has vouched for.
go mod download
go mod tidy -diff # which also fetches what the dependencies' tests import
GOPROXY=file://$(go env GOMODCACHE)/cache/download
export GOPROXY GOMODCACHE=$scratch/modules GOSUMDB=off

mkdir "$scratch/other"
cp examples/deals/main.go "$scratch/other"
cd "$scratch/other"
GOBIN=$scratch/installed go install "$module/cmd/patience@v0.0.1"
quickstart "$scratch/installed/patience"

go mod init example.com/other
go get "$module@v0.0.1"
go mod tidy
go run . | tee output
grep -q '^low-kings: won' output

# The README's lines of Go, as a program.
mkdir readme
{
  echo "package main; import (\"fmt\"; \"log\"; \"$module/env\"); func main() {"
  sed -n '/^```go$/,/^```$/{/^```/!p}' "$scratch/repo/README.md"
  echo "}"
} >readme/main.go
go run ./readme | grep -E '^stalled [0-9]+ <nil>$'

size=$(wc -c <"$GOMODCACHE/cache/download/$module/@v/v0.0.1.zip")
echo "the module's zip has $size bytes"
if ((size > 8000000)); then
  echo "that is over the limit of 8 MB" >&2
  exit 1
fi
