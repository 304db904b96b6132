#!/usr/bin/env bash
# Open Quantum Safe's files, and its hybrids as the provider's own keys.
# shellcheck source=crates/qtesla-openssl/tests/common.sh
source "$(dirname "$0")/common.sh"

# CA CERTIFICATE OPTION...
chain() { openssl verify -check_ss_sig -no_check_time -no-CApath -no-CAstore -CAfile "$1" "${@:3}" "$2"; }

echo "  the fork's certificates, signatures, requests and keys"
for stem in oqs/{2019-10,2020-08}/{qteslapi,qteslapiii,p256_qteslapi,p384_qteslapiii}; do
    ok chain "$stem.crt" "$stem.crt"
    openssl x509 -in "$stem.crt" -pubkey -noout >pub
    ok verify pub oqs/message.txt "$stem.sig"
    fails "bad signature" verify pub pub "$stem.sig"
done
for stem in oqs/{2019-10,2020-08}/{qteslapi,p256_qteslapi}; do
    says "verify OK" openssl req -in "$stem.csr" -verify -noout
    ok openssl x509 -req -in "$stem.csr" -CA "$stem.crt" -CAkey "$stem.key" -out issued
done
for key in oqs/{2019-10/p256_qteslapi,2020-08/p256_qteslapi,2020-08/p384_qteslapiii}.key; do
    openssl pkey -in "$key" | cmp - "$key"
done
openssl pkey -in oqs/2020-08/p256_qteslapi.key -pubout | cmp - oqs/2020-08/p256_qteslapi.pub
fails "unsupported\|Could not" openssl pkey -pubin -in oqs/2020-08/rsa3072_qteslapi.pub -noout

printf '%s\n' "[ca]" "default_ca = ours" "[ours]" "database = index" "default_md = default" >ca.cnf
for hybrid in p256_qteslapi p384_qteslapiii; do
    echo "  $hybrid: keys, requests, certificates and a revocation list"
    make_ca ca $hybrid
    make_leaf leaf $hybrid ca
    says "Signature Algorithm: $hybrid" openssl x509 -in leaf.crt -text -noout
    ok chain ca.crt leaf.crt
    : >index
    ok openssl ca -config ca.cnf -cert ca.crt -keyfile ca.key -revoke leaf.crt
    ok openssl ca -config ca.cnf -cert ca.crt -keyfile ca.key -gencrl -crldays 1 -out crl
    fails "certificate revoked" chain ca.crt leaf.crt -CRLfile crl -crl_check

    ok openssl pkey -in leaf.key -aes256 -passout pass:sesame -out sealed
    openssl pkey -in sealed -passin pass:sesame | cmp - leaf.key
    ok openssl pkey -in leaf.key -pubout -out pub
    ok sign leaf.key crl sig
    ok verify pub crl sig
    change_last_byte sig >spoilt
    fails "bad signature" verify pub crl spoilt
    head -c 20 sig >start
    { change_last_byte start && tail -c +21 sig; } >spoilt
    fails "bad signature" verify pub crl spoilt
done
