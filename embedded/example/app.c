/* The image that the boot loader checks. */

#include "board.h"

int main(void)
{
    print("app: hello\n");
    return 0;
}
