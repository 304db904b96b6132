#!/usr/bin/env bash
# Usage: js/build-wasm.sh FOLDER. Compiles the module in FOLDER, and writes js/generated/.
set -euo pipefail
cd "$(dirname "$0")/.."
target=wasm32-unknown-unknown
scripts/need.sh "rust-std-$target" 2>/dev/null || rustup target add $target || scripts/need.sh "rust-std-$target"

# A call on an ML-DSA secret key wipes 768 KiB of stack, where the default is 1 MiB in all.
flags=(-Ctarget-feature=+simd128 -Clink-arg=-zstack-size=2097152)
# A panic's message names its file, and no path of this machine may enter the module.
flags+=("--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo" "--remap-path-prefix=$(rustc --print sysroot)=rust")
CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") \
    cargo build --locked -p qtesla-js --target $target --profile wasm --target-dir "$1"
cargo run --quiet --locked -p qtesla-js --features bindgen --example bindgen --target-dir "$1" \
    --config profile.dev.opt-level=0 --config profile.dev.debug=false -- "$1/$target/wasm/qtesla_js.wasm" js/generated
