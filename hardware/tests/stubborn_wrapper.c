/* The driver against a stand-in for the wrapper, which still shows the last operation's "valid".
   It takes START late or never, or ends early. Each line that this prints is one call's result. */

#include <stdio.h>

static void after_access(void);
static int timed_out(unsigned polls);
#define QTESLA_HW_BARRIER after_access
#define QTESLA_HW_TIMED_OUT timed_out
#include "@@core.c"

#define STALE (OWN(STATUS_READY) | OWN(STATUS_DONE))
#define OPEN (OWN(STATUS_WANTS_LENGTH) | OWN(STATUS_CAN_WRITE) | OWN(STATUS_CAN_READ))

static volatile uint32_t registers[1024];
static unsigned start_lands_at, accesses, accesses_taken, result;

static void after_access(void) {
    if (++accesses == accesses_taken) registers[0] = STALE | result << OWN(STATUS_RESULT_SHIFT);
}

static int timed_out(unsigned polls) {
    if (accesses == 1 && polls == start_lands_at) registers[0] = OPEN;
    return polls > 100;
}

static void reset(unsigned lands_at, unsigned taken, unsigned verdict) {
    registers[0] = STALE;
    start_lands_at = lands_at, accesses = 0, accesses_taken = taken, result = verdict;
}

int main(void) {
    static uint8_t key[OWN(PUBLIC_KEY_BYTES)], secret[OWN(SECRET_KEY_BYTES)], signature[OWN(SIGNATURE_BYTES)];
    const @@{core}_message message = {key, 4};
    /* START, three lengths and the words. */
    const unsigned whole = 4 + (sizeof key + sizeof signature + message.length) / 4, never = 999;

    reset(0, whole, OWN(RESULT_OK));
    printf("wrong-core %d\n", @@{core}_verify(registers, key, signature, &message));
    printf("wrong-core-keygen %d\n", @@{core}_keygen(registers, key, key, secret));
    printf("wrong-core-sign %d\n", @@{core}_sign(registers, secret, key, &message, signature));
    printf("wrong-core-writes %u\n", accesses);
    registers[OWN(IDENTITY) / 4] = OWN(OWN_IDENTITY);
    printf("blank %d\n", @@{core}_verify(registers, key, signature, &message));
    key[100] = 1;
    reset(9, whole, OWN(RESULT_OK));
    printf("late-valid %d\n", @@{core}_verify(registers, key, signature, &message));
    reset(9, whole, OWN(RESULT_INVALID));
    printf("late-forged %d\n", @@{core}_verify(registers, key, signature, &message));
    reset(0, whole - 1, OWN(RESULT_OK));
    printf("cut-short %d\n", @@{core}_verify(registers, key, signature, &message));
    reset(never, whole, OWN(RESULT_OK));
    printf("refused-verify %d\n", @@{core}_verify(registers, key, signature, &message));
    reset(never, whole, OWN(RESULT_OK));
    printf("refused-keygen %d\n", @@{core}_keygen(registers, key, key, secret));
    reset(never, whole, OWN(RESULT_OK));
    printf("refused-sign %d\n", @@{core}_sign(registers, secret, key, &message, signature));
    return 0;
}
