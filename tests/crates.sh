#!/usr/bin/env bash
# Builds each crate from its package, and installs the last commit's program from a git URL.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Packaging is under test here, so nothing is optimised.
export CARGO_TARGET_DIR=$scratch/target CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false
cargo package --locked --manifest-path "$root/Cargo.toml" -p qtesla -p qtesla-hybrid \
    -p qtesla-release -p qtesla-kat -p qtesla-cli

cd "$scratch"
cargo install --quiet --locked --debug --root . --git "file://$root" --config profile.dev.package.qtesla.opt-level=0
echo installed >message
bin/qtesla keygen --out key
bin/qtesla sign --key key.key message
bin/qtesla verify --pub key.pub message
