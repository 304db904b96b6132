/* Verifies qTESLA signatures with no heap. docs/embedded.md has the sizes and an example.
 *
 *     static QTESLA_WORK_BUFFER(work, QTESLA_P_III_WORK_BYTES);
 *
 *     if (qtesla_p_iii_begin(work, sizeof work) == QTESLA_VERIFY_OK
 *         && qtesla_p_iii_update(work, sizeof work, piece, piece_len) == QTESLA_VERIFY_OK    (for each piece)
 *         && qtesla_p_iii_finish(work, sizeof work, key, key_len, signature, signature_len) == QTESLA_VERIFY_OK)
 *         ...
 *
 * Test every status: a call that does not get the work buffer cannot tell `finish` that it lost a
 * piece. The key and the signature are raw. They are read where they lie, at any alignment, and must not
 * change during the call. The library has no state outside the work buffer. */

#ifndef QTESLA_VERIFY_H
#define QTESLA_VERIFY_H

#include <stddef.h>
#include <stdint.h>

#define QTESLA_P_I_PUBLIC_KEY_BYTES 14880
#define QTESLA_P_I_SIGNATURE_BYTES 2592
#define QTESLA_P_I_WORK_BYTES 10688

#define QTESLA_P_III_PUBLIC_KEY_BYTES 38432
#define QTESLA_P_III_SIGNATURE_BYTES 5664
#define QTESLA_P_III_WORK_BYTES 19904

/* A work buffer's address must be a multiple of this. */
#define QTESLA_WORK_ALIGNMENT 8
/* Declares such a buffer. */
#define QTESLA_WORK_BUFFER(name, bytes) uint64_t name[((bytes) + 7) / 8]

#define QTESLA_VERIFY_OK 0
/* The signature does not verify. */
#define QTESLA_VERIFY_BAD_SIGNATURE (-1)
/* A pointer is null. Only one whose length is 0 may be. */
#define QTESLA_VERIFY_NULL_POINTER (-2)
/* The work buffer is shorter than the set's WORK_BYTES. */
#define QTESLA_VERIFY_SHORT_BUFFER (-3)
/* The work buffer is not aligned. */
#define QTESLA_VERIFY_MISALIGNED_BUFFER (-4)
/* An input lies inside the work buffer. */
#define QTESLA_VERIFY_OVERLAPPING_BUFFER (-5)
/* The work buffer holds no message of this set: none was begun, or a failure or `finish` ended it. */
#define QTESLA_VERIFY_NOT_BEGUN (-6)
/* The key, or the signature, does not have the set's length. */
#define QTESLA_VERIFY_KEY_LENGTH (-7)
#define QTESLA_VERIFY_SIGNATURE_LENGTH (-8)
/* The key is damaged, or blank, as erased flash is. */
#define QTESLA_VERIFY_BAD_KEY (-9)
/* A length is negative when read as signed, or runs past the end of memory. */
#define QTESLA_VERIFY_IMPOSSIBLE_LENGTH (-10)

#if defined(__GNUC__)
#define QTESLA_VERIFY_MUST_USE __attribute__((warn_unused_result))
#else
#define QTESLA_VERIFY_MUST_USE
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Starts an empty message in the work buffer. */
QTESLA_VERIFY_MUST_USE
int qtesla_p_i_begin(void *work, size_t work_len);
QTESLA_VERIFY_MUST_USE
int qtesla_p_iii_begin(void *work, size_t work_len);

/* Appends to the message. */
QTESLA_VERIFY_MUST_USE
int qtesla_p_i_update(void *work, size_t work_len, const void *piece, size_t piece_len);
QTESLA_VERIFY_MUST_USE
int qtesla_p_iii_update(void *work, size_t work_len, const void *piece, size_t piece_len);

/* Ends the message. Returns QTESLA_VERIFY_OK only if the signature is valid. */
QTESLA_VERIFY_MUST_USE
int qtesla_p_i_finish(void *work, size_t work_len, const uint8_t *key, size_t key_len,
                      const uint8_t *signature, size_t signature_len);
QTESLA_VERIFY_MUST_USE
int qtesla_p_iii_finish(void *work, size_t work_len, const uint8_t *key, size_t key_len,
                        const uint8_t *signature, size_t signature_len);

#ifdef __cplusplus
}
#endif

#endif
