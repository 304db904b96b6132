/* Freestanding. After an error the core is DONE, which ends every wait, so the steps fall through. */

#include "@@core.h"

#define OWN(name) @@{CORE}_##name
#define REGISTER(name) base[OWN(name) / 4]

static int await(volatile uint32_t *base, uint32_t flag) {
    uint32_t status;
    do status = REGISTER(STATUS);
    while (!(status & (flag | OWN(STATUS_DONE))));
    return (status & flag) != 0;
}

static void start(volatile uint32_t *base, uint32_t operation) {
    /* Neither flag: an earlier caller left its operation half done. */
    if (!(REGISTER(STATUS) & (OWN(STATUS_READY) | OWN(STATUS_DONE)))) REGISTER(ABORT) = 0;
    while (!(REGISTER(STATUS) & OWN(STATUS_READY))) {}
    REGISTER(START) = operation;
}

typedef struct {
    const uint8_t *bytes;
    size_t length;
} part;

/* The parts make one packet. */
static void send_parts(volatile uint32_t *base, const part *parts, size_t count) {
    uint32_t left = 0, word = 0, shift = 0;
    for (size_t i = 0; i < count; i++) left += (uint32_t)parts[i].length;
    if (!await(base, OWN(STATUS_WANTS_LENGTH))) return;
    REGISTER(LENGTH) = left;
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at < parts[i].length; at++) {
            word |= (uint32_t)parts[i].bytes[at] << shift;
            shift += 8;
            if (--left != 0 && shift < 32) continue;
            if (!await(base, OWN(STATUS_CAN_WRITE))) return;
            REGISTER(DATA) = word;
            word = shift = 0;
        }
    }
}

static void send(volatile uint32_t *base, const uint8_t *bytes, size_t length) {
    const part whole = {bytes, length};
    send_parts(base, &whole, 1);
}

#if OWN(HAS_CONTEXT)
static int fits(const @@{core}_message *message) {
    return message->context_length <= 255 && message->length <= UINT32_MAX - 2 - message->context_length;
}

static void send_message(volatile uint32_t *base, const @@{core}_message *message) {
    const uint8_t prefix[] = {0, (uint8_t)message->context_length};
    const part parts[] = {
        {prefix, 2}, {message->context, message->context_length}, {message->bytes, message->length}};
    send_parts(base, parts, 3);
}
#else
static int fits(const @@{core}_message *message) { return message->length <= UINT32_MAX - 2; }

static void send_message(volatile uint32_t *base, const @@{core}_message *message) {
    send(base, message->bytes, message->length);
}
#endif

static void receive(volatile uint32_t *base, uint8_t *bytes, size_t length) {
    uint32_t word = 0;
    for (size_t at = 0; at < length; at++, word >>= 8) {
        if (at % 4 == 0) {
            if (!await(base, OWN(STATUS_CAN_READ))) return;
            word = REGISTER(DATA);
        }
        bytes[at] = (uint8_t)word;
    }
}

static int finish(volatile uint32_t *base) {
    uint32_t status;
    do status = REGISTER(STATUS);
    while (!(status & OWN(STATUS_DONE)));
    return (int)((status & OWN(STATUS_RESULT)) >> OWN(STATUS_RESULT_SHIFT));
}

int @@{core}_keygen(volatile uint32_t *base, const uint8_t seed[32], uint8_t *public_key,
    uint8_t *secret_key) {
    start(base, OWN(OPERATION_KEYGEN));
    send(base, seed, 32);
    receive(base, public_key, OWN(PUBLIC_KEY_BYTES));
    receive(base, secret_key, OWN(SECRET_KEY_BYTES));
    return finish(base);
}

int @@{core}_sign(volatile uint32_t *base, const uint8_t *secret_key, const uint8_t randomness[32],
    const @@{core}_message *message, uint8_t *signature) {
    if (!fits(message)) return OWN(RESULT_TOO_LONG);
    start(base, OWN(OPERATION_SIGN));
    send(base, secret_key, OWN(SECRET_KEY_BYTES));
    send(base, randomness, 32);
    send_message(base, message);
    receive(base, signature, OWN(SIGNATURE_BYTES));
    return finish(base);
}

int @@{core}_verify(volatile uint32_t *base, const uint8_t *public_key, const uint8_t *signature,
    const @@{core}_message *message) {
    if (!fits(message)) return OWN(RESULT_TOO_LONG);
    if (!public_key && !OWN(KEEPS_KEY)) return OWN(RESULT_BAD_KEY);
    start(base, public_key ? OWN(OPERATION_VERIFY) : OWN(OPERATION_VERIFY_AGAIN));
    if (public_key) send(base, public_key, OWN(PUBLIC_KEY_BYTES));
    send(base, signature, OWN(SIGNATURE_BYTES));
    send_message(base, message);
    return finish(base);
}
