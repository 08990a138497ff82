#!/usr/bin/env bash
# Holds this tree to the Go programs that the last release showed its users: examples/, the
# packages' examples, the README's program, and the fragments in its manual, and in today's.
set -euo pipefail

release=26bca53

module=$(go list -m)
checkout=$PWD
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
git archive "$release" | tar -x -C "$tmp"

# They become one module outside this one, so that they reach only what is public.
cp examples/go.mod examples/go.sum "$tmp/examples"
cd "$tmp"
find . -name example_test.go -not -path './examples/*' | while read -r file; do
  mkdir -p "examples/packages/$(dirname "$file")"
  cp "$file" "examples/packages/$file"
done
cd examples
go mod edit -replace "$module=$checkout"

blocks() { sed -n '/^```go$/,/^```$/p' "$@"; }
mkdir readme
{
  echo "package main; import (\"fmt\"; \"log\"; \"$module/env\"); func main() {"
  blocks ../README.md | grep -v '^```'
  echo "}"
} >readme/main.go

# Their outputs hold figures of the release's value models, so those stand in for today's.
for model in "$tmp"/agents/models/value/*; do
  printf '"%s": "%s"\n' "$checkout${model#"$tmp"}" "$model"
done | paste -sd, | sed 's/.*/{"Replace": {&}}/' >"$tmp/overlay.json"
go test -overlay "$tmp/overlay.json" ./...
go run ./readme | grep -E '^stalled [0-9]+ <nil>$'

# A fragment cannot run, but it must have the right types, given the names that it takes for granted.
# faults prints the compiler's errors in fragments, less those for what is left unused.
faults() {
  mkdir -p fragments
  {
    echo 'package fragments; import ("context"; "fmt"; "log"; "os")'
    for package in agents agents/solver agents/value cmd/patience/cli engine engine/gamefile env eval train; do
      echo "import \"$module/$package\""
    done
    echo 'var (ctx context.Context; game *engine.Game; state engine.State; turn *agents.Turn; actions []int; policy func([]float32, []bool) int)'
    echo 'type myAgent struct { agents.Agent; depth int }'
    sed -e 's/^```go$/func _() error {/; s/^```$/return nil }/; s/^func main() {$/{/; /^\s*\.\.\.$/d'
  } >fragments/fragments.go
  go build -gcflags=-e ./fragments 2>&1 | grep -vE '^#|declared and not used|imported and not used' || true
}
for manual in "$tmp/docs" "$checkout/docs"; do
  found=$(blocks "$manual"/*.md | faults)
  if [[ -n $found ]]; then
    echo "the manual in $manual does not hold:" >&2
    echo "$found" >&2
    exit 1
  fi
done
printf '```go\n_ = eval.Row{}.Gone\n```\n' | faults | grep 'Gone undefined'
