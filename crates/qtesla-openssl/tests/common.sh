# shellcheck shell=bash
# What the provider's tests share. They source this, and run in a temporary folder.
# OPENSSL_MODULES is the folder of qtesla.so. OPENSSL_PREFIX picks an OpenSSL other than the system's.
set -Eeuo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "FAILED at $BASH_SOURCE:$LINENO: $BASH_COMMAND" >&2; cat "$work/log" >&2' ERR
cd "$work"
touch log
ln -s "$root"/vectors/{golden,interop,oqs} .

export OPENSSL_MODULES=${OPENSSL_MODULES:-$root/target/ossl-modules}
export OPENSSL_CONF=$root/crates/qtesla-openssl/openssl.cnf
PATH=${OPENSSL_PREFIX:+$OPENSSL_PREFIX/bin:}$PATH
echo "${0##*/}, with $(openssl version | cut -d' ' -f1,2)"

# COMMAND...: it succeeds.
ok() { "$@" >"$work/log" 2>&1 </dev/null; }

# WORDS COMMAND...: it succeeds, and says so.
says() { ok "${@:2}" && grep -q -- "$1" "$work/log"; }

# WORDS COMMAND...: it fails without crashing, and says why.
fails() {
    local status=0
    ok "${@:2}" || status=$?
    ((status >= 1 && status <= 4)) && grep -q -- "$1" "$work/log"
}

# SOURCE: builds the program of that name here, against the chosen OpenSSL.
compile() {
    local flags=(-std=c99 -pedantic -g -Wall -Wextra -Werror)
    if [[ -n ${OPENSSL_PREFIX:-} ]]; then
        flags+=(-I"$OPENSSL_PREFIX/include" -L"$OPENSSL_PREFIX/lib" "-Wl,-rpath,$OPENSSL_PREFIX/lib")
    fi
    "${CC:-cc}" "${flags[@]}" "$1" -lcrypto -o "$(basename "$1" .c)"
}

# SETTING VALUE COMMAND...
with() {
    sed "s/^$1 = .*/$1 = $2/" "$OPENSSL_CONF" >"$work/$1.cnf"
    OPENSSL_CONF=$work/$1.cnf "${@:3}"
}

# LINE COMMAND...: the configuration gives an identifier a name before the provider starts.
naming() {
    { sed 's/^providers = /oid_section = names\n&/' "$OPENSSL_CONF" && printf '[names]\n%s\n' "$1"; } \
        >"$work/names.cnf"
    OPENSSL_CONF=$work/names.cnf "${@:2}"
}

# FILE
change_last_byte() { head -c -1 "$1" && tail -c 1 "$1" | tr '\000-\377' '\001-\377\000'; }

# KEY MESSAGE SIGNATURE
sign() { openssl pkeyutl -sign -rawin -inkey "$1" -in "$2" -out "$3"; }
verify() { openssl pkeyutl -verify -rawin -pubin -inkey "$1" -in "$2" -sigfile "$3"; }

# NAME ALGORITHM: makes NAME.key and the self-signed NAME.crt.
make_ca() {
    ok openssl req -x509 -newkey "$2" -noenc -keyout "$1.key" -out "$1.crt" -subj "/CN=$1" \
        -addext basicConstraints=critical,CA:true
}

# NAME ALGORITHM CA: makes NAME.key, a request, and NAME.crt signed by the CA.
make_leaf() {
    ok openssl req -new -newkey "$2" -noenc -keyout "$1.key" -out "$1.csr" -subj "/CN=$1"
    ok openssl x509 -req -in "$1.csr" -CA "$3.crt" -CAkey "$3.key" -out "$1.crt"
}
