/* Prints each case's status, negated. */

#include "cases.h"

int main(void)
{
    for (uint32_t index = 0; index < cases[0]; index++)
        print_number((uint32_t)-verify(index));
    return 0;
}
