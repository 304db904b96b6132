/*
 * libqtesla: the qTESLA post-quantum signatures.
 *
 * These rules hold for every function:
 *
 * - A call that can fail returns QTESLA_OK, which is 0, or a negative status.
 * - `set` is the name of a parameter set, such as "qTESLA-p-III", and ends in a zero byte.
 * - `flags` is 0, or any of QTESLA_ALLOW_INSECURE and QTESLA_VERIFY_AFTER_SIGNING joined by |.
 *   A key keeps the flags that it was made or read with.
 * - An input is a pointer to that many readable bytes. It may be NULL if the length is 0.
 * - An output is a buffer and a pointer to its size, which is replaced by the length of the
 *   result. If the result does not fit, the buffer is untouched and the status is
 *   QTESLA_ERROR_SHORT_BUFFER. So NULL with a size of 0 asks for the length.
 * - A key or stream comes from this library and has not been freed. A call that fails to make
 *   one stores NULL.
 * - Any other NULL gives QTESLA_ERROR_NULL_POINTER, unless the function says what it means.
 * - Threads may share whatever they pass as const. Each needs 256 KiB of free stack.
 *
 * `make c-header` generates this file from the Rust source, with cbindgen.
 */

#ifndef QTESLA_H
#define QTESLA_H

#include <stddef.h>
#include <stdint.h>

#define QTESLA_VERSION "0.2.0"
#define QTESLA_VERSION_MAJOR 0
#define QTESLA_VERSION_MINOR 2
#define QTESLA_VERSION_PATCH 0

#if defined(__GNUC__)
#define QTESLA_MUST_USE __attribute__((warn_unused_result))
#else
#define QTESLA_MUST_USE
#endif

/**
 * The flag that allows making keys, signing and verifying with an experimental, withdrawn or
 * broken set. Reading and writing keys is always allowed.
 */
#define QTESLA_ALLOW_INSECURE 1

/**
 * The flag that verifies each signature before releasing it, which catches most faults in the
 * signer. One that fails is withheld, with QTESLA_ERROR_INTERNAL.
 */
#define QTESLA_VERIFY_AFTER_SIGNING 4

/**
 * PKCS#8 or SubjectPublicKeyInfo, as text with no zero byte at its end.
 */
#define QTESLA_FORMAT_PEM 1

/**
 * PKCS#8 or SubjectPublicKeyInfo.
 */
#define QTESLA_FORMAT_DER 2

/**
 * The specification's bytes, which do not name their set.
 */
#define QTESLA_FORMAT_RAW 3

/**
 * The length of a key's seed, and of the randomness of a signature.
 */
#define QTESLA_SEED_BYTES 32

/**
 * The length of a fingerprint.
 */
#define QTESLA_FINGERPRINT_BYTES 32

/**
 * The call succeeded, or the signature is valid.
 */
#define QTESLA_OK 0

/**
 * The signature does not verify, whatever is wrong with its bytes or its length.
 */
#define QTESLA_ERROR_BAD_SIGNATURE -1

/**
 * A pointer that the call needs is NULL.
 */
#define QTESLA_ERROR_NULL_POINTER -2

/**
 * An output does not fit. Its size now holds the length that is needed.
 */
#define QTESLA_ERROR_SHORT_BUFFER -3

/**
 * A flag, a format or a length is not one that the call takes.
 */
#define QTESLA_ERROR_BAD_ARGUMENT -4

/**
 * No parameter set has that name.
 */
#define QTESLA_ERROR_UNKNOWN_SET -5

/**
 * The set is experimental, withdrawn or broken, and QTESLA_ALLOW_INSECURE was not given.
 */
#define QTESLA_ERROR_INSECURE_SET -6

/**
 * A key or stream belongs to another set, or a raw key needs its set named.
 */
#define QTESLA_ERROR_WRONG_SET -7

/**
 * A key is damaged, of another algorithm, or the other half of the pair.
 */
#define QTESLA_ERROR_BAD_KEY -8

/**
 * A key is encrypted, and the passphrase is missing or wrong.
 */
#define QTESLA_ERROR_PASSPHRASE -9

/**
 * The operating system gave no randomness.
 */
#define QTESLA_ERROR_RANDOM -10

/**
 * The library failed through no fault of the caller.
 */
#define QTESLA_ERROR_INTERNAL -11

/**
 * A checked public key, with the work that does not depend on a message already done.
 */
typedef struct qtesla_public_key qtesla_public_key;

/**
 * A checked secret key, with the work that does not depend on a message already done.
 */
typedef struct qtesla_secret_key qtesla_secret_key;

/**
 * A message that arrives in pieces. Its signatures are those of the whole message.
 */
typedef struct qtesla_stream qtesla_stream;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Makes a pair of raw keys.
 */
QTESLA_MUST_USE
int qtesla_keypair(const char *set,
                   uint32_t flags,
                   uint8_t *public_key,
                   size_t *public_key_len,
                   uint8_t *secret_key,
                   size_t *secret_key_len);

/**
 * Signs a message with a raw secret key. The signature is detached.
 */
QTESLA_MUST_USE
int qtesla_sign(const char *set,
                uint32_t flags,
                const uint8_t *secret_key,
                size_t secret_key_len,
                const uint8_t *message,
                size_t message_len,
                uint8_t *signature,
                size_t *signature_len);

/**
 * Checks a detached signature with a raw public key. Only QTESLA_OK means that it is valid.
 */
QTESLA_MUST_USE
int qtesla_verify(const char *set,
                  uint32_t flags,
                  const uint8_t *public_key,
                  size_t public_key_len,
                  const uint8_t *message,
                  size_t message_len,
                  const uint8_t *signature,
                  size_t signature_len);

/**
 * Derives a pair of raw keys from a seed of QTESLA_SEED_BYTES, which is as secret as the key.
 */
QTESLA_MUST_USE
int qtesla_keypair_from_seed(const char *set,
                             uint32_t flags,
                             const uint8_t *seed,
                             size_t seed_len,
                             uint8_t *public_key,
                             size_t *public_key_len,
                             uint8_t *secret_key,
                             size_t *secret_key_len);

/**
 * Signs with given randomness, of QTESLA_SEED_BYTES. Use it only to reproduce test vectors:
 * outside the final revision, one value used with both a key and a damaged copy reveals the key.
 */
QTESLA_MUST_USE
int qtesla_sign_with_randomness(const char *set,
                                uint32_t flags,
                                const uint8_t *secret_key,
                                size_t secret_key_len,
                                const uint8_t *randomness,
                                size_t randomness_len,
                                const uint8_t *message,
                                size_t message_len,
                                uint8_t *signature,
                                size_t *signature_len);

/**
 * Reads a public key in any format, or takes it from an X.509 certificate without checking that.
 * With a NULL `set`, the bytes decide the set.
 */
QTESLA_MUST_USE
int qtesla_public_key_read(const char *set,
                           uint32_t flags,
                           const uint8_t *file,
                           size_t file_len,
                           qtesla_public_key **key);

/**
 * Writes a public key in one of the QTESLA_FORMAT formats.
 */
QTESLA_MUST_USE
int qtesla_public_key_write(const qtesla_public_key *key,
                            int format,
                            uint8_t *file,
                            size_t *file_len);

/**
 * The name of the key's set, as a static string, or NULL for a NULL key.
 */
const char *qtesla_public_key_set_name(const qtesla_public_key *key);

/**
 * Gives the SHA-256 of the raw public key, which has QTESLA_FINGERPRINT_BYTES.
 */
QTESLA_MUST_USE
int qtesla_public_key_fingerprint(const qtesla_public_key *key,
                                  uint8_t *fingerprint,
                                  size_t *fingerprint_len);

/**
 * Checks a detached signature. Only QTESLA_OK means that it is valid.
 */
QTESLA_MUST_USE
int qtesla_public_key_verify(const qtesla_public_key *key,
                             const uint8_t *message,
                             size_t message_len,
                             const uint8_t *signature,
                             size_t signature_len);

/**
 * Frees a public key. NULL is ignored.
 */
void qtesla_public_key_free(qtesla_public_key *key);

/**
 * Makes a secret key.
 */
QTESLA_MUST_USE
int qtesla_secret_key_generate(const char *set,
                               uint32_t flags,
                               qtesla_secret_key **key);

/**
 * Reads a secret key in any format. With a NULL `set`, the bytes decide the set.
 * `passphrase` may be NULL unless the key is encrypted.
 */
QTESLA_MUST_USE
int qtesla_secret_key_read(const char *set,
                           uint32_t flags,
                           const uint8_t *file,
                           size_t file_len,
                           const char *passphrase,
                           size_t passphrase_len,
                           qtesla_secret_key **key);

/**
 * Writes a secret key in one of the QTESLA_FORMAT formats. Wipe the buffer after use.
 * Unless `passphrase` is NULL, the key is encrypted with it, and it must not be empty.
 */
QTESLA_MUST_USE
int qtesla_secret_key_write(const qtesla_secret_key *key,
                            int format,
                            const char *passphrase,
                            size_t passphrase_len,
                            uint8_t *file,
                            size_t *file_len);

/**
 * Makes a copy of the public half, which is freed on its own.
 */
QTESLA_MUST_USE
int qtesla_secret_key_public(const qtesla_secret_key *key,
                             qtesla_public_key **public_key);

/**
 * Signs a message. The signature is detached.
 */
QTESLA_MUST_USE
int qtesla_secret_key_sign(const qtesla_secret_key *key,
                           const uint8_t *message,
                           size_t message_len,
                           uint8_t *signature,
                           size_t *signature_len);

/**
 * Wipes and frees a secret key. NULL is ignored.
 */
void qtesla_secret_key_free(qtesla_secret_key *key);

/**
 * Gives the lengths of a set's raw keys and of its signatures.
 */
QTESLA_MUST_USE
int qtesla_sizes(const char *set,
                 size_t *public_key_len,
                 size_t *secret_key_len,
                 size_t *signature_len);

/**
 * Describes a status. The string is static, and never NULL.
 */
const char *qtesla_strerror(int status);

/**
 * Says in detail why this thread's last failing call failed, or is empty if none has.
 * The string holds no secret. It lasts until the thread's next failure or its end.
 */
const char *qtesla_last_error(void);

/**
 * Starts an empty message for any key of `key`'s set. The stream does not hold on to `key`.
 */
QTESLA_MUST_USE int qtesla_stream_new(const qtesla_public_key *key, qtesla_stream **stream);

/**
 * Appends to the message.
 */
QTESLA_MUST_USE
int qtesla_stream_update(qtesla_stream *stream,
                         const uint8_t *piece,
                         size_t piece_len);

/**
 * Signs the message so far. The stream can go on.
 */
QTESLA_MUST_USE
int qtesla_stream_sign(const qtesla_stream *stream,
                       const qtesla_secret_key *key,
                       uint8_t *signature,
                       size_t *signature_len);

/**
 * Checks a signature on the message so far. Only QTESLA_OK means that it is valid.
 */
QTESLA_MUST_USE
int qtesla_stream_verify(const qtesla_stream *stream,
                         const qtesla_public_key *key,
                         const uint8_t *signature,
                         size_t signature_len);

/**
 * Frees a stream. NULL is ignored.
 */
void qtesla_stream_free(qtesla_stream *stream);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* QTESLA_H */
