#!/usr/bin/env bash
# Tests the HTML report in headless Chromium and Firefox, which come from Debian if they are missing.
set -euo pipefail

missing=()
[[ -n ${PATIENCE_CHROMIUM:-} ]] || command -v chromium >/dev/null || missing+=(chromium)
[[ -n ${PATIENCE_FIREFOX:-} ]] || command -v firefox >/dev/null || missing+=(firefox-esr)
if ((${#missing[@]} > 0)); then
  sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" fonts-dejavu-core
fi
log=$(mktemp)
trap 'rm -f "$log"' EXIT
PATIENCE_CHROMIUM=${PATIENCE_CHROMIUM:-$(command -v chromium)} go test -count=1 -tags browser -v -run InBrowser ./eval/report | tee "$log"
grep -q -- '--- PASS: .*InBrowser/chromium' "$log"
grep -q -- '--- PASS: .*InBrowser/firefox' "$log"
