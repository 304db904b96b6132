/* A driver for @@wrapper. @@wrapper.md describes the registers. */

#ifndef @@{CORE}_H
#define @@{CORE}_H

#include <stddef.h>
#include <stdint.h>

@@constants

/* The driver's own results. The context is over 255 bytes, or with the message over 2^32 - 3. */
#define @@{CORE}_RESULT_TOO_LONG 8
/* The wrapper did not take the whole request, or a wait timed out. The driver has sent ABORT. */
#define @@{CORE}_RESULT_NO_ANSWER 9
/* IDENTITY is not OWN_IDENTITY: `base` is another device, or a core of another set or with other options. */
#define @@{CORE}_RESULT_WRONG_CORE 10

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const uint8_t *bytes;
    size_t length;
#if @@{CORE}_HAS_CONTEXT
    const uint8_t *context;
    size_t context_length;
#endif
} @@{core}_message;

typedef struct {
    const uint8_t *bytes;
    size_t length;
} @@{core}_part;

#if @@{CORE}_HAS_STREAMS
/*
 * You write these for your DMA engine, with whatever flushing of caches it needs. Each moves one packet,
 * and returns 0 once all of it has moved. Otherwise, and after a timeout, it resets the engine, empties
 * any FIFO and returns another value. Do the same after any call that gives RESULT_NO_ANSWER.
 */

/* Packs up to three parts into full beats; only the last beat, which has TLAST, may be short. A part may
   be empty, on the stack or not aligned. An empty packet is one beat with TKEEP 0. */
int @@{core}_send(volatile uint32_t *base, const @@{core}_part *parts, size_t count);

#if !@@{CORE}_VERIFIES_ONLY
/* Takes the beats up to TLAST, and fails unless they keep exactly `length` bytes. `bytes` may not be
   aligned, and has no room for the rest of a short beat. */
int @@{core}_receive(volatile uint32_t *base, uint8_t *bytes, size_t length);
#endif
#endif

/*
 * `base` is the wrapper's address, mapped as device memory. Each call polls until the core is done,
 * and returns a RESULT code; outputs are whole only after RESULT_OK, which is zero. Calls on one core
 * must not overlap. The seed and the randomness must be secret and uniform.
 */

#if !@@{CORE}_VERIFIES_ONLY
int @@{core}_keygen(volatile uint32_t *base, const uint8_t seed[32], uint8_t *public_key,
    uint8_t *secret_key);

int @@{core}_sign(volatile uint32_t *base, const uint8_t *secret_key, const uint8_t randomness[32],
    const @@{core}_message *message, uint8_t *signature);
#endif

/* With KEEPS_KEY, a null key means that of the last verification. No key, or a blank one that repeats
   one byte, gives RESULT_BAD_KEY. */
int @@{core}_verify(volatile uint32_t *base, const uint8_t *public_key, const uint8_t *signature,
    const @@{core}_message *message);

#ifdef __cplusplus
}
#endif

#endif
