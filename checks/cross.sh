#!/usr/bin/env bash
# Usage: checks/cross.sh [arm] [i686] [builds]
# Tests the library on aarch64 and i686 under qemu-user, and builds it for Android, wasm32 and
# Cortex-M. CROSS is the prefix of a Rust toolchain for them; docs/platforms.md shows how to get one.
set -euo pipefail
cd "$(dirname "$0")/.."

export PATH="${CROSS:-$PWD/target/tools/cross}/bin:$PATH"
arm=aarch64-unknown-linux-gnu

# ARCH SYSROOT. Without the path, the sysroot's loader may take the host's 32-bit libc, and hang.
runner() { echo "qemu-$1 -L $2 -E LD_LIBRARY_PATH=$2/lib"; }

export CARGO_TARGET_DIR=target/cross QTESLA_RECORDS=${QTESLA_RECORDS:-10}
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=$(runner aarch64 /usr/aarch64-linux-gnu)
export CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_LINKER=i686-linux-gnu-gcc
CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_RUNNER=$(runner i386 /usr/i686-linux-gnu)
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_RUNNER

log=$(mktemp)
trap 'rm -f "$log"' EXIT

step() { echo "== $1 (at $SECONDS s)"; }

# What the NEON back end ran, from qemu's log of the code that it translated. Its disassembler
# may not know the SHA-3 instructions, so they are told by their encodings.
neon_code_run() {
    awk '/^IN:/ { in_neon = /qtesla.*backend.*neon/ }
         in_neon && /^0x/ {
             if ($3 == "umull2") ntt = "NEON"
             if ($2 ~ /^ce[01]/) eor3 = " EOR3"
             if ($2 ~ /^ce[23]/) bcax = " BCAX"
             if ($2 ~ /^ce[67].8[c-f]/) rax1 = " RAX1"
             if ($2 ~ /^ce[89]/) xar = " XAR"
         }
         END { print ntt eor3 bcax rax1 xar }' "$log"
}

# CPU EXPECTED-CODE
test_arm() {
    local suite found
    for suite in --lib --test=vectors; do
        step "aarch64 on qemu's $1 CPU, $suite"
        : > "$log"
        QEMU_CPU=$1 QEMU_LOG=in_asm QEMU_LOG_FILENAME=$log \
            scripts/no-skips.sh cargo test --quiet --locked --release -p qtesla --target $arm $suite
        found=$(neon_code_run)
        if [[ $found != "$2" ]]; then
            echo "error: the tests should have run \"$2\", but ran \"$found\"" >&2
            exit 1
        fi
    done
}

# TARGET [CARGO-OPTION...]
build_without_std() {
    local features
    for features in "" keyfile; do
        step "$1, features: ${features:-none}"
        cargo rustc --quiet --locked -p qtesla --no-default-features --features "$features" \
            --target "$@" -- -D warnings
    done
}

check_arm() {
    scripts/need.sh cargo cargo-clippy rust-std-$arm aarch64-linux-gnu-gcc qemu-aarch64
    step "clippy for aarch64"
    cargo clippy --quiet --locked -p qtesla --target $arm -- -D warnings
    test_arm max "NEON EOR3 BCAX RAX1 XAR"
    test_arm cortex-a53 NEON
}

# The toolchain has no library for i686 or Cortex-M. RUSTC_BOOTSTRAP lets it build them.
check_i686() {
    scripts/need.sh cargo rust-src i686-linux-gnu-gcc qemu-i386
    step "i686, with overflow checks"
    RUSTC_BOOTSTRAP=1 CARGO_PROFILE_DEV_DEBUG=false scripts/no-skips.sh cargo test --quiet --locked \
        -p qtesla --target i686-unknown-linux-gnu -Zbuild-std --lib --test vectors
}

check_builds() {
    scripts/need.sh cargo rust-src rust-std-{aarch64-linux-android,wasm32-unknown-unknown}
    # Nothing here runs, so optimising it would only take time.
    local quick=(--config profile.dev.opt-level=0 --config profile.dev.package.qtesla.opt-level=0)
    build_without_std aarch64-linux-android "${quick[@]}"
    build_without_std wasm32-unknown-unknown "${quick[@]}"
    RUSTC_BOOTSTRAP=1 build_without_std thumbv7em-none-eabihf "${quick[@]}" -Zbuild-std=core,alloc
    step "wasm32-unknown-unknown, keys of every scheme, policies and lists"
    # The program that links this supplies the randomness.
    RUSTFLAGS='--cfg getrandom_backend="custom"' cargo rustc --quiet --locked -p qtesla-hybrid \
        --no-default-features --target wasm32-unknown-unknown --profile check "${quick[@]}" -- -D warnings
    step "aarch64-linux-android, all features"
    cargo rustc --quiet --locked -p qtesla --all-features --target aarch64-linux-android "${quick[@]}" \
        -- -D warnings
}

(($#)) || set -- arm i686 builds
for part; do
    case $part in
        arm) check_arm ;;
        i686) check_i686 ;;
        builds) check_builds ;;
        *) echo "usage: checks/cross.sh [arm] [i686] [builds]" >&2 && exit 2 ;;
    esac
done
step "passed"
