#!/usr/bin/env bash
# TLS 1.3 handshakes between s_server and s_client on loopback, with qTESLA on both sides.
# shellcheck source=crates/qtesla-openssl/tests/common.sh
source "$(dirname "$0")/common.sh"

server=
serving=(-CAfile ca.crt -Verify 1 -verify_return_error)
trap '[[ -z $server ]] || kill "$server" 2>/dev/null; rm -rf "$work"' EXIT

# Starts a server for one connection, on a port that the system picks. It reverses each line.
serve() {
    mkfifo banner
    timeout 60 openssl s_server -accept 127.0.0.1:0 -naccept 1 -tls1_3 -rev -cert server.crt \
        -key server.key "${serving[@]}" >banner 2>server.log </dev/null &
    server=$!
    exec 3<banner
    rm banner
    address=
    while [[ $address != 127.0.0.1:* ]]; do
        read -r _ address <&3 || { cat server.log && return 99; }
    done
}

# CA OPTION...: one exchange with a fresh server.
talk() {
    local status=0
    serve || return
    printf 'alset\nCLOSE\n' | OPENSSL_CONF=${client_conf:-$OPENSSL_CONF} timeout 60 openssl s_client -connect "$address" -brief -ign_eof \
        -no-CApath -no-CAstore -CAfile "$1" -verify_return_error -verify_hostname server "${@:2}" \
        || status=$?
    wait "$server" || true
    server=
    return "$status"
}

make_ca stranger qTESLA-p-III
for set in p256_qteslapi p384_qteslapiii qTESLA-p-I qTESLA-p-III; do
    echo "  $set"
    make_ca ca $set
    make_leaf server $set ca
    make_leaf client $set ca
    client=(-cert client.crt -key client.key)

    says "^tesla" talk ca.crt "${client[@]}" -auth_level 2
    grep -q "Protocol version: TLSv1.3" log
    grep -q "Signature type: $set$" log
    grep -q "Verification: OK" log
    grep -q "Signature type: $set$" server.log
    fails "certificate verify failed" talk stranger.crt "${client[@]}"
    fails "handshake failure" talk ca.crt "${client[@]}" -sigalgs ed25519
done

echo "  an identifier that the configuration has named"
says "^tesla" naming "old = 1.3.6.1.4.1.22554.2.4.12" talk ca.crt "${client[@]}"

echo "  the hybrids' code points are Open Quantum Safe's"
says "p384_qteslapiii (0xfe26)\|UNKNOWN (0xfe26)" talk ca.crt "${client[@]}" -trace
grep -q "(0xfe23)" log

echo "  two certificates, for clients with and without the provider"
make_leaf server p256_qteslapi ca
ok openssl req -x509 -newkey ec -pkeyopt group:P-256 -noenc -keyout old.key -out old.crt -subj /CN=server
cat ca.crt old.crt >both.crt
serving=(-dcert old.crt -dkey old.key)
says "Signature type: ecdsa" talk both.crt
# The options that docs/oqs.md gives.
serving+=(-serverpref -sigalgs p384_qteslapiii:p256_qteslapi:qTESLA-p-III:qTESLA-p-I:ECDSA+SHA256)
says "Signature type: p256_qteslapi" talk both.crt
client_conf=/dev/null
says "Signature type: ecdsa" talk both.crt
