"""The one description of the wrappers' registers. Users' drivers depend on these numbers."""

from dataclasses import dataclass
from hashlib import sha256

from ..design import Design

ADDRESS_BITS = 12
WORD_BYTES = 4


@dataclass(frozen=True)
class Field:
    name: str
    shift: int
    bits: int
    meaning: str

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1 << self.shift


@dataclass(frozen=True)
class Register:
    """`words` is a power of two, and each of them does the same."""

    name: str
    offset: int
    access: str
    meaning: str
    words: int = 1


READY = Field("READY", 0, 1, "idle and wiped")
DONE = Field("DONE", 1, 1, "the operation has ended, and its reply has been read")
CAN_WRITE = Field("CAN_WRITE", 2, 1, "DATA takes a word")
RUNNING = Field("RUNNING", 2, 1, "an operation is under way, so `s_axis` takes its request")
CAN_READ = Field("CAN_READ", 3, 1, "a word of the reply is waiting")
WANTS_LENGTH = Field("WANTS_LENGTH", 4, 1, "LENGTH takes that of the next packet")
RESULT = Field("RESULT", 8, 3, "the core's `status`, while DONE")
ATTEMPTS = Field("ATTEMPTS", 16, 11, "the core's `attempts`, while DONE")

STATUS = Register("STATUS", 0x00, "read", "what the core waits for")
START = Register("START", 0x04, "write", "begins this operation; needs READY")
ABORT = Register("ABORT", 0x08, "write", "any value gives up the operation, and wipes the core")
LENGTH = Register("LENGTH", 0x0C, "write", "the bytes of the next packet; needs WANTS_LENGTH")
IRQ_ENABLE = Register(
    "IRQ_ENABLE", 0x10, "read, write", "`irq` is high while a flag is set both here and in STATUS"
)
IDENTITY = Register(
    "IDENTITY", 0x14, "read", "the first four bytes of the SHA-256 of the wrapper's name"
)
DATA = Register(
    "DATA",
    0x400,
    "read, write",
    "the next four bytes of a packet, lowest first; needs CAN_WRITE or CAN_READ",
    words=256,
)


@dataclass(frozen=True)
class Bus:
    name: str
    flags: tuple[Field, ...]  # The low bits of STATUS, in order.
    registers: tuple[Register, ...]

    @property
    def fields(self) -> tuple[Field, ...]:
        """Of STATUS."""
        return (*self.flags, RESULT, ATTEMPTS)

    def wrapper_name(self, design: Design) -> str:
        return f"{design.name}_{self.name}".replace("-", "_")

    def identity(self, design: Design) -> int:
        return int.from_bytes(sha256(self.wrapper_name(design).encode()).digest()[:WORD_BYTES])


LITE = Bus(
    "axi-lite",
    (READY, DONE, CAN_WRITE, CAN_READ, WANTS_LENGTH),
    (STATUS, START, ABORT, LENGTH, IRQ_ENABLE, IDENTITY, DATA),
)
STREAM = Bus(
    "axi-stream", (READY, DONE, RUNNING, CAN_READ), (STATUS, START, ABORT, IRQ_ENABLE, IDENTITY)
)
BUSES = {bus.name: bus for bus in (LITE, STREAM)}
