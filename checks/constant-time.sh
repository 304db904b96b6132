#!/usr/bin/env bash
# Looks for branches, addresses and divisions that depend on a secret, in optimised x86-64 builds.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/need.sh cargo valgrind objdump addr2line

fail() {
    echo "FAILED: $1" >&2
    exit 1
}

# Line tables name the inlined function behind each instruction, and change no code.
export CARGO_PROFILE_RELEASE_DEBUG=line-tables-only CARGO_TARGET_DIR=target/audit
RUSTFLAGS="--cfg qtesla_audit" cargo build --locked --release -p qtesla-audit --features inside --example taint
taint=target/audit/release/examples/taint
readonly REPORTED=99
memcheck() { valgrind --quiet --suppressions=checks/text.supp --error-exitcode=$REPORTED "$taint" "$@"; }

for backend in portable avx2; do
    for fault in branch address; do
        status=0
        report=$(memcheck $backend $fault 2>&1) || status=$?
        [[ $status == "$REPORTED" && $report == *planted* ]] || fail "valgrind missed a planted $fault: $report"
    done
    memcheck $backend || fail "a branch or an address depends on a secret on $backend"
done

# Prints each division in a program with the chain of inlined functions that it lies in.
divisions() {
    objdump --disassemble --no-show-raw-insn "$1" |
        awk '$2 ~ /^(i?div[bwlq]?|v?div[sp][sd])$/ || /<__u?(div|mod|divmod)[dt]i[34]/ { print $1 }' |
        tr -d : | addr2line --addresses --inlines --functions --pretty-print --demangle -e "$1" |
        awk '/^0x/ && NR > 1 { print "" } { printf "%s", $0 } END { print "" }'
}

# Valgrind does not flag divisions. The library may have them only where every operand is public:
# a custom set's numbers and tables, and the expansion of the public polynomials.
secret_divisions() {
    divisions "$1" | grep -E "crates/qtesla(/src|-audit)/|qtesla::(backend|xof|ring|sample|encode|scheme|schedule|keys)" |
        grep -vE "src/(custom/(mod|whole)|params/(cdt|fixed|roots|whole)|schedule/gen_a)\.rs" || true
}

found=$(secret_divisions "$taint")
[[ $found == *taint::planted* ]] || fail "the scan missed a planted division"
if grep -v taint::planted <<<"$found"; then fail "the audit build divides in secret-handling code"; fi

# The audit build differs by its calls to valgrind, so scan a shipped library too.
shipped=(--locked --release --target-dir target/scan -p qtesla-c -p qtesla-audit --test memory)
cargo build "${shipped[@]}" --lib
found=$(secret_divisions target/scan/release/libqtesla_c.so)
[[ -z $found ]] || fail "libqtesla divides in secret-handling code: $found"

# Frames differ between profiles, and `make test` has seen only the debug one.
scripts/no-skips.sh cargo test "${shipped[@]}"
echo "no secret branch, address or division was found"
