#!/usr/bin/env bash
# Holds the public Go API to that of each release, and shows that the check can fail.
set -euo pipefail

releases=(4b90c0c)

module=$(go list -m)
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
go -C tools build -o "$tmp/apidiff" golang.org/x/exp/cmd/apidiff
"$tmp/apidiff" -m -w "$tmp/now.api" "$module"

# breaks OLD NEW prints the changes that would break a program. apidiff exits with 0 either way.
breaks() { "$tmp/apidiff" -m -incompatible "$tmp/$1.api" "$tmp/$2.api" 2> >(grep -v '^Ignoring internal package' >&2); }

for release in "${releases[@]}"; do
  mkdir "$tmp/$release"
  git archive "$release" | tar -x -C "$tmp/$release"
  (cd "$tmp/$release" && "$tmp/apidiff" -m -w "$tmp/$release.api" "$module")
  found=$(breaks "$release" now)
  if [[ -n $found ]]; then
    echo "these changes break programs written against $release:" >&2
    echo "$found" >&2
    exit 1
  fi
done

# Going back to the first release would take names away.
breaks now "${releases[0]}" >"$tmp/backwards"
grep 'agents.Register: removed' "$tmp/backwards"
