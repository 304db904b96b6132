#!/usr/bin/env bash
# Usage: release/dist.sh TARGET_FOLDER [SECRET_KEY]
# Builds every artefact into TARGET_FOLDER/dist and lists them in SHA512SUMS, which the key signs.
# `make dist` runs it, with its tools on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/need.sh git cargo npm mvn javadoc zip objcopy {aarch64-linux-gnu,x86_64-w64-mingw32}-gcc rust-src \
    rust-std-{aarch64-unknown-linux-gnu,{aarch64,x86_64}-apple-darwin}

dist=$(realpath -m "$1/dist") key=${2:-}
build=$(realpath -m "$1/dist-build")
work=$build/staging
if [[ $key && (! -r $key || $(realpath "$key") == "$dist"/*) ]]; then
    echo "error: DIST_KEY must name a readable file outside $dist, which is replaced" >&2
    exit 2
fi
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
mapfile -t platforms < <(tail -n +2 release/platforms.tsv)

for row in "${platforms[@]}"; do
    read -r _ target _ <<<"$row"
    release/compile.sh "$target" "$build"
done

# Nothing of this machine or this moment may enter an archive.
SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
export SOURCE_DATE_EPOCH TZ=UTC LC_ALL=C
umask 022
rm -rf "$work" "$dist"
mkdir -p "$work" "$dist"
qtesla=$build/$(uname -m)-unknown-linux-musl/release/qtesla

# shellcheck source=release/pack.sh
source release/pack.sh
stage_common_files
for row in "${platforms[@]}"; do
    read -r platform target tag <<<"$row"
    built=$build/$target/release
    # The static program serves glibc's systems too.
    [[ $target == *-linux-gnu ]] || pack_program "${platform/-musl/}" "$built"
    pack_library "$platform" "$built"
    pack_wheel "$platform" "$built" "$tag"
    stage_native_engine "$platform" "$built"
done
pack_jars
pack_javascript
pack_embedded
maturin sdist --out "$dist"

if [[ $key ]]; then
    "$qtesla" sign --key "$key" --manifest "$dist/SHA512SUMS" "$dist"
else
    (cd "$dist" && sha512sum -- *) >"$work/SHA512SUMS"
    mv "$work/SHA512SUMS" "$dist"
fi
ls -sh1 "$dist"
