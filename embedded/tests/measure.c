/* Prints the first case's status, its bytes of RAM and its instructions, on the board under `-icount shift=0`. */

#include "cases.h"

#define TIMER ((volatile uint32_t *)0x40000000)
enum { CONTROL, VALUE, RELOAD, INSTRUCTIONS_PER_TICK = 40 };

static const uint32_t PAINT = 0xa5c3e187;
extern uint32_t bss_end[];

int main(void)
{
    volatile uint32_t *top, *lowest;

    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (lowest = bss_end; lowest < top; lowest++)
        *lowest = PAINT;
    TIMER[RELOAD] = TIMER[VALUE] = UINT32_MAX;
    TIMER[CONTROL] = 1;

    const int status = verify(0);
    const uint32_t ticks = UINT32_MAX - TIMER[VALUE];

    for (lowest = bss_end; *lowest == PAINT; lowest++)
        ;
    print_number((uint32_t)-status);
    print_number(sizeof work + 4 * (uint32_t)(top - lowest));
    print_number(ticks * INSTRUCTIONS_PER_TICK);
    return 0;
}
