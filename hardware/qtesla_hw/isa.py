"""The instructions. Every field is a small integer, so each class is also its own bit layout."""

from dataclasses import dataclass
from enum import IntEnum


class Source(IntEnum):
    NOTHING = 0
    INPUT = 1
    STORE = 2
    SPONGE = 3
    ENCODER = 4
    HINTS = 5


class Start(IntEnum):
    NO = 0
    SHAKE = 1
    CSHAKE = 2


@dataclass(frozen=True)
class Move:
    """The transfer engine's one instruction: bytes go from a source to some sinks."""

    source: Source = Source.NOTHING
    # Bytes; or, if neither end is a stream, the most candidates that the decoder may look at.
    # Zero means up to TLAST, or as many as it takes.
    count: int = 0
    ends_packet: bool = False
    address: int = 0  # In the store, in words.
    slot: int = 0
    polys: int = 0
    encoding: int = 0
    decoding: int = 0
    resume: bool = False  # The decoder goes on where its last move stopped.

    to_output: bool = False
    to_sponge: bool = False
    to_store: bool = False
    to_comparer: bool = False
    to_decoder: bool = False

    start: Start = Start.NO
    shake256: bool = False
    # `number` and the chosen counters sum to cSHAKE's domain, or to a suffix of two bytes.
    number: int = 0
    add_nonce: bool = False
    add_call: bool = False
    suffix: bool = False
    padding: int = 0  # The byte that ends the hash's input, unless zero.


class Routine(IntEnum):
    """`acc` is the accumulator, which a transform overwrites."""

    NTT = 0  # result = NTT(a)
    MUL = 1  # acc = a∘b
    MUL_ADD = 2  # acc += a∘b
    MUL_SUB = 3  # acc -= a∘b
    INTT = 4  # result = NTT⁻¹(acc)
    INTT_ADD = 5  # result = b + NTT⁻¹(acc)
    INTT_SUB = 6  # result = b - NTT⁻¹(acc)
    COPY = 7  # result = a
    ADD = 8  # result = b + a
    SUB = 9  # result = b - a


class Check(IntEnum):
    """A bound that every coefficient of the result must meet."""

    NONE = 0
    Z = 1
    WELL_ROUNDED = 2
    CT0 = 3


class Rounding(IntEnum):
    NONE = 0
    HIGH_BITS = 1
    USE_HINT = 2  # The hints are b.


@dataclass(frozen=True)
class Compute:
    """The arithmetic engine's one instruction. The operands are slots."""

    routine: Routine
    result: int = 0
    a: int = 0
    b: int = 0
    check: Check = Check.NONE
    rounding: Rounding = Rounding.NONE


class Action(IntEnum):
    """A jump on a flag first waits for that flag's engine, and a verdict is cleared by its jump."""

    JUMP = 0
    JUMP_IF_FILLED = 1
    JUMP_IF_REFUSED = 2  # The transfer engine's verdict.
    JUMP_IF_OUT_OF_BOUNDS = 3  # The arithmetic engine's.
    JUMP_IF_EITHER_FAILS = 4
    NEXT_NONCE = 5  # Ends the operation if none is left.
    DONE = 6


@dataclass(frozen=True)
class Control:
    action: Action
    operand: int = 0  # An address or a status.


Instruction = Move | Compute | Control
KINDS = (Move, Compute, Control)
