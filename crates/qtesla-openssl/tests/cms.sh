#!/usr/bin/env bash
# CMS signatures, which need OpenSSL 3.5.
# shellcheck source=crates/qtesla-openssl/tests/common.sh
source "$(dirname "$0")/common.sh"

# OPTION...
cms_sign() { openssl cms -sign -binary -signer signer.crt -inkey signer.key -in message -outform der "$@"; }

# CA SIGNATURE OPTION...
cms_verify() { openssl cms -verify -binary -CAfile "$1" -inform der -in "$2" -out content "${@:3}"; }

seq 50000 >message
seq 50001 >other
make_ca stranger qTESLA-p-III
for set in qTESLA-p-I qTESLA-p-III p256_qteslapi p384_qteslapiii; do
    echo "  $set"
    make_ca ca $set
    make_leaf signer $set ca

    ok cms_sign -md sha512 -out detached
    ok cms_verify ca.crt detached -content message
    fails "content verify error" cms_verify ca.crt detached -content other
    fails "certificate verify error" cms_verify stranger.crt detached -content message
    change_last_byte detached >spoilt
    fails "bad signature" cms_verify ca.crt spoilt -content message

    ok cms_sign -md sha512 -nodetach -out attached
    ok cms_verify ca.crt attached
    cmp content message
done

echo "  a digest and signed attributes are needed"
fails "no default digest" cms_sign
fails "name no digest" cms_sign -md sha512 -noattr

echo "  Open Quantum Safe's CMS, which signs a digest of the attributes"
fails "bad signature" openssl cms -verify -noverify -inform der -in oqs/2020-08/p256_qteslapi.cms -content oqs/message.txt -binary
