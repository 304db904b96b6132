"""How bytes become coefficients, and coefficients bytes."""

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True)
class Encoding:
    """A coefficient x becomes `bits` bits of x + offset, from bit `shift` up."""

    bits: int
    centred: bool = False  # Takes x in (-q/2, q/2].
    offset: int = 0
    shift: int = 0
    inverted: bool = False

    @classmethod
    def distance_below(cls, top: int, bits: int) -> "Encoding":
        """top - x, which is the complement of x - top - 1."""
        return cls(bits, centred=True, offset=-top - 1, inverted=True)


@dataclass(frozen=True)
class Fields:
    """A field f, the low `bits` bits of every `stride`, becomes offset ± (f << shift)."""

    bits: int
    stride: int
    signed: bool = False
    negated: bool = False
    offset: int = 0
    shift: int = 0
    modulus: int = 0  # Reduces f first, unless zero.
    limit: int = 0  # Fields from here up are refused, unless zero...
    discard: bool = False  # ...or skipped.
    weight_bound: int = 0  # Refuses if the h largest magnitudes sum to more, unless zero.
    natural_order: bool = False  # A transform that lacks the usual bit reversal.

    @classmethod
    def distance_below(cls, top: int, bits: int, limit: int = 0) -> "Fields":
        return cls(bits, bits, negated=True, offset=top, limit=limit)


@dataclass(frozen=True)
class Gaussian:
    weight_bound: int


class Sparse(Enum):
    CHALLENGE = auto()
    HINT_LIST = auto()  # Parses the end of an ML-DSA signature.
    HINT_FLAGS = auto()  # Lists the nonzero bytes, to make that end. Writes no polynomial.


Decoding = Fields | Gaussian | Sparse
