#!/usr/bin/env bash
# Tests libqtesla as a package: CMake, the version, a second Rust library, and removal.
# `make test-c-package` runs it.
set -euo pipefail
cd "$(dirname "$0")/../../.."
crate=$PWD/crates/qtesla-c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR
set -E

# The tree is used where it was staged, not under its PREFIX, so it must be able to move.
place=(DESTDIR="$work/a stage" PREFIX=/opt/qtesla LIBDIR=/opt/qtesla/lib)
prefix="$work/a stage/opt/qtesla"
make --silent install "${place[@]}"

# SOURCE_FOLDER BUILD_FOLDER
configure() { cmake -S "$1" -B "$2" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null; }

echo "a CMake project links both ways"
configure "$crate/examples" "$work/build"
cmake --build "$work/build" >/dev/null
[[ $(readelf -d "$work/build/sign_file") == *libqtesla.so.0* ]]
[[ $(readelf -d "$work/build/sign_file_static") != *libqtesla* ]]
"$work/build/sign_file" keygen qTESLA-p-III "$work/key" "$work/pub"
"$work/build/sign_file_static" sign "$work/key" Makefile "$work/sig"
"$work/build/sign_file" verify "$work/pub" Makefile "$work/sig"

echo "the header, pkg-config and CMake agree on the version"
version=$(PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig pkg-config --modversion qtesla)
macros=$(echo QTESLA_VERSION QTESLA_VERSION_{MAJOR,MINOR,PATCH} \
    | "${CC:-cc}" -E -P -include "$prefix/include/qtesla.h" - | tail -n 1)
[[ $macros == "\"$version\" ${version//./ }" ]]

# REQUEST [LINE]: prints whether find_package accepts it.
found() {
    mkdir -p "$work/request"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.19)' 'project(request C)' "${2-}" \
        "find_package(qtesla $1 QUIET)" "message(\${qtesla_FOUND})" >"$work/request/CMakeLists.txt"
    configure "$work/request" "$work/request/build" 2>&1
}
for request in "" 0.0.1 "$version EXACT" "0.0.1...$version"; do
    [[ $(found "$request") == 1 ]]
done
for request in 999 "0.0.1 EXACT" 0.0.1...0.0.2 "0.0.1...<$version"; do
    [[ $(found "$request") == 0 ]]
done

# shellcheck disable=SC2016 # CMake expands it, and then builds for the other pointer size.
[[ $(found "" 'math(EXPR CMAKE_SIZEOF_VOID_P "12 - ${CMAKE_SIZEOF_VOID_P}")') == 0 ]]

echo "the static library exports the header's functions and nothing else"
diff <(nm --extern-only --defined-only --format=just-symbols "$prefix/lib/libqtesla.a" | sort) \
    <(nm -D --defined-only --format=just-symbols "$prefix/lib/libqtesla.so" | sort)

echo "it links beside another Rust library"
echo '#[unsafe(no_mangle)] pub extern "C" fn other() { println!("other"); }' \
    | rustc --crate-type staticlib -O -C lto -o "$work/libother.a" -
"${CC:-cc}" -I"$prefix/include" "$crate/examples/sign_file.c" -o "$work/both" \
    -Wl,--require-defined=other "$work/libother.a" "$prefix/lib/libqtesla.a" -lpthread -ldl -lm
"$work/both" verify "$work/pub" Makefile "$work/sig"

echo "uninstall removes our files, and no others"
touch "$prefix/include/qtesla/theirs.h"
make --silent uninstall "${place[@]}"
[[ $(find "$prefix" ! -type d) == "$prefix/include/qtesla/theirs.h" && ! -e $prefix/lib/cmake/qtesla ]]
make --silent uninstall "${place[@]}"
echo "libqtesla's package: all passed"
