/* An image for the simulated system. It prints, in hex, all that the driver gives it. */

#include "@@core.h"

__attribute__((naked, section(".text.reset"))) void entry(void) {
    __asm__ volatile("call run\n ebreak");
}

static void print(const uint8_t *bytes, size_t length) {
    volatile uint32_t *console = (volatile uint32_t *)CONSOLE;
    for (size_t at = 0; at < 2 * length; at++) *console = "0123456789abcdef"[bytes[at / 2] >> (at % 2 ? 0 : 4) & 15];
    *console = '\n';
}

static uint8_t zeros[32], results[8], blank_key[@@{CORE}_PUBLIC_KEY_BYTES];
static uint8_t public_key[@@{CORE}_PUBLIC_KEY_BYTES], secret_key[@@{CORE}_SECRET_KEY_BYTES];
static uint8_t signature[@@{CORE}_SIGNATURE_BYTES];

void run(void) {
    volatile uint32_t *base = (volatile uint32_t *)WRAPPER;
    static @@{core}_message message = {(const uint8_t *)"message", 7, (const uint8_t *)"ctx", 3};
    results[0] = @@{core}_keygen(base, zeros, public_key, secret_key);
    results[1] = @@{core}_sign(base, secret_key, zeros, &message, signature);
    results[2] = @@{core}_verify(base, 0, signature, &message);
    results[3] = @@{core}_verify(base, public_key, signature, &message);
    message.context_length = 2;
    results[4] = @@{core}_verify(base, 0, signature, &message);
    message.context_length = 256;
    results[5] = @@{core}_verify(base, 0, signature, &message);
    message.context_length = 3;
    results[6] = @@{core}_verify(base, blank_key, signature, &message);
    results[7] = @@{core}_verify(base, 0, signature, &message);
    print(results, sizeof results);
    print(public_key, sizeof public_key);
    print(signature, sizeof signature);
}
