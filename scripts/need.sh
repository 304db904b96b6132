#!/usr/bin/env bash
# Usage: scripts/need.sh TOOL...
# The one place that names a missing tool and says how to get it. It then exits with 2.
set -uo pipefail

is_present() {
    case $1 in
        cc) command -v "${CC:-cc}" ;;
        c++) command -v "${CXX:-c++}" ;;
        python) "${PYTHON:-python3}" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ;;
        openssl-headers) "${CC:-cc}" -E -include openssl/provider.h -x c /dev/null ;;
        openssl-3.5) [[ -n ${OPENSSL35:-} && -x $OPENSSL35/bin/openssl ]] ;;
        tools-*) [[ -f ${QTESLA_TOOLS:-target/tools}/${1#tools-}/complete ]] ;;
        musl) [[ -x /lib/ld-musl-x86_64.so.1 ]] ;;
        rust-nightly) [[ -n ${NIGHTLY:-} || $(rustup toolchain list) == *nightly* ]] ;;
        rust-src) [[ -d $(rustc --print sysroot)/lib/rustlib/src/rust/library ]] ;;
        rust-std-*) [[ -d $(rustc --print target-libdir --target "${1#rust-std-}") ]] ;;
        *) command -v "$1" ;;
    esac
}

remedy() {
    case $1 in
        cargo | rustup) echo "see https://rustup.rs" ;;
        cargo-clippy) echo "rustup component add clippy" ;;
        cargo-deny) echo "cargo install cargo-deny" ;;
        rust-nightly) echo "rustup toolchain install nightly" ;;
        rust-std-wasm32-*) echo "rustup target add ${1#rust-std-}" ;;
        rust-src) echo "rustup component add rust-src, or scripts/get-tools.sh cross" ;;
        rust-std-*) echo "scripts/get-tools.sh cross, or set CROSS to a toolchain that has it" ;;
        node | npm) echo "install Node.js 20 or later" ;;
        go) echo "apt-get install golang-go" ;;
        python) echo "install Python 3.11 or later, or set PYTHON" ;;
        openssl-3.5) echo "micromamba create -p PREFIX -c conda-forge openssl=3.5, then set OPENSSL35=PREFIX" ;;
        openssl-headers) echo "apt-get install libssl-dev" ;;
        cc) echo "apt-get install gcc" ;;
        c++) echo "apt-get install g++" ;;
        mvn | javac | javadoc | javap) echo "apt-get install maven default-jdk-headless" ;;
        addr2line | nm | objcopy | objdump | readelf | ld) echo "apt-get install binutils" ;;
        # The audit programs bind to valgrind's header through libclang.
        valgrind) echo "apt-get install valgrind libclang1-14 libclang-common-14-dev" ;;
        aarch64-linux-gnu-gcc) echo "apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross" ;;
        i686-linux-gnu-gcc) echo "apt-get install gcc-i686-linux-gnu libc6-dev-i386-cross" ;;
        x86_64-w64-mingw32-gcc) echo "apt-get install gcc-mingw-w64-x86-64-win32" ;;
        arm-none-eabi-*) echo "apt-get install gcc-arm-none-eabi" ;;
        riscv64-unknown-elf-*) echo "apt-get install gcc-riscv64-unknown-elf" ;;
        wine) echo "apt-get install wine wine64" ;;
        tools-*) echo "scripts/get-tools.sh ${1#tools-}" ;;
        micromamba) echo "see https://mamba.readthedocs.io" ;;
        cargo-zigbuild) echo "make release-tools" ;;
        z3) echo "make proofs-tools, and put its bin/ on PATH" ;;
        man) echo "apt-get install man-db" ;;
        qemu-system-arm) echo "apt-get install qemu-system-arm" ;;
        qemu-*) echo "apt-get install qemu-user" ;;
        *) echo "apt-get install $1" ;;
    esac
}

status=0
for tool; do
    if ! is_present "$tool" >/dev/null 2>&1; then
        echo "error: $tool is missing; to get it: $(remedy "$tool")" >&2
        status=2
    fi
done
exit $status
