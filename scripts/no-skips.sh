#!/usr/bin/env bash
# Usage: scripts/no-skips.sh COMMAND...
# Runs `cargo test`, pytest, Maven or `node --test`, and fails if its summary counts a test that did not run.
# None of them has such an option.
set -euo pipefail

cargo='^test result: .* [1-9][0-9]* ignored;'
pytest='[1-9][0-9]* (skipped|xfailed).* in [0-9.]+s'
maven='Tests run: .* Skipped: [1-9]'
node='^# (skipped|todo) [1-9]'

log=$(mktemp)
trap 'rm -f "$log"' EXIT
"$@" | tee "$log"
if skipped=$(grep -aE "$cargo|$pytest|$maven|$node" "$log"); then
    printf 'error: a skipped test is a failure:\n%s\n' "$skipped" >&2
    exit 1
fi
