/* A boot loader that runs the image in its slot only if the trusted key has signed it. */

#include <qtesla_verify.h>

#include "board.h"
#include "trusted_key.h"

/* The slot holds the signature, and then the image. */
#define IMAGE ((const uint32_t *)IMAGE_ADDRESS)
#define SIGNATURE ((const uint8_t *)IMAGE - QTESLA_P_III_SIGNATURE_BYTES)
#define VECTOR_TABLE_OFFSET (*(volatile uint32_t *)0xe000ed08)

enum { STACK_ENTRY = 0, RESET_ENTRY = 1, LENGTH_ENTRY = 7, LEAST_BYTES = 64, MOST_BYTES = 1 << 20 };

_Static_assert(sizeof qtesla_trusted_key == QTESLA_P_III_PUBLIC_KEY_BYTES, "the key is of another set");

static QTESLA_WORK_BUFFER(work, QTESLA_P_III_WORK_BYTES);

static int is_signed(void)
{
    /* Nothing has vouched for the length yet, so it must keep the reading inside the slot. */
    const uint32_t length = IMAGE[LENGTH_ENTRY];

    if (length < LEAST_BYTES || length > MOST_BYTES)
        return 0;
    return qtesla_p_iii_begin(work, sizeof work) == QTESLA_VERIFY_OK
        && qtesla_p_iii_update(work, sizeof work, IMAGE, length) == QTESLA_VERIFY_OK
        && qtesla_p_iii_finish(work, sizeof work, qtesla_trusted_key, sizeof qtesla_trusted_key, SIGNATURE,
                               QTESLA_P_III_SIGNATURE_BYTES) == QTESLA_VERIFY_OK;
}

int main(void)
{
    if (!is_signed()) {
        print("boot: the image is refused\n");
        return 1;
    }
    print("boot: the image is signed\n");
    VECTOR_TABLE_OFFSET = (uint32_t)IMAGE;
    __asm__ volatile("dsb; isb; msr msp, %0; bx %1" : : "r"(IMAGE[STACK_ENTRY]), "r"(IMAGE[RESET_ENTRY]) : "memory");
    __builtin_unreachable();
}
