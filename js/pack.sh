#!/usr/bin/env bash
# Usage: js/pack.sh FOLDER [NOTICE...]. Packs js/dist with its manual and licences into FOLDER.
set -euo pipefail
cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT
cp -r js/dist LICENSE-APACHE LICENSE-MIT "${@:2}" "$stage"
cp docs/javascript.md "$stage/README.md"
cp js/package.json "$stage"
(cd "$stage" && npm pkg delete devDependencies && npm pack --silent --pack-destination "$1")
