#!/usr/bin/env bash
# The provider's certificates, requests and PKCS#12 stores, through the openssl program.
# shellcheck source=crates/qtesla-openssl/tests/common.sh
source "$(dirname "$0")/common.sh"

# CA CERTIFICATE
chain() { openssl verify -check_ss_sig -no-CApath -no-CAstore -CAfile "$1" "$2"; }

# KIND FILE: changes a byte of the challenge hash, which ends the signature and so the file.
spoil() {
    openssl "$1" -in "$2" -outform der -out whole
    change_last_byte whole >changed
    ok openssl "$1" -inform der -in changed -out spoilt
}

echo "  a CA signs requests"
make_ca ca qTESLA-p-III
says "Signature Algorithm: qTESLA-p-III" openssl x509 -in ca.crt -text -noout
ok chain ca.crt ca.crt
for algorithm in ed25519 qTESLA-p-I-r2 qteslapi; do
    make_leaf leaf $algorithm ca
    ok chain ca.crt leaf.crt
done
spoil x509 leaf.crt
fails "certificate signature failure" chain ca.crt spoilt
spoil req leaf.csr
fails "did not match" openssl x509 -req -in spoilt -CA ca.crt -CAkey ca.key
fails "mismatch\|not match" openssl x509 -req -in leaf.csr -CA ca.crt -CAkey golden/qTESLA-p-III.key.pem

make_ca classical ed25519
make_leaf below qTESLA-p-III classical
ok chain classical.crt below.crt

echo "  a revocation list"
printf '%s\n' "[ca]" "default_ca = ours" "[ours]" "database = index" "default_md = default" >ca.cnf
touch index
ok openssl ca -config ca.cnf -cert ca.crt -keyfile ca.key -revoke leaf.crt
ok openssl ca -config ca.cnf -cert ca.crt -keyfile ca.key -gencrl -crldays 1 -out crl
fails "certificate revoked" openssl verify -CAfile ca.crt -CRLfile crl -crl_check leaf.crt

echo "  Bouncy Castle's certificates"
for size in I III; do
    stem=interop/1.70-qTESLA-p-$size
    ok chain $stem.cert.pem $stem.leaf.pem
    ok openssl x509 -req -in leaf.csr -CA $stem.cert.pem -CAkey $stem.key.pem -out renewed.crt
    ok chain $stem.cert.pem renewed.crt

    stem=interop/1.65-qTESLA-p-$size-r2
    fails "certificate signature failure" chain $stem.cert.pem $stem.leaf.pem
    ok with accept-round2 yes chain $stem.cert.pem $stem.leaf.pem
    fails "key type mismatch" openssl x509 -req -in leaf.csr -CA $stem.cert.pem -CAkey $stem.key.pem

    stem=interop/1.62-qTESLA-$size
    fails "withdrawn" chain $stem.cert.pem $stem.leaf.pem
    ok with allow-insecure yes chain $stem.cert.pem $stem.leaf.pem
done

echo "  identifiers and names that the configuration has taken"
issue_and_check() {
    make_ca named qTESLA-p-III
    make_leaf under-named qTESLA-p-I named
    ok chain named.crt under-named.crt
    ok chain ca.crt ca.crt
    ok openssl pkey -in named.key -aes256 -passout pass:sesame -out sealed
    openssl pkey -in sealed -passin pass:sesame | cmp - named.key
}
p_iii=1.3.6.1.4.1.22554.2.4.12
for line in "old = $p_iii" "old = An old name, $p_iii" "qtesla-p-iii = $p_iii" "qTESLA-p-III = 1.3.9999.1" \
    "qteslapi = 1.3.9999.1" "old = 1.3.6.1.4.1.311.89.2.2.10"; do
    naming "$line" issue_and_check
done
says "Signature Algorithm: old" naming "old = $p_iii" openssl x509 -in ca.crt -text -noout

echo "  OCSP"
make_leaf sound qTESLA-p-I ca
printf 'V\t491231235959Z\t\t%s\tunknown\t/CN=sound\n' \
    "$(openssl x509 -in sound.crt -noout -serial | cut -d= -f2)" >>index
# SIGNER: gets an answer about both certificates, and checks it.
ask() {
    local about=(-issuer ca.crt -cert leaf.crt -cert sound.crt -no_nonce)
    openssl ocsp "${about[@]}" -reqout request \
        && openssl ocsp -index index -CA ca.crt -rsigner "$1.crt" -rkey "$1.key" -reqin request -respout response \
        && openssl ocsp "${about[@]}" -CAfile ca.crt -respin response
}
says "Response verify OK" ask ca
grep -q "leaf.crt: revoked" log
grep -q "sound.crt: good" log
fails "Response Verify Failure" ask named
ok openssl ocsp -index index -CA ca.crt -rsigner ca.crt -rkey ca.key -reqin request -badsig -respout response
fails "signature failure" openssl ocsp -issuer ca.crt -CAfile ca.crt -respin response

echo "  PKCS#12"
stem=interop/1.70-qTESLA-p-I
ok openssl pkcs12 -in $stem.p12 -passin pass:changeit -noenc -out from-java
openssl pkey -in from-java | cmp - $stem.key.pem
openssl x509 -in from-java | cmp - $stem.cert.pem
ok openssl pkcs12 -export -inkey leaf.key -in leaf.crt -certfile ca.crt -passout pass:sesame -out ours
openssl pkcs12 -in ours -passin pass:sesame -passout pass:barley -nocerts \
    | openssl pkey -passin pass:barley | cmp - leaf.key
