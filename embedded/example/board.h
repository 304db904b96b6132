/* What the programs need of Arm's MPS2 board with a Cortex-M4, as qemu models it. */

#ifndef BOARD_H
#define BOARD_H

/* Both go to the debugger, through semihosting. */
void print(const char *text);
_Noreturn void stop(int status);

#endif
