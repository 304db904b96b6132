#!/usr/bin/env bash
# Usage: describe.sh DESTDIR PREFIX LIBDIR POINTER_BYTES
# Installs what describes libqtesla on every system: its headers, and the files of pkg-config and CMake.
set -euo pipefail
crate=$(dirname "$0")/..
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$crate/../../Cargo.toml")

for name in qtesla.h qtesla/api.h; do
    install -D -m 644 "$crate/include/$name" "$1$2/include/$name"
done
for name in pkgconfig/qtesla{,-nist}.pc cmake/qtesla/qtesla-config{,-version}.cmake; do
    sed "s|@PREFIX@|$2|; s|@LIBDIR@|$3|; s|@POINTER_BYTES@|$4|; s|@VERSION@|$version|" "$crate/package/${name##*/}.in" \
        | install -D -m 644 /dev/stdin "$1$3/$name"
done
