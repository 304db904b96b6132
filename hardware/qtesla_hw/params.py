"""The parameter sets, under the letters of their specifications."""

from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Self

WITHDRAWN = (
    "is for study only: its authors withdrew it in August 2019, "
    "and it was sized without the conditions of their security reduction."
)


@dataclass(frozen=True)
class Ring:
    """Z_q[U]/(U^n + 1), or with `theta` six blocks of it joined by Y^6 + Y^3 + 1."""

    n: int
    q: int
    root: int  # Its order is twice the block's length.
    theta: int = 0  # Its order is 9.

    @property
    def bits(self) -> int:
        return self.q.bit_length()

    @property
    def blocks(self) -> int:
        return 6 if self.theta else 1

    @property
    def block(self) -> int:
        return self.n // self.blocks

    @property
    def growth(self) -> int:
        """Reducing by Y^6 + Y^3 + 1 can double a coefficient."""
        return 2 if self.theta else 1


@dataclass(frozen=True)
class Qtesla:
    name: str
    ring: Ring
    k: int
    h: int
    l_e: int
    l_s: int
    b: int
    d: int
    gen_a_blocks: int
    level: int
    secret_bits: int
    sigma: str
    table_rows: int
    table_limbs: int
    final: bool = False  # The revision of November 2019, as against round 2.
    inexact: bool = False  # The final named sets' comparison with the Gaussian table.
    digest_bytes: int = 64
    margins: tuple[int, int] | None = None  # E and S, if they are not the least that are safe.
    descriptor: bytes = b""  # A custom set's numbers, which enter the seed of y.

    # The domain is 256 times the nonce and has 16 bits, so nonce 257 would repeat the first.
    nonce_step = 256
    nonce_limit = 256

    def as_custom(self, descriptor: bytes) -> Self:
        """Its name is one that no other set's Verilog module has."""
        name = f"qTESLA-custom-{sha256(descriptor).hexdigest()[:8]}"
        return replace(self, name=name, descriptor=descriptor)

    @property
    def warning(self) -> str:
        if self.descriptor:
            base = "" if self.final else f" Its base {WITHDRAWN}"
            return f"{self.name} is experimental, and has had no review.{base}"
        return "" if self.final else f"{self.name} {WITHDRAWN}"

    @property
    def bounds(self) -> tuple[int, ...]:
        """L_E, L_S, E, S, B, d and h."""
        margins = self.margins or (self.l_e * self.ring.growth, self.l_s * self.ring.growth)
        return (self.l_e, self.l_s, *margins, (1 << self.b) - 1, self.d, self.h)

    @property
    def e_margin(self) -> int:
        return self.bounds[2]

    @property
    def z_bound(self) -> int:
        _, _, _, s, b, _, _ = self.bounds
        return b - s

    @property
    def limb_bits(self) -> int:
        return 31 if self.inexact else 63

    @property
    def public_key_bytes(self) -> int:
        return self.k * self.ring.n * self.ring.bits // 8 + 32

    @property
    def secret_key_bytes(self) -> int:
        secrets = (self.k + 1) * self.ring.n * self.secret_bits // 8
        return secrets + 64 + self.digest_bytes * self.final

    @property
    def signature_bytes(self) -> int:
        return self.ring.n * (self.b + 1) // 8 + 32


@dataclass(frozen=True)
class MlDsa:
    name: str
    k: int
    ell: int
    eta: int
    tau: int
    gamma1: int
    high_values: int  # (q - 1) / (2 gamma2)
    omega: int
    commitment_bytes: int

    ring = Ring(256, 8380417, 1753)
    d = 13
    warning = ""
    nonce_limit = 1024  # FIPS 204 allows any limit from 814.

    @property
    def nonce_step(self) -> int:
        return self.ell

    @property
    def gamma2(self) -> int:
        return (self.ring.q - 1) // (2 * self.high_values)

    @property
    def beta(self) -> int:
        return self.tau * self.eta

    @property
    def z_bound(self) -> int:
        return self.gamma1 - self.beta - 1

    @property
    def z_bits(self) -> int:
        return self.gamma1.bit_length()

    @property
    def secret_bits(self) -> int:
        return (2 * self.eta).bit_length()

    @property
    def public_key_bytes(self) -> int:
        return 32 + 32 * self.k * (self.ring.bits - self.d)

    @property
    def secret_key_bytes(self) -> int:
        return 128 + 32 * ((self.k + self.ell) * self.secret_bits + self.k * self.d)

    @property
    def signature_bytes(self) -> int:
        return self.commitment_bytes + 32 * self.ell * self.z_bits + self.omega + self.k


Params = Qtesla | MlDsa

_I = Ring(512, 4205569, 3768668)
_II = Ring(768, 8404993, 56156, theta=125596)
_III = Ring(1024, 8404993, 5216957)
_V = Ring(2048, 16801793, 5882578)
_P_I = Ring(1024, 343576577, 249751876)
_P_III = Ring(2048, 856145921, 89095543)
_P = (True, True, 40)  # Final, inexact, and the digest's length.

# fmt: off
SETS: tuple[Params, ...] = (
    #                              k   h   L_E   L_S   b   d GenA  XOF bits sigma  rows limbs
    Qtesla("qTESLA-I",     _I,     1, 30, 1586, 1586, 20, 21,  19, 128, 9, "22.93", 209, 1),
    Qtesla("qTESLA-II",    _II,    1, 39,  859,  859, 21, 22,  28, 128, 8, "9.73",  128, 2),
    Qtesla("qTESLA-III",   _III,   1, 48, 1147, 1233, 21, 22,  38, 256, 9, "10.2",  135, 2),
    Qtesla("qTESLA-V",     _V,     1, 61, 1554, 1554, 22, 23,  98, 256, 9, "10.2",  191, 4),
    Qtesla("qTESLA-p-I",   _P_I,   4, 25,  554,  554, 19, 22, 108, 128, 8, "8.5",    78, 2, *_P),
    Qtesla("qTESLA-p-III", _P_III, 5, 40,  901,  901, 21, 24, 180, 256, 8, "8.5",   111, 4, *_P),
    #                  k  l eta tau gamma1 highs omega commitment
    MlDsa("ML-DSA-44", 4, 4, 2, 39, 1 << 17, 44, 80, 32),
    MlDsa("ML-DSA-65", 6, 5, 4, 49, 1 << 19, 16, 55, 48),
    MlDsa("ML-DSA-87", 8, 7, 2, 60, 1 << 19, 16, 75, 64),
)
# fmt: on


def named(name: str) -> Params:
    """Ignores case, and `-` against `_`."""
    for params in SETS:
        if params.name.lower() == name.lower().replace("_", "-"):
            return params
    raise ValueError(f"no core for {name!r}; the sets are {', '.join(p.name for p in SETS)}")
