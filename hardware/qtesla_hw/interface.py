"""The codes on a core's ports. Users' designs depend on these numbers."""

from enum import IntEnum


class Operation(IntEnum):
    KEYGEN = 0
    SIGN = 1
    VERIFY = 2


# A further operation, of the cores that keep a public key.
VERIFY_AGAIN = 3


class Status(IntEnum):
    OK = 0
    INVALID = 1
    BAD_KEY = 2
    SHORT_PACKET = 3
    LONG_PACKET = 4
    BAD_KEEP = 5
    EXHAUSTED = 6
    BAD_OPERATION = 7


MEANINGS = {
    Status.OK: "done, or the signature is valid",
    Status.INVALID: "the signature does not verify",
    Status.BAD_KEY: "the key is out of bounds, or its digest is wrong",
    Status.SHORT_PACKET: "a packet ended early",
    Status.LONG_PACKET: "a packet went on past its length",
    Status.BAD_KEEP: "TKEEP has a gap, or is not full before the last beat",
    Status.EXHAUSTED: "no nonce is left; try another seed or other randomness",
    Status.BAD_OPERATION: "this core has no such operation",
}
