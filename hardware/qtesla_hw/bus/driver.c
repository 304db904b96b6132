/* Freestanding. Each step says whether the wrapper took all of it, and only then does the next run. */

#include "@@core.h"

#define OWN(name) @@{CORE}_##name

#ifndef QTESLA_HW_READ
#define QTESLA_HW_READ(base, offset) ((base)[(offset) / 4])
#endif

#ifndef QTESLA_HW_WRITE
#define QTESLA_HW_WRITE(base, offset, value) ((base)[(offset) / 4] = (value))
#endif

#ifndef QTESLA_HW_BARRIER
#define QTESLA_HW_BARRIER() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#endif

/* A poll takes two of the core's cycles or more, so this outlasts any operation. */
#ifndef QTESLA_HW_TIMED_OUT
#define QTESLA_HW_TIMED_OUT(polls) ((polls) >> 28)
#endif

typedef @@{core}_part part;

typedef struct {
    volatile uint32_t *base;
    /* STATUS as the last wait left it, or 0 if that timed out. */
    uint32_t status;
} call;

static void put(const call *c, uint32_t offset, uint32_t value) {
    QTESLA_HW_WRITE(c->base, offset, value);
    QTESLA_HW_BARRIER();
}

static int result_in(uint32_t status) {
    return (int)((status & OWN(STATUS_RESULT)) >> OWN(STATUS_RESULT_SHIFT));
}

/* Waits for `flag`. It gives up once STATUS, under `mask`, equals `ending`. */
static int await_unless(call *c, uint32_t flag, uint32_t mask, uint32_t ending) {
    for (uint32_t polls = 0; !QTESLA_HW_TIMED_OUT(polls); polls++) {
        c->status = QTESLA_HW_READ(c->base, OWN(STATUS));
        if (c->status & flag) return 1;
        if ((c->status & mask) == ending) return 0;
    }
    c->status = 0;
    return 0;
}

#define NEVER 0, 1

/* After an error DONE comes early. */
static int await(call *c, uint32_t flag) {
    return await_unless(c, flag, OWN(STATUS_DONE), OWN(STATUS_DONE));
}

#if OWN(HAS_STREAMS)
#define BEGUN OWN(STATUS_RUNNING)

static int send_parts(call *c, const part *parts, size_t count) {
    return @@{core}_send(c->base, parts, count) == 0;
}
#else
#define BEGUN OWN(STATUS_WANTS_LENGTH)

/* The parts make one packet. */
static int send_parts(call *c, const part *parts, size_t count) {
    uint32_t left = 0, word = 0, shift = 0;
    for (size_t i = 0; i < count; i++) left += (uint32_t)parts[i].length;
    if (!await(c, OWN(STATUS_WANTS_LENGTH))) return 0;
    put(c, OWN(LENGTH), left);
    for (size_t i = 0; i < count; i++) {
        for (size_t at = 0; at < parts[i].length; at++) {
            word |= (uint32_t)parts[i].bytes[at] << shift;
            shift += 8;
            if (--left != 0 && shift < 32) continue;
            if (!await(c, OWN(STATUS_CAN_WRITE))) return 0;
            put(c, OWN(DATA), word);
            word = shift = 0;
        }
    }
    return 1;
}
#endif

static int is_this_core(volatile uint32_t *base) {
    return QTESLA_HW_READ(base, OWN(IDENTITY)) == OWN(OWN_IDENTITY);
}

/* Until the operation has begun, DONE and RESULT may still be those of the last one. */
static int start(call *c, uint32_t operation) {
    /* Neither flag: an earlier caller left its operation half done. */
    if (!(QTESLA_HW_READ(c->base, OWN(STATUS)) & (OWN(STATUS_READY) | OWN(STATUS_DONE)))) put(c, OWN(ABORT), 0);
    if (!await_unless(c, OWN(STATUS_READY), NEVER)) return 0;
    put(c, OWN(START), operation);
    if (operation != OWN(OPERATION_VERIFY_AGAIN)) return await_unless(c, BEGUN, NEVER);
    /* With no key kept, the core ends at once. */
    const uint32_t no_key = OWN(STATUS_DONE) | OWN(RESULT_BAD_KEY) << OWN(STATUS_RESULT_SHIFT);
    return await_unless(c, BEGUN, OWN(STATUS_DONE) | OWN(STATUS_RESULT), no_key);
}

static int send(call *c, const uint8_t *bytes, size_t length) {
    const part whole = {bytes, length};
    return send_parts(c, &whole, 1);
}

#if OWN(HAS_CONTEXT)
static int fits(const @@{core}_message *message) {
    return message->context_length <= 255 && message->length <= UINT32_MAX - 2 - message->context_length;
}

static int send_message(call *c, const @@{core}_message *message) {
    const uint8_t prefix[] = {0, (uint8_t)message->context_length};
    const part parts[] = {
        {prefix, 2}, {message->context, message->context_length}, {message->bytes, message->length}};
    return send_parts(c, parts, 3);
}
#else
static int fits(const @@{core}_message *message) { return message->length <= UINT32_MAX - 2; }

static int send_message(call *c, const @@{core}_message *message) {
    return send(c, message->bytes, message->length);
}
#endif

/* RESULT_OK counts only after a whole exchange. A core that does not answer is wiped. */
static int finish(call *c, int is_whole) {
    if (is_whole && await(c, OWN(STATUS_DONE))) return result_in(c->status);
    if (result_in(c->status) != OWN(RESULT_OK)) return result_in(c->status);
    put(c, OWN(ABORT), 0);
    return OWN(RESULT_NO_ANSWER);
}

#if !OWN(VERIFIES_ONLY)
static int receive(call *c, uint8_t *bytes, size_t length) {
#if OWN(HAS_STREAMS)
    /* A FIFO may have taken the whole reply between two polls. */
    const int has_reply = await(c, OWN(STATUS_CAN_READ))
        || ((c->status & OWN(STATUS_DONE)) && result_in(c->status) == OWN(RESULT_OK));
    return has_reply && @@{core}_receive(c->base, bytes, length) == 0;
#else
    uint32_t word = 0;
    for (size_t at = 0; at < length; at++, word >>= 8) {
        if (at % 4 == 0) {
            if (!await(c, OWN(STATUS_CAN_READ))) return 0;
            word = QTESLA_HW_READ(c->base, OWN(DATA));
            QTESLA_HW_BARRIER();
        }
        bytes[at] = (uint8_t)word;
    }
    return 1;
#endif
}

int @@{core}_keygen(volatile uint32_t *base, const uint8_t seed[32], uint8_t *public_key,
    uint8_t *secret_key) {
    if (!is_this_core(base)) return OWN(RESULT_WRONG_CORE);
    call c = {base, 0};
    return finish(&c, start(&c, OWN(OPERATION_KEYGEN))
        && send(&c, seed, 32)
        && receive(&c, public_key, OWN(PUBLIC_KEY_BYTES))
        && receive(&c, secret_key, OWN(SECRET_KEY_BYTES)));
}

int @@{core}_sign(volatile uint32_t *base, const uint8_t *secret_key, const uint8_t randomness[32],
    const @@{core}_message *message, uint8_t *signature) {
    if (!fits(message)) return OWN(RESULT_TOO_LONG);
    if (!is_this_core(base)) return OWN(RESULT_WRONG_CORE);
    call c = {base, 0};
    return finish(&c, start(&c, OWN(OPERATION_SIGN))
        && send(&c, secret_key, OWN(SECRET_KEY_BYTES))
        && send(&c, randomness, 32)
        && send_message(&c, message)
        && receive(&c, signature, OWN(SIGNATURE_BYTES)));
}
#endif

/* Anyone can sign for a key that repeats one byte, as fuses do until they are blown. A key's seed is
   at one of its ends. */
static int is_blank(const uint8_t *public_key) {
    for (size_t at = 32; at < OWN(PUBLIC_KEY_BYTES) - 32; at++) {
        if (public_key[at] != public_key[32]) return 0;
    }
    return 1;
}

static int verify_once(call *c, const uint8_t *public_key, const uint8_t *signature,
    const @@{core}_message *message) {
    return finish(c, start(c, public_key ? OWN(OPERATION_VERIFY) : OWN(OPERATION_VERIFY_AGAIN))
        && (!public_key || send(c, public_key, OWN(PUBLIC_KEY_BYTES)))
        && send(c, signature, OWN(SIGNATURE_BYTES))
        && send_message(c, message));
}

int @@{core}_verify(volatile uint32_t *base, const uint8_t *public_key, const uint8_t *signature,
    const @@{core}_message *message) {
    if (!is_this_core(base)) return OWN(RESULT_WRONG_CORE);
    call c = {base, 0};
    if (!fits(message) || (public_key ? is_blank(public_key) : !OWN(KEEPS_KEY))) {
        /* The key before this one must not stand in for it in the next call. */
        if (OWN(KEEPS_KEY) && public_key) put(&c, OWN(ABORT), 0);
        return fits(message) ? OWN(RESULT_BAD_KEY) : OWN(RESULT_TOO_LONG);
    }
    const int result = verify_once(&c, public_key, signature, message);
    if (result != OWN(RESULT_OK) || !OWN(VERIFIES_ONLY)) return result;
    /* The core is doubled and the wrapper is not, so whatever passed its registers does so again. */
    return OWN(HAS_STREAMS) ? finish(&c, 1) : verify_once(&c, public_key, signature, message);
}
