#!/usr/bin/env bash
# Usage: embedded/build.sh FOLDER TARGET...
# Writes FOLDER/TARGET/libqtesla_verify.a for each Rust target, and the header in FOLDER/include.
set -euo pipefail
out=$(realpath -m "$1")
cd "$(dirname "$0")"
../scripts/need.sh cargo rust-src
install -D -m 644 -t "$out/include" include/qtesla_verify.h

# Rust's own `core` is compiled too, since no toolchain has it for every board.
export RUSTC_BOOTSTRAP=1 RUSTFLAGS="--cfg qtesla_no_alloc -Zlocation-detail=none"
for target in "${@:2}"; do
    case $target in
        thumb*) prefix=arm-none-eabi- options=() ;;
        riscv32*) prefix=riscv64-unknown-elf- options=(-m elf32lriscv) ;;
        *) prefix='' options=() ;;
    esac
    unwanted=('.llvm*' '.ARM.exidx*' .eh_frame)
    # A board's gcc writes no such note, and the linker warns if only some objects have one.
    [[ -z $prefix ]] || unwanted+=(.note.GNU-stack)
    ../scripts/need.sh "${prefix}ld"
    folder=$out/build/$target/release
    for set in p_i p_iii; do
        cargo rustc --quiet --locked --release -Zbuild-std=core --target "$target" --target-dir "$out/build" \
            -- --cfg "qtesla_set=\"$set\""
        # One object for each set, whose only global symbols are its three functions. Rust's own
        # memcpy and its kin become local, so they clash with no C library, and none is needed.
        calls=(qtesla_"$set"_{begin,update,finish})
        "${prefix}ld" "${options[@]}" --relocatable --gc-sections --force-group-allocation \
            "${calls[@]/#/--require-defined=}" "$folder/libqtesla_embedded.a" -o "$folder/$set.o"
        "${prefix}objcopy" --strip-debug "${unwanted[@]/#/--remove-section=}" \
            "${calls[@]/#/--keep-global-symbol=}" "$folder/$set.o"
    done
    mkdir -p "$out/$target"
    rm -f "$out/$target/libqtesla_verify.a"
    "${prefix}ar" rcsD "$out/$target/libqtesla_verify.a" "$folder"/{p_i,p_iii}.o
done
