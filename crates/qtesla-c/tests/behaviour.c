/* What libqtesla does with good input. */

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <qtesla.h>

#include "check.h"

#define OK(call) CHECK((call) == QTESLA_OK)
#define REFUSED(call) CHECK((call) == QTESLA_ERROR_BAD_SIGNATURE)

static blob file, message, signature, out, pk, sk;

static const struct {
    int format;
    const char *secret, *public;
} FORMATS[] = {
    {QTESLA_FORMAT_PEM, ".key.pem", ".pub.pem"},
    {QTESLA_FORMAT_DER, ".key.der", ".pub.der"},
    {QTESLA_FORMAT_RAW, ".key.raw", ".pub.raw"},
};

static void each_format_converts_to_each_other(const char *set, const char *stem)
{
    for (size_t from = 0; from < 3; from++) {
        qtesla_secret_key *secret;
        qtesla_public_key *public;

        load(&file, stem, FORMATS[from].secret);
        OK(qtesla_secret_key_read(set, 0, IN(file), NULL, 0, &secret));
        load(&file, stem, FORMATS[from].public);
        OK(qtesla_public_key_read(set, 0, IN(file), &public));
        CHECK(strcmp(qtesla_public_key_set_name(public), set) == 0);
        for (size_t to = 0; to < 3; to++) {
            OK(qtesla_secret_key_write(secret, FORMATS[to].format, NULL, 0, OUT(out)));
            CHECK(equals_file(IN(out), stem, FORMATS[to].secret));
            OK(qtesla_public_key_write(public, FORMATS[to].format, OUT(out)));
            CHECK(equals_file(IN(out), stem, FORMATS[to].public));
        }
        qtesla_secret_key_free(secret);
        qtesla_public_key_free(public);
    }
}

static void every_way_to_sign_agrees_with_every_way_to_verify(const char *set, size_t len)
{
    qtesla_secret_key *secret;
    qtesla_public_key *public;
    qtesla_stream *stream;
    const uint8_t *text = len == 0 ? NULL : message.bytes;

    for (size_t i = 0; i <= len; i++)
        message.bytes[i] = (uint8_t)(i * 7);
    OK(qtesla_keypair(set, 0, OUT(pk), OUT(sk)));
    OK(qtesla_secret_key_read(set, 0, IN(sk), NULL, 0, &secret));
    OK(qtesla_secret_key_public(secret, &public));
    OK(qtesla_stream_new(public, &stream));
    for (size_t at = 0; at < len; at += 100)
        OK(qtesla_stream_update(stream, text + at, len - at < 100 ? len - at : 100));

    for (int way = 0; way < 3; way++) {
        OK(way == 0   ? qtesla_sign(set, 0, IN(sk), text, len, OUT(signature))
           : way == 1 ? qtesla_secret_key_sign(secret, text, len, OUT(signature))
                      : qtesla_stream_sign(stream, secret, OUT(signature)));
        OK(qtesla_verify(set, 0, IN(pk), text, len, IN(signature)));
        OK(qtesla_public_key_verify(public, text, len, IN(signature)));
        OK(qtesla_stream_verify(stream, public, IN(signature)));
    }

    OK(qtesla_secret_key_sign(secret, text, len, OUT(out)));
    CHECK(memcmp(out.bytes, signature.bytes, out.len) != 0); /* Signing is hedged. */

    OK(qtesla_stream_update(stream, message.bytes + len, 1));
    REFUSED(qtesla_stream_verify(stream, public, IN(signature)));
    REFUSED(qtesla_verify(set, 0, IN(pk), message.bytes, len + 1, IN(signature)));
    REFUSED(qtesla_public_key_verify(public, message.bytes, len + 1, IN(signature)));
    REFUSED(qtesla_public_key_verify(public, text, len, signature.bytes, signature.len - 1));
    REFUSED(qtesla_public_key_verify(public, text, len, signature.bytes, signature.len + 1));
    REFUSED(qtesla_public_key_verify(public, text, len, NULL, 0));

    qtesla_stream_free(stream);
    qtesla_public_key_free(public);
    qtesla_secret_key_free(secret);
}

static int verify_interop(const char *set, uint32_t flags, const char *stem, const char *ending)
{
    qtesla_public_key *key;
    int status;

    load(&file, stem, ending);
    load(&message, stem, ".msg");
    load(&signature, stem, ".sig");
    OK(qtesla_public_key_read(set, flags, IN(file), &key));
    status = qtesla_public_key_verify(key, IN(message), IN(signature));
    qtesla_public_key_free(key);
    return status;
}

static void bouncy_castles_signatures_verify(void)
{
    OK(verify_interop(NULL, 0, "interop/1.70-qTESLA-p-I", ".pub.pem"));
    OK(verify_interop(NULL, 0, "interop/1.70-qTESLA-p-III", ".cert.pem"));
    OK(verify_interop("qTESLA-p-I-r2", 0, "interop/1.65-qTESLA-p-I-r2", ".pub.der"));
    REFUSED(verify_interop(NULL, 0, "interop/1.65-qTESLA-p-I-r2", ".pub.der"));
    CHECK(strstr(qtesla_last_error(), "would as qTESLA-p-I-r2"));
    OK(verify_interop(NULL, QTESLA_ALLOW_INSECURE, "interop/1.62-qTESLA-I", ".pub.pem"));
    CHECK(verify_interop(NULL, 0, "interop/1.62-qTESLA-I", ".pub.pem") == QTESLA_ERROR_INSECURE_SET);
}

static void the_fingerprint_is_the_sha256_of_the_raw_key(void)
{
    /* From sha256sum golden/qTESLA-p-I.pub.raw. */
    const char *expected = "da93be801055d15fda27c8bdf2ec922e392c355b7abbfb28eb8077979e103424";
    char hex[2 * QTESLA_FINGERPRINT_BYTES + 1];
    qtesla_public_key *key;

    load(&file, "golden/qTESLA-p-I", ".pub.pem");
    OK(qtesla_public_key_read(NULL, 0, IN(file), &key));
    OK(qtesla_public_key_fingerprint(key, OUT(out)));
    CHECK(out.len == QTESLA_FINGERPRINT_BYTES);
    for (size_t i = 0; i < QTESLA_FINGERPRINT_BYTES; i++)
        snprintf(hex + 2 * i, 3, "%02x", out.bytes[i]);
    CHECK(strcmp(hex, expected) == 0);
    qtesla_public_key_free(key);
}

static void an_encrypted_key_needs_its_passphrase(void)
{
    qtesla_secret_key *key;

    load(&file, "golden/qTESLA-p-I", ".key.der");
    OK(qtesla_secret_key_read(NULL, 0, IN(file), NULL, 0, &key));
    OK(qtesla_secret_key_write(key, QTESLA_FORMAT_PEM, "sesame", 6, OUT(file)));
    qtesla_secret_key_free(key);

    CHECK(qtesla_secret_key_read(NULL, 0, IN(file), NULL, 0, &key) == QTESLA_ERROR_PASSPHRASE);
    CHECK(qtesla_secret_key_read(NULL, 0, IN(file), "sesame", 5, &key) == QTESLA_ERROR_PASSPHRASE);
    OK(qtesla_secret_key_read(NULL, 0, IN(file), "sesame", 6, &key));
    OK(qtesla_secret_key_write(key, QTESLA_FORMAT_DER, NULL, 0, OUT(out)));
    CHECK(equals_file(IN(out), "golden/qTESLA-p-I", ".key.der"));
    qtesla_secret_key_free(key);
}

static void *use_shared_key(void *shared)
{
    qtesla_secret_key *own;
    qtesla_public_key *public;
    uint8_t made[5664];

    CHECK(*qtesla_last_error() == '\0'); /* The main thread's failures are its own. */
    OK(qtesla_secret_key_generate("qTESLA-p-III", 0, &own));
    OK(qtesla_secret_key_public(shared, &public));
    for (uint8_t round = 0; round < 8; round++) {
        size_t len = sizeof made;

        OK(qtesla_secret_key_sign(round % 2 ? own : shared, &round, 1, made, &len));
        CHECK(qtesla_public_key_verify(public, &round, 1, made, len)
              == (round % 2 ? QTESLA_ERROR_BAD_SIGNATURE : QTESLA_OK));
    }
    qtesla_public_key_free(public);
    qtesla_secret_key_free(own);
    return NULL;
}

static void threads_with_the_documented_stack_share_a_key(void)
{
    pthread_t threads[4];
    pthread_attr_t small;
    qtesla_secret_key *key;

    OK(qtesla_secret_key_generate("qTESLA-p-III", QTESLA_VERIFY_AFTER_SIGNING, &key));
    CHECK(*qtesla_last_error() != '\0');
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 256 * 1024) == 0);
    for (size_t i = 0; i < 4; i++)
        CHECK(pthread_create(&threads[i], &small, use_shared_key, key) == 0);
    for (size_t i = 0; i < 4; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    pthread_attr_destroy(&small);
    qtesla_secret_key_free(key);
}

/* With any argument it leaves out the passphrases, which are slow under valgrind. */
int main(int argc, char **argv)
{
    (void)argv;
    each_format_converts_to_each_other("qTESLA-p-I", "golden/qTESLA-p-I");
    each_format_converts_to_each_other("qTESLA-p-III", "golden/qTESLA-p-III");
    each_format_converts_to_each_other("RingTesla-I", "golden/RingTesla-I");
    every_way_to_sign_agrees_with_every_way_to_verify("qTESLA-p-I", 0);
    every_way_to_sign_agrees_with_every_way_to_verify("qtesla_p_iii", 1234);
    every_way_to_sign_agrees_with_every_way_to_verify("qTESLA-p-I-r2", 1);
    bouncy_castles_signatures_verify();
    the_fingerprint_is_the_sha256_of_the_raw_key();
    threads_with_the_documented_stack_share_a_key();
    if (argc == 1)
        an_encrypted_key_needs_its_passphrase();
    return 0;
}
