"""The parameter sets, under the letters of their specifications. The library gives qTESLA's."""

from dataclasses import dataclass
from decimal import Decimal
from hashlib import sha256

from ._core import Scheme

QTESLA_NAMES = tuple(f"qTESLA-{name}" for name in ("I", "II", "III", "V", "p-I", "p-III"))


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


@dataclass(frozen=True)
class Qtesla:
    name: str
    ring: Ring
    k: int
    h: int
    l_e: int
    l_s: int
    e_margin: int
    z_bound: int
    b: int
    d: int
    gen_a_blocks: int
    level: int
    secret_bits: int
    sigma: str
    table_rows: int
    table_limbs: int
    final: bool  # The revision of November 2019, as against round 2.
    inexact: bool  # The final named sets' comparison with the Gaussian table.
    digest_bytes: int
    public_key_bytes: int
    secret_key_bytes: int
    signature_bytes: int
    warning: str
    # Only a custom set has these: its numbers as they enter the seed of y, and its file.
    descriptor: bytes
    toml: str

    # The domain is 256 times the nonce and has 16 bits, so nonce 257 would repeat the first.
    nonce_step = 256
    nonce_limit = 256

    @property
    def limb_bits(self) -> int:
        return 31 if self.inexact else 63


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


def from_toml(file: bytes) -> Qtesla:
    scheme = Scheme.from_toml(file)
    # The base's name is hashed, and a program's constants have 16 bits.
    if (base := scheme.base()) and (base not in QTESLA_NAMES or len(base) % 2):
        raise ValueError(f"no core takes {base} as a base; state a whole set")
    return _from_library(scheme)


def _from_library(scheme: Scheme) -> Qtesla:
    x, descriptor, name = scheme.numbers(), scheme.descriptor(), scheme.name()
    status, reason = (Scheme(base) if (base := scheme.base()) else scheme).status()
    study = f"is for study only: {reason}." if status == "withdrawn" else ""
    warning = study and f"{name} {study}"
    if descriptor:
        # A name that no other set's Verilog module has.
        name = f"qTESLA-custom-{sha256(descriptor).hexdigest()[:8]}"
        warning = f"{name} is experimental, and has had no review.{study and f' Its base {study}'}"
    public_key_bytes, secret_key_bytes, signature_bytes = scheme.sizes()
    return Qtesla(
        name=name,
        ring=Ring(x["n"], x["q"], x["root"], x["theta"]),
        k=x["k"],
        h=x["h"],
        l_e=x["L_E"],
        l_s=x["L_S"],
        e_margin=x["E"],
        z_bound=x["B"] - x["S"],
        b=x["B"].bit_length(),
        d=x["d"],
        gen_a_blocks=x["gen_a_blocks"],
        level=x["shake"],
        secret_bits=(x["rows"] - 1).bit_length() + 1,
        sigma=str(Decimal(x["sigma"]) / 100),
        table_rows=x["rows"],
        table_limbs=x["precision"] // (64 >> x["comparison"]),
        final=bool(x["final"]),
        inexact=bool(x["comparison"]),
        digest_bytes=x["digest_bytes"],
        public_key_bytes=public_key_bytes,
        secret_key_bytes=secret_key_bytes,
        signature_bytes=signature_bytes,
        warning=warning,
        descriptor=descriptor,
        toml=scheme.to_toml() if descriptor else "",
    )


# fmt: off
SETS: tuple[Params, ...] = (
    *(_from_library(Scheme(name)) for name in QTESLA_NAMES),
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
