/* board.h on the host. */

#include <stdio.h>

#include "../example/board.h"

void print(const char *text)
{
    fputs(text, stdout);
}
