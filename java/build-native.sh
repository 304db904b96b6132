#!/usr/bin/env bash
# Builds the native engine and puts it where Maven packs it into the jar.
# Usage: build-native.sh [RUST_TARGET [CARGO_ARGUMENT...]]
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/need.sh cargo || {
    echo "or pass -Dnative.skip for a pure-Java jar" >&2
    exit 2
}
target=${1:-$(rustc --print host-tuple)}
# On musl, Rust links statically by default, and then makes no shared library.
[[ $target != *-musl ]] || export RUSTFLAGS="${RUSTFLAGS:-} -Ctarget-feature=-crt-static"
# shellcheck disable=SC2086 # `make test` names several packages.
cargo build --locked --release -p qtesla-jni ${BUILT_TOGETHER-} ${1:+--target} "$@"

case $target in
    *-windows-*) system=windows file=qtesla_jni.dll ;;
    *-darwin) system=macos file=libqtesla_jni.dylib ;;
    *-android*) echo "Android takes the library from the application's jniLibs, not from a jar"; exit ;;
    *-musl) system=linux-musl file=libqtesla_jni.so ;;
    *) system=$(cut -d- -f3 <<<"$target") file=libqtesla_jni.so ;;
esac
folder=${NATIVE_FOLDER:-java/target/native}/qtesla/engine/jni/$system-${target%%-*}
mkdir -p "$folder"
cp "${CARGO_TARGET_DIR:-target}/${1:+$1/}release/$file" "$folder/"
