/* Each misuse has its own status. Every buffer is on the heap at its exact size, so that valgrind
 * sees any access outside it. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases.h"

#define EXPECT(call, status) \
    if ((call) != QTESLA_VERIFY_##status) \
        return printf("line %d is not %s\n", __LINE__, #status), 1

typedef struct {
    uint8_t *bytes;
    size_t len;
} copy;

static copy copy_of(const uint8_t *bytes, size_t len)
{
    return (copy){memcpy(malloc(len), bytes, len), len};
}

static copy key, message, signature;
static uint8_t *buffer;

static int begun(void)
{
    return CALL(begin)(buffer, WORK_BYTES) || CALL(update)(buffer, WORK_BYTES, message.bytes, message.len);
}

static int finish(const uint8_t *key, size_t key_len, const uint8_t *signature, size_t signature_len)
{
    return CALL(finish)(buffer, WORK_BYTES, key, key_len, signature, signature_len);
}

#define KEY key.bytes, key.len
#define SIGNATURE signature.bytes, signature.len

int main(void)
{
    key = copy_of(PART(0, 0)), message = copy_of(PART(0, 1)), signature = copy_of(PART(0, 2));
    buffer = calloc(WORK_BYTES, 1);
    EXPECT(verify(0), OK);

    EXPECT(finish(KEY, SIGNATURE), NOT_BEGUN);
    EXPECT(CALL(update)(buffer, WORK_BYTES, "", 0), NOT_BEGUN);
    EXPECT(begun() ? 1 : finish(KEY, SIGNATURE), OK);
    EXPECT(finish(KEY, SIGNATURE), NOT_BEGUN);

    EXPECT(CALL(begin)(NULL, WORK_BYTES), NULL_POINTER);
    EXPECT(CALL(begin)(buffer, WORK_BYTES - 1), SHORT_BUFFER);
    EXPECT(CALL(begin)(buffer + 4, WORK_BYTES), MISALIGNED_BUFFER);
    EXPECT(CALL(update)(NULL, WORK_BYTES, "", 0), NULL_POINTER);
    EXPECT(CALL(finish)(buffer, 0, KEY, SIGNATURE), SHORT_BUFFER);

    /* A refused piece must not leave a shorter message that passes. */
    EXPECT(begun() ? 1 : CALL(update)(buffer, WORK_BYTES, NULL, 1), NULL_POINTER);
    EXPECT(finish(KEY, SIGNATURE), NOT_BEGUN);
    EXPECT(begun() ? 1 : CALL(update)(buffer, WORK_BYTES, buffer + WORK_BYTES - 1, 1), OVERLAPPING_BUFFER);
    EXPECT(finish(KEY, SIGNATURE), NOT_BEGUN);
    EXPECT(begun() ? 1 : CALL(update)(buffer, WORK_BYTES - 1, "x", 1), SHORT_BUFFER);
    EXPECT(finish(KEY, SIGNATURE), NOT_BEGUN);
    EXPECT(begun() ? 1 : CALL(update)(buffer, 4, "x", 1), SHORT_BUFFER);
    EXPECT(finish(KEY, SIGNATURE), NOT_BEGUN);
    EXPECT(begun() ? 1 : CALL(update)(buffer, WORK_BYTES, "x", (size_t)-1), IMPOSSIBLE_LENGTH);
    EXPECT(finish(KEY, SIGNATURE), NOT_BEGUN);
    EXPECT(begun() || CALL(update)(buffer, WORK_BYTES, NULL, 0) ? 1 : finish(KEY, SIGNATURE), OK);

    EXPECT(begun() ? 1 : finish(NULL, key.len, SIGNATURE), NULL_POINTER);
    EXPECT(begun() ? 1 : finish(KEY, NULL, signature.len), NULL_POINTER);
    EXPECT(begun() ? 1 : finish(KEY, buffer, signature.len), OVERLAPPING_BUFFER);
    EXPECT(begun() ? 1 : finish(key.bytes + 1, key.len - 1, SIGNATURE), KEY_LENGTH);
    EXPECT(begun() ? 1 : finish(NULL, 0, SIGNATURE), KEY_LENGTH);
    EXPECT(begun() ? 1 : finish(KEY, signature.bytes + 1, signature.len - 1), SIGNATURE_LENGTH);
    EXPECT(begun() || CALL(update)(buffer, WORK_BYTES, "x", 1) ? 1 : finish(KEY, SIGNATURE), BAD_SIGNATURE);
    for (int erased = 0; erased <= 0xff; erased += 0xff) {
        memset(key.bytes, erased, key.len);
        EXPECT(begun() ? 1 : finish(KEY, SIGNATURE), BAD_KEY);
    }
    print_number((uint32_t)key.len);
    print_number((uint32_t)signature.len);
    return 0;
}
