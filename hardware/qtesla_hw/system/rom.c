/* The boot ROM. machine.py has the memory map, and defines its addresses. */

#include "@@core.h"

typedef struct {
    uint32_t image_bytes, signature_bytes;
    uint8_t signature[(@@{CORE}_SIGNATURE_BYTES + 3) / 4 * 4];
    uint32_t image[];
} flash_layout;

/* The stack is the ROM's only writable data. A trap ends the run. */
__attribute__((naked, section(".text.reset"))) void reset(void) {
    __asm__ volatile("li sp, %0\n call boot\n ebreak" : : "i"(RAM + RAM_BYTES));
}

void boot(void) {
    const flash_layout *flash = (const flash_layout *)FLASH;
    const uint32_t length = flash->image_bytes;
    if (length > LARGEST_IMAGE || flash->signature_bytes != @@{CORE}_SIGNATURE_BYTES) return;

    /* Flash could change after it was read, so what is verified is the copy that will run. Bytes
       past the length are not signed, and stay out of it. */
    volatile uint32_t *copy = (volatile uint32_t *)RAM;
    for (uint32_t at = 0; at < length / 4; at++) copy[at] = flash->image[at];
    if (length % 4) copy[length / 4] = flash->image[length / 4] & ((1u << 8 * (length % 4)) - 1);

    const @@{core}_message image = {.bytes = (const uint8_t *)RAM, .length = length};
    const int result = @@{core}_verify(
        (volatile uint32_t *)WRAPPER, (const uint8_t *)FUSES, flash->signature, &image);
    if (result == @@{CORE}_RESULT_OK) ((void (*)(void))RAM)();
}
