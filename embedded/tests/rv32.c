/* board.h for a program with no C library, under qemu-riscv32. */

#include "../example/board.h"

int main(void);

static void system_call(long number, long first, const void *second, long third)
{
    register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a7 __asm__("a7") = number;
    register const void *a1 __asm__("a1") = second;

    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

void print(const char *text)
{
    enum { WRITE = 64 };

    for (; *text; text++)
        system_call(WRITE, 1, text, 1);
}

void _start(void)
{
    enum { EXIT = 93 };

    system_call(EXIT, main(), 0, 0);
}
