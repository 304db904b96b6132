/* The cases in the file CASES, verified under the set SET. Both come from the command line. */

#include <qtesla_verify.h>

#include "../example/board.h"

#define JOIN(a, b, c) a##b##c
#define NAMED(before, set, after) JOIN(before, set, after)
#define CALL(name) NAMED(qtesla_, SET, _##name)

/* A count, and then for each case the offset and the length of its key, message and signature. */
extern const uint32_t cases[];
__asm__(".section .rodata\n.balign 4\ncases: .incbin \"" CASES "\"\n.text");

#define PART(index, part) (const uint8_t *)cases + cases[1 + 6 * (index) + 2 * (part)], cases[2 + 6 * (index) + 2 * (part)]

static QTESLA_WORK_BUFFER(work, WORK_BYTES);

/* In two pieces, of which the second is not aligned. */
static int hash(const uint8_t *message, size_t len)
{
    return CALL(begin)(work, sizeof work) || CALL(update)(work, sizeof work, message, len > 0)
        || CALL(update)(work, sizeof work, message + (len > 0), len - (len > 0));
}

static int verify(uint32_t index)
{
    return hash(PART(index, 1)) ? QTESLA_VERIFY_NOT_BEGUN : CALL(finish)(work, sizeof work, PART(index, 0), PART(index, 2));
}

static void print_number(uint32_t number)
{
    char text[12], *digit = text + sizeof text - 2;

    digit[0] = '\n', digit[1] = '\0';
    do
        *--digit = (char)('0' + number % 10);
    while (number /= 10);
    print(digit);
}
