#!/usr/bin/env bash
# The provider's keys and signatures, through the openssl program.
# shellcheck source=crates/qtesla-openssl/tests/common.sh
source "$(dirname "$0")/common.sh"

seq 50000 >message
seq 50001 >other

# NAME SET
round_trip() {
    ok openssl genpkey -algorithm "$1" -out key
    says "^$2 Private-Key" openssl pkey -in key -check -text -noout
    ok openssl pkey -in key -pubout -out pub
    ok sign key message sig
    ok verify pub message sig
    fails "bad signature" verify pub other sig
}

echo "  every set, and the opt-in"
while read -r set; do
    if [[ $set =~ ^qTESLA-p-I(II)?(-r2)?$ ]]; then
        round_trip "$set" "$set"
    else
        with allow-insecure yes round_trip "$set" "$set"
        fails "$set is .*allow-insecure" openssl genpkey -algorithm "$set"
        fails "$set is .*allow-insecure" sign key message /dev/null
        fails "$set is .*allow-insecure" verify pub message sig
        ok openssl pkey -in key -pubout
    fi
done < <(cut -f1 "$root"/vectors/{nist,own}-digests.tsv | grep -v '^set$')
with verify-after-signing yes round_trip qTESLA-p-I qTESLA-p-I
# The provider does not start. Release 3.0 drops its reason.
for setting in allow-insecure verify-after-signing; do
    fails "must be yes or no\|unsupported" with $setting perhaps openssl genpkey -algorithm qTESLA-p-I
done

echo "  other names, and loading without a configuration file"
round_trip qteslapi qTESLA-p-I
round_trip qteslapiii qTESLA-p-III
round_trip QTESLA_P_I qTESLA-p-I
OPENSSL_CONF=/dev/null ok openssl genpkey -provider qtesla -provider default -algorithm qteslapi
says "qTESLA provider" openssl list -providers -verbose

echo "  the configuration that make writes, which leaves OpenSSL its own modules"
says "Legacy Provider" env -u OPENSSL_MODULES OPENSSL_CONF="$OPENSSL_MODULES/openssl.cnf" \
    openssl list -providers -provider legacy
grep -q "qTESLA provider" log

echo "  the stored formats, byte for byte"
for stem in golden/{qTESLA-p-I,qTESLA-p-III,RingTesla-I} interop/1.70-qTESLA-p-{I,III}; do
    for from in pem der; do
        for to in pem der; do
            openssl pkey -inform $from -in "$stem.key.$from" -outform $to | cmp - "$stem.key.$to"
            openssl pkey -inform $from -in "$stem.key.$from" -outform $to -pubout | cmp - "$stem.pub.$to"
            openssl pkey -inform $from -in "$stem.pub.$from" -outform $to -pubin | cmp - "$stem.pub.$to"
        done
    done
done
stem=golden/qTESLA-p-I
says "$(sha256sum <$stem.pub.raw | cut -c1-64)" openssl pkey -pubin -in $stem.pub.pem -text -noout
ok verify $stem.pub.pem golden/message.txt $stem.sig

echo "  the identifier of Open Quantum Safe"
for half in pub:BITSTRING key:OCTWRAP,OCTETSTRING; do
    {
        printf '%s\n' "asn1 = SEQUENCE:file" "[algorithm]" "oid = OID:1.3.6.1.4.1.311.89.2.2.10" "[file]"
        [[ $half == pub* ]] || echo "version = INTEGER:0"
        echo "algorithm = SEQUENCE:algorithm"
        echo "key = FORMAT:HEX,${half#*:}:$(od -An -v -tx1 "$stem.${half%:*}.raw" | tr -d ' \n')"
    } >oqs.cnf
    ok openssl asn1parse -genconf oqs.cnf -out "oqs.${half%:*}"
done
openssl pkey -inform der -in oqs.key | cmp - $stem.key.pem
openssl pkey -inform der -in oqs.pub -pubin | cmp - $stem.pub.pem

echo "  encrypted keys"
for file in "$stem".{pbkdf2,scrypt}.pem; do
    openssl pkey -in "$file" -passin file:golden/passphrase.txt | cmp - $stem.key.pem
done
for cipher in aes-{128,192,256}-cbc des-ede3-cbc; do
    ok openssl pkey -in $stem.key.pem "-$cipher" -passout pass:sesame -out sealed
    says ":$cipher" openssl asn1parse -in sealed
    openssl pkey -in sealed -passin pass:sesame | cmp - $stem.key.pem
done
fails "cipher must be one of" openssl pkey -in $stem.key.pem -camellia256 -passout pass:sesame -out refused
[[ ! -s refused ]]
ok openssl req -new -newkey qTESLA-p-I -subj /CN=default -passout pass:sesame -keyout by-default
ok openssl pkey -in by-default -passin pass:sesame -noout
fails "Could not" openssl pkey -in sealed -passin pass:barley
openssl pkcs8 -topk8 -v2 camellia256 -in $stem.key.pem -passout pass:sesame \
    | openssl pkcs8 -passin pass:sesame | cmp - $stem.key.pem

echo "  Bouncy Castle's keys and signatures"
# STEM
bouncy_castle() {
    ok verify "$1.pub.pem" "$1.msg" "$1.sig"
    fails "bad signature" verify "$1.pub.pem" message "$1.sig"
    ok sign "$1.key.pem" message sig
    ok verify "$1.pub.pem" message sig
}
for size in I III; do
    bouncy_castle interop/1.70-qTESLA-p-$size
    with allow-insecure yes bouncy_castle interop/1.62-qTESLA-$size
    old=interop/1.65-qTESLA-p-$size-r2
    with accept-round2 yes bouncy_castle $old
    says "^qTESLA-p-$size-r2 " openssl pkey -in $old.key.pem -text -noout
    fails "bad signature.*would as qTESLA-p-$size-r2" verify $old.pub.pem $old.msg $old.sig
done
with accept-round2 yes bouncy_castle interop/1.70-qTESLA-p-I

echo "  dgst, and the size at which release 3.5 gives up"
head -c $((16 << 20)) /dev/zero >large
ok openssl dgst -sign $stem.key.pem -out sig large
ok verify $stem.pub.pem large sig
echo >>large
ok sign $stem.key.pem large sig
if [[ $(openssl version) == "OpenSSL 3.0."* ]]; then
    ok openssl dgst -verify $stem.pub.pem -signature sig large
else
    fails "Read error" openssl dgst -verify $stem.pub.pem -signature sig large
fi

echo "  bad input"
for file in interop/refuse/*.key.pem; do
    fails "Could not" openssl pkey -in "$file"
done
head -c 5000 $stem.key.der >short
fails "Could not" openssl pkey -inform der -in short
{ head -c -1 $stem.key.der && printf x; } >damaged
fails "secret key is damaged" openssl pkcs8 -nocrypt -inform der -in damaged
fails "Could not" openssl pkey -inform der -in damaged
fails "no digest" openssl dgst -sha256 -sign $stem.key.pem message

echo "  other algorithms' keys"
for options in ed25519 "rsa -pkeyopt rsa_keygen_bits:2048" "ec -pkeyopt group:P-256"; do
    read -ra words <<<"$options"
    OPENSSL_CONF=/dev/null ok openssl genpkey -algorithm "${words[@]}" -outform der -out theirs
    for order in "qtesla default" "default qtesla"; do
        OPENSSL_CONF=/dev/null openssl pkey -provider "${order% *}" -provider "${order#* }" \
            -inform der -in theirs -outform der | cmp - theirs
    done
done
