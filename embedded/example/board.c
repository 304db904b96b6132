/* The vector table, the start-up code, and semihosting. */

#include <stdint.h>

#include "board.h"

/* From board.ld. */
extern uint32_t stack_top[], bss_start[], bss_end[], image_bytes[];

int main(void);

static void semihost(uint32_t operation, const void *argument)
{
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = argument;

    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text)
{
    enum { SYS_WRITE0 = 0x04 };

    semihost(SYS_WRITE0, text);
}

void stop(int status)
{
    enum { SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };
    const uint32_t reason[] = {APPLICATION_EXIT, (uint32_t)status};

    for (;;)
        semihost(SYS_EXIT_EXTENDED, reason);
}

static void reset(void)
{
    for (volatile uint32_t *word = bss_start; word < bss_end; word++)
        *word = 0;
    stop(main());
}

static void fault(void)
{
    print("fault\n");
    stop(3);
}

/* The architecture reserves entry 7. An image states its length there, so the signature covers it. */
__attribute__((section(".vectors"), used)) static const uintptr_t vectors[16] = {
    [0] = (uintptr_t)stack_top, [1] = (uintptr_t)reset,       [2] = (uintptr_t)fault,
    [3] = (uintptr_t)fault,     [7] = (uintptr_t)image_bytes,
};
