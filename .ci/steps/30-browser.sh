#!/usr/bin/env bash
# Tests the HTML report in headless Chromium, which comes from Debian if it is missing.
set -euo pipefail

if [[ -z ${PATIENCE_CHROMIUM:-} ]] && ! command -v chromium >/dev/null; then
  sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends chromium fonts-dejavu-core
fi
log=$(mktemp)
trap 'rm -f "$log"' EXIT
PATIENCE_CHROMIUM=${PATIENCE_CHROMIUM:-$(command -v chromium)} go test -count=1 -tags browser -v -run InBrowser ./eval/report | tee "$log"
grep -q -- '--- PASS: .*InBrowser' "$log"
