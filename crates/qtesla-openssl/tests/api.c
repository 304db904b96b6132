/* The parts of the provider that the openssl program does not reach. */

#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/encoder.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include "../../qtesla-c/tests/check.h"

#define SET "qTESLA-p-I"
#define GOLDEN "golden/" SET

enum { BAD_SIGNATURE = 1, BAD_KEY = 2, BAD_ARGUMENT = 4, NO_PASSPHRASE = 5 };

static OSSL_LIB_CTX *library;
static EVP_PKEY *secret, *public;
static blob pk, sk, message, golden, out;

/* Empties the error queue, and says whether the provider had put this in it. */
static int reported(int reason, const char *words)
{
    const char *file, *detail;
    unsigned long error;
    int found = 0;

    while ((error = ERR_get_error_all(&file, NULL, NULL, &detail, NULL)) != 0)
        found |= strcmp(file, "qtesla") == 0 && ERR_GET_REASON(error) == reason
            && strstr(detail, words) != NULL;
    return found;
}

static EVP_PKEY *decode(const blob *der)
{
    EVP_PKEY *key = NULL;
    OSSL_DECODER_CTX *ctx = OSSL_DECODER_CTX_new_for_pkey(&key, "DER", NULL, NULL, 0, library, NULL);
    const unsigned char *next = der->bytes;
    size_t left = der->len;

    CHECK(OSSL_DECODER_from_data(ctx, &next, &left) == (key != NULL));
    OSSL_DECODER_CTX_free(ctx);
    return key;
}

static EVP_PKEY *from_both_halves(void)
{
    OSSL_PARAM halves[] = {OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, pk.bytes, pk.len),
                           OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, sk.bytes, sk.len),
                           OSSL_PARAM_END};
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_name(library, SET, NULL);
    EVP_PKEY *key = NULL;

    CHECK(EVP_PKEY_fromdata_init(ctx) == 1);
    CHECK((EVP_PKEY_fromdata(ctx, &key, EVP_PKEY_KEYPAIR, halves) == 1) == (key != NULL));
    EVP_PKEY_CTX_free(ctx);
    return key;
}

static void raw_keys_go_in_and_out(void)
{
    EVP_PKEY *other;

    CHECK(EVP_PKEY_get_raw_private_key(secret, OUT(out)) && equals_file(IN(out), GOLDEN, ".key.raw"));
    CHECK(EVP_PKEY_get_raw_public_key(secret, OUT(out)) && equals_file(IN(out), GOLDEN, ".pub.raw"));
    CHECK(!EVP_PKEY_get_raw_private_key(public, OUT(out)));
    CHECK(EVP_PKEY_get_octet_string_param(public, "pub", out.bytes, sizeof out.bytes, &out.len));
    CHECK(equals_file(IN(out), GOLDEN, ".pub.raw"));
    CHECK(!EVP_PKEY_get_octet_string_param(public, "pub", out.bytes, pk.len - 1, &out.len));
    CHECK(reported(BAD_ARGUMENT, "size"));
    CHECK(EVP_PKEY_get_size(public) == 2592 && EVP_PKEY_get_security_bits(public) == 128);

    CHECK((other = EVP_PKEY_dup(secret)) != NULL && EVP_PKEY_eq(other, public) == 1);
    CHECK(EVP_PKEY_get_raw_private_key(other, OUT(out)));
    EVP_PKEY_free(other);
    CHECK((other = from_both_halves()) != NULL && EVP_PKEY_eq(other, secret) == 1);
    EVP_PKEY_free(other);

    pk.bytes[pk.len - 1] ^= 1;
    CHECK(from_both_halves() == NULL && reported(BAD_KEY, "does not match"));
    CHECK((other = EVP_PKEY_new_raw_public_key_ex(library, SET, NULL, IN(pk))) != NULL);
    CHECK(EVP_PKEY_eq(other, public) == 0);
    EVP_PKEY_free(other);
    CHECK(!EVP_PKEY_new_raw_public_key_ex(library, SET, NULL, pk.bytes, pk.len - 1));
    CHECK(reported(BAD_KEY, "has 14880 bytes"));
}

static void an_integer_comes_at_any_width_that_holds_it(void)
{
    unsigned char room[16];
    OSSL_PARAM request[] = {OSSL_PARAM_END, OSSL_PARAM_END};
    double real = 0;
    size_t width;
    int bits;

    for (width = 1; width <= sizeof room; width++) {
        memset(room, 0xff, sizeof room);
        request[0] = OSSL_PARAM_construct_BN(OSSL_PKEY_PARAM_SECURITY_BITS, room, width);
        CHECK(EVP_PKEY_get_params(public, request) && OSSL_PARAM_get_int(request, &bits) && bits == 128);
        CHECK(request[0].return_size == width && (width == sizeof room || room[width] == 0xff));
        request[0].data_type = OSSL_PARAM_INTEGER;
        /* A signed byte ends at 127. */
        CHECK(EVP_PKEY_get_params(public, request) == (width > 1));
        CHECK(width > 1 ? OSSL_PARAM_get_int(request, &bits) && bits == 128 : reported(BAD_ARGUMENT, "size"));
    }
    request[0] = OSSL_PARAM_construct_double(OSSL_PKEY_PARAM_SECURITY_BITS, &real);
    CHECK(EVP_PKEY_get_params(public, request) && real == 128);
}

static void a_hybrid_signs_in_pieces_and_its_raw_keys_go_in_and_out(void)
{
    const char *name = "p256_qteslapi";
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(library, name, NULL);
    EVP_MD_CTX *ctx = EVP_MD_CTX_new();
    EVP_PKEY *made = NULL, *copy;

    CHECK(EVP_PKEY_keygen_init(maker) == 1 && EVP_PKEY_generate(maker, &made) == 1);
    CHECK(EVP_PKEY_get_size(made) == 4 + 72 + 2592 && EVP_PKEY_get_security_bits(made) == 128);
    CHECK(EVP_PKEY_get_raw_private_key(made, OUT(out)) && out.len == 4 + 121 + 5224 + 14880);
    CHECK((copy = EVP_PKEY_new_raw_private_key_ex(library, name, NULL, IN(out))) != NULL);
    CHECK(EVP_DigestSignInit_ex(ctx, NULL, NULL, library, NULL, copy, NULL));
    CHECK(EVP_DigestSignUpdate(ctx, "on", 2) && EVP_DigestSignUpdate(ctx, "e", 1));
    CHECK(EVP_DigestSignFinal(ctx, OUT(out)) && out.len == 4u + out.bytes[3] + 2592);
    CHECK(EVP_MD_CTX_reset(ctx) && EVP_DigestVerifyInit_ex(ctx, NULL, NULL, library, NULL, made, NULL));
    CHECK(EVP_DigestVerify(ctx, IN(out), (const unsigned char *)"one", 3) == 1);
    EVP_MD_CTX_free(ctx);
    EVP_PKEY_CTX_free(maker);
    EVP_PKEY_free(made);
    EVP_PKEY_free(copy);
}

static void a_key_with_only_a_type_gives_nothing(void)
{
    EVP_KEYMGMT *type = EVP_KEYMGMT_fetch(library, SET, NULL);
    EVP_PKEY *key = EVP_PKEY_new();

    CHECK(EVP_PKEY_set_type_by_keymgmt(key, type));
    CHECK(!EVP_PKEY_get_raw_public_key(key, OUT(out)) && EVP_PKEY_eq(key, public) != 1);
    CHECK(!EVP_PKEY_get_octet_string_param(key, "pub", out.bytes, sizeof out.bytes, &out.len));
    ERR_clear_error();
    EVP_PKEY_free(key);
    EVP_KEYMGMT_free(type);
}

static void decoders_report_our_keys_and_leave_others_alone(void)
{
    EVP_PKEY *ed25519 = EVP_PKEY_Q_keygen(library, NULL, "ED25519"), *key;
    unsigned char *end = out.bytes;

    out.len = (size_t)i2d_PrivateKey(ed25519, &end);
    CHECK((key = decode(&out)) != NULL && EVP_PKEY_eq(key, ed25519) == 1 && ERR_peek_error() == 0);
    EVP_PKEY_free(key);
    EVP_PKEY_free(ed25519);

    load(&out, GOLDEN, ".key.der");
    CHECK((key = decode(&out)) != NULL && EVP_PKEY_eq(key, secret) == 1 && ERR_peek_error() == 0);
    EVP_PKEY_free(key);
    out.bytes[out.len - 1] ^= 1;
    CHECK(decode(&out) == NULL && reported(BAD_KEY, "damaged"));

    load(&out, GOLDEN, ".pub.der");
    memset(out.bytes + 24, 0xff, 4);
    CHECK(decode(&out) == NULL && reported(BAD_KEY, "out of range"));
    for (out.len = 1; out.len < 14904; out.len += out.len < 32 ? 1 : 4957)
        CHECK(decode(&out) == NULL);
    ERR_clear_error();
}

static int is_golden_secret(const OSSL_PARAM params[], void *unused)
{
    const OSSL_PARAM *key = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY);

    (void)unused;
    return key != NULL && equals_file(key->data, key->data_size, GOLDEN, ".key.raw");
}

static int export_decoded(OSSL_DECODER_INSTANCE *from, const OSSL_PARAM *object, void *matched)
{
    const OSSL_PARAM *key = OSSL_PARAM_locate_const(object, OSSL_OBJECT_PARAM_REFERENCE);

    return *(int *)matched =
        OSSL_DECODER_export(from, key->data, key->data_size, is_golden_secret, matched);
}

/* As OpenSSL does when another provider is to manage the key. */
static void a_decoded_key_can_be_exported(void)
{
    OSSL_DECODER *decoder = OSSL_DECODER_fetch(library, SET, "structure=PrivateKeyInfo");
    OSSL_DECODER_CTX *ctx = OSSL_DECODER_CTX_new();
    const unsigned char *next = out.bytes;
    int matched = 0;

    load(&out, GOLDEN, ".key.der");
    CHECK(OSSL_DECODER_CTX_add_decoder(ctx, decoder));
    CHECK(OSSL_DECODER_CTX_set_construct(ctx, export_decoded));
    CHECK(OSSL_DECODER_CTX_set_construct_data(ctx, &matched));
    CHECK(OSSL_DECODER_from_data(ctx, &next, &out.len) && matched && out.len == 0);
    OSSL_DECODER_CTX_free(ctx);
    OSSL_DECODER_free(decoder);
}

static void a_cipher_without_a_passphrase_writes_nothing(void)
{
    OSSL_ENCODER_CTX *ctx =
        OSSL_ENCODER_CTX_new_for_pkey(secret, EVP_PKEY_KEYPAIR, "PEM", "PrivateKeyInfo", NULL);
    BIO *file = BIO_new(BIO_s_mem());

    CHECK(OSSL_ENCODER_CTX_set_cipher(ctx, "AES-256-CBC", NULL));
    CHECK(!OSSL_ENCODER_to_bio(ctx, file) && BIO_pending(file) == 0 && reported(NO_PASSPHRASE, ""));
    CHECK(OSSL_ENCODER_CTX_set_cipher(ctx, NULL, NULL) && OSSL_ENCODER_to_bio(ctx, file));
    CHECK(BIO_read_ex(file, out.bytes, sizeof out.bytes, &out.len));
    CHECK(equals_file(IN(out), GOLDEN, ".key.pem"));
    BIO_free(file);
    OSSL_ENCODER_CTX_free(ctx);
}

static void a_refused_cipher_writes_nothing(void)
{
    OSSL_PARAM not_text[] = {OSSL_PARAM_octet_string("cipher", "AES256", 6), OSSL_PARAM_END};
    OSSL_ENCODER_CTX *ctx =
        OSSL_ENCODER_CTX_new_for_pkey(secret, EVP_PKEY_KEYPAIR, "PEM", "PrivateKeyInfo", NULL);
    BIO *file = BIO_new(BIO_s_mem());

    CHECK(OSSL_ENCODER_CTX_set_passphrase(ctx, (const unsigned char *)"sesame", 6));
    CHECK(!OSSL_ENCODER_CTX_set_cipher(ctx, "sesame", NULL) && !reported(BAD_ARGUMENT, "sesame"));
    CHECK(!OSSL_ENCODER_to_bio(ctx, file) && reported(BAD_ARGUMENT, "must be one of"));
    CHECK(OSSL_ENCODER_CTX_set_cipher(ctx, NULL, NULL) && !OSSL_ENCODER_CTX_set_params(ctx, not_text));
    CHECK(!OSSL_ENCODER_to_bio(ctx, file) && reported(BAD_ARGUMENT, "wrong type"));
    CHECK(BIO_pending(file) == 0);
    BIO_free(file);
    OSSL_ENCODER_CTX_free(ctx);
}

static void generating_refuses_a_seed(void)
{
    OSSL_PARAM seed[] = {OSSL_PARAM_octet_string("seed", out.bytes, 32), OSSL_PARAM_END};
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_name(library, SET, NULL);

    CHECK(EVP_PKEY_keygen_init(ctx) == 1);
    CHECK(!EVP_PKEY_CTX_set_params(ctx, seed) && reported(BAD_ARGUMENT, "takes no \"seed\""));
    EVP_PKEY_CTX_free(ctx);
}

static int verifies(const unsigned char *signature, size_t len, size_t message_len)
{
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(library, public, NULL);
    int valid;

    CHECK(EVP_PKEY_verify_init(ctx) == 1);
    valid = EVP_PKEY_verify(ctx, signature, len, message.bytes, message_len) == 1;
    CHECK(valid ? ERR_peek_error() == 0 : reported(BAD_SIGNATURE, "does not verify"));
    EVP_PKEY_CTX_free(ctx);
    return valid;
}

static void whole_messages(void)
{
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(library, secret, NULL);

    CHECK(verifies(IN(golden), message.len) && !verifies(IN(golden), message.len - 1));
    CHECK(!verifies(golden.bytes, golden.len + 1, message.len) && !verifies(NULL, 0, message.len));

    CHECK(EVP_PKEY_sign_init(ctx) == 1);
    CHECK(EVP_PKEY_sign(ctx, NULL, &out.len, NULL, 99) == 1 && out.len == golden.len);
    out.len--;
    CHECK(EVP_PKEY_sign(ctx, out.bytes, &out.len, IN(message)) <= 0);
    CHECK(reported(BAD_ARGUMENT, "room for 2591"));
    CHECK(EVP_PKEY_sign(ctx, OUT(out), NULL, 99) <= 0 && reported(BAD_ARGUMENT, "no buffer"));
    CHECK(EVP_PKEY_sign(ctx, OUT(out), IN(message)) == 1 && verifies(IN(out), message.len));
    CHECK(EVP_PKEY_sign(ctx, OUT(out), NULL, 0) == 1 && verifies(IN(out), 0));
    EVP_PKEY_CTX_free(ctx);
}

static void streamed_messages(void)
{
    EVP_MD_CTX *ctx = EVP_MD_CTX_new(), *copy = EVP_MD_CTX_new();

    CHECK(EVP_DigestSignInit_ex(ctx, NULL, NULL, library, NULL, secret, NULL) == 1);
    CHECK(EVP_DigestSignUpdate(ctx, message.bytes, 3) && EVP_MD_CTX_copy_ex(copy, ctx));
    CHECK(EVP_DigestSignUpdate(ctx, message.bytes + 3, message.len - 3));
    CHECK(EVP_DigestSignFinal(ctx, OUT(out)) && verifies(IN(out), message.len));
    CHECK(EVP_DigestSignFinal(copy, OUT(out)) && verifies(IN(out), 3));

    /* Starting again keeps the key and forgets the message. */
    CHECK(EVP_DigestSignInit_ex(ctx, NULL, NULL, library, NULL, NULL, NULL) == 1);
    CHECK(EVP_DigestSignFinal(ctx, OUT(out)) && verifies(IN(out), 0));

    CHECK(EVP_MD_CTX_reset(ctx));
    CHECK(EVP_DigestVerifyInit_ex(ctx, NULL, NULL, library, NULL, public, NULL) == 1);
    CHECK(EVP_DigestVerifyUpdate(ctx, message.bytes, 3) && EVP_DigestVerifyFinal(ctx, IN(golden)) == 0);
    CHECK(reported(BAD_SIGNATURE, ""));
    CHECK(EVP_DigestVerifyUpdate(ctx, message.bytes + 3, message.len - 3));
    CHECK(EVP_DigestVerifyFinal(ctx, IN(golden)) == 1);
    EVP_MD_CTX_free(copy);
    EVP_MD_CTX_free(ctx);
}

static void the_message_interface_of_openssl_3_4(void)
{
#if OPENSSL_VERSION_PREREQ(3, 4)
    EVP_SIGNATURE *algorithm = EVP_SIGNATURE_fetch(library, SET, NULL);
    EVP_PKEY_CTX *ctx = EVP_PKEY_CTX_new_from_pkey(library, secret, NULL);

    CHECK(EVP_PKEY_sign_message_init(ctx, algorithm, NULL) == 1);
    CHECK(EVP_PKEY_sign_message_update(ctx, IN(message)) == 1);
    CHECK(EVP_PKEY_sign_message_final(ctx, OUT(out)) == 1 && verifies(IN(out), message.len));
    for (size_t missing = 0; missing < 2; missing++) {
        CHECK(EVP_PKEY_verify_message_init(ctx, algorithm, NULL) == 1);
        CHECK(EVP_PKEY_CTX_set_signature(ctx, IN(golden)) == 1);
        CHECK(EVP_PKEY_verify_message_update(ctx, message.bytes, message.len - missing) == 1);
        CHECK(EVP_PKEY_verify_message_final(ctx) == (missing == 0));
    }
    CHECK(reported(BAD_SIGNATURE, ""));
    EVP_PKEY_CTX_free(ctx);
    EVP_SIGNATURE_free(algorithm);
#endif
}

static void refused_start(EVP_PKEY *key, const char *digest, OSSL_PARAM param, int why, char *words)
{
    EVP_MD_CTX *ctx = EVP_MD_CTX_new();
    OSSL_PARAM params[] = {param, OSSL_PARAM_END};

    CHECK(EVP_DigestSignInit_ex(ctx, NULL, digest, library, NULL, key, params) <= 0);
    CHECK(reported(why, words));
    EVP_MD_CTX_free(ctx);
}

static void signing_refuses_what_it_cannot_honour(void)
{
    OSSL_PARAM none = OSSL_PARAM_END, digest = OSSL_PARAM_utf8_string("digest", "SHA256", 6);
    OSSL_PARAM context = OSSL_PARAM_octet_string("context-string", "x", 1);

    refused_start(public, NULL, none, BAD_KEY, "secret key is needed");
    refused_start(secret, "SHA256", none, BAD_ARGUMENT, "no digest");
    refused_start(secret, NULL, digest, BAD_ARGUMENT, "no digest");
    refused_start(secret, NULL, context, BAD_ARGUMENT, "no context");
}

int main(void)
{
    /* A library context of its own, twice, so that the module is unloaded and loaded again. */
    for (int round = 0; round < 2; round++) {
        OSSL_PROVIDER *standard, *qtesla;

        CHECK((library = OSSL_LIB_CTX_new()) != NULL);
        CHECK((standard = OSSL_PROVIDER_load(library, "default")) != NULL);
        CHECK((qtesla = OSSL_PROVIDER_load(library, "qtesla")) != NULL && ERR_peek_error() == 0);
        load(&pk, GOLDEN, ".pub.raw");
        load(&sk, GOLDEN, ".key.raw");
        load(&golden, GOLDEN, ".sig");
        load(&message, "golden/message", ".txt");
        CHECK((public = EVP_PKEY_new_raw_public_key_ex(library, SET, NULL, IN(pk))) != NULL);
        CHECK((secret = EVP_PKEY_new_raw_private_key_ex(library, SET, NULL, IN(sk))) != NULL);

        raw_keys_go_in_and_out();
        a_key_with_only_a_type_gives_nothing();
        an_integer_comes_at_any_width_that_holds_it();
        a_hybrid_signs_in_pieces_and_its_raw_keys_go_in_and_out();
        decoders_report_our_keys_and_leave_others_alone();
        a_decoded_key_can_be_exported();
        a_cipher_without_a_passphrase_writes_nothing();
        a_refused_cipher_writes_nothing();
        generating_refuses_a_seed();
        whole_messages();
        streamed_messages();
        the_message_interface_of_openssl_3_4();
        signing_refuses_what_it_cannot_honour();

        EVP_PKEY_free(secret);
        EVP_PKEY_free(public);
        CHECK(OSSL_PROVIDER_unload(qtesla) && OSSL_PROVIDER_unload(standard));
        OSSL_LIB_CTX_free(library);
    }
    return 0;
}
