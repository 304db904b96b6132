"""The rules of the round-2 specification's section 2.8, and sets that follow from them."""

from dataclasses import replace
from decimal import Decimal
from itertools import count
from math import ceil, comb, expm1, floor, log, log2

from mpmath.libmp import isprime

from ..parameters import Parameters, growth, require_within_limits, validated
from ..published import Choice
from .acceptance import all_pass

# The least acceptance of z, and of w.
M = 0.3
KAPPA = 256
SIGN_QUERIES, HASH_QUERIES = 2**64, 2**128
SPLIT_BITS, HINT_BITS = 16, 3
# The core takes no smaller modulus.
LEAST_Q = 2**16


def is_prime(number: int) -> bool:
    return bool(isprime(number))


def is_degree(n: int) -> bool:
    return n.bit_count() == 1 or (n % 6 == 0 and (n // 6).bit_count() == 1)


def root_order(n: int) -> int:
    """What must divide q - 1. The paper says 2n, but its tower rings also need a ninth root."""
    return 2 * n if growth(n) == 1 else 6 * n


def reachable_positions(n: int) -> int:
    """Enc masks a position with n - 1, which in a tower ring leaves a third of them out."""
    return 1 << (n - 1).bit_count()


def challenge_bits(positions: int, h: int) -> float:
    return h + log2(comb(positions, h)) if h <= positions else 0.0


def least_mask_bound(n: int, margin: int) -> float:
    gap = -expm1(log(M) / n)
    return (2 * margin - gap) / (2 * gap)


def rounding_acceptance(n: int, k: int, margin: int, d: int) -> float:
    """The paper's estimate for w, which leaves out the test near ±q/2."""
    return all_pass(2 * margin + 1, 2**d, k * n)


def difference_bits(p: Parameters) -> dict[str, float]:
    """log2 of |ΔS|, |ΔL| and |ΔH|. Table 4 prints 2^d + 1 in |ΔL|, but Table 6 uses 2^(d+1)."""
    size = p.k * p.n
    challenges = sum(
        comb(size, 2 * i) * comb(max(size - 2 * i, 0), j) << 2 * i + j
        for j in range(p.h + 1)
        for i in range(p.h - j + 1)
    )
    return {"S": p.n * log2(4 * (p.B - p.S) + 1), "L": size * (p.d + 1), "H": log2(challenges)}


def counting_modulus_bits(p: Parameters) -> float:
    """The least log2 q with q^nk ≥ |ΔS|·|ΔL|·|ΔH|."""
    return sum(difference_bits(p).values()) / (p.k * p.n)


def query_modulus_bits(p: Parameters) -> float:
    """The least log2 q for Theorem 5."""
    queries = 4 * SIGN_QUERIES**3 * (SIGN_QUERIES + HASH_QUERIES) ** 2
    return p.d + (4 * p.security + log2(queries)) / (p.k * p.n)


def sizes(p: Parameters) -> dict[str, int]:
    moved, hint = (SPLIT_BITS, HINT_BITS) if p.split else (0, 0)
    secret_bits = (p.k + 1) * ((p.rows - 1).bit_length() + 1) + p.k * moved
    bits = {
        "public_key_bytes": p.k * p.n * (p.q.bit_length() - moved) + KAPPA,
        "secret_key_bytes": p.n * secret_bits + 2 * KAPPA + p.final * 8 * p.digest_bytes,
        "signature_bytes": p.n * (ceil(log2(p.B - p.S)) + 1 + p.k * hint) + KAPPA,
    }
    return {name: ceil(length / 8) for name, length in bits.items()}


def default_precision(security: int) -> int:
    """The least that the core offers whose table has more than λ/2 bits."""
    return next(bits for bits in (64, 128, 256, 512, 1024) if bits - bits // 64 > security / 2)


def derive(
    choice: Choice, n: int, k: int, sigma: Decimal, precision: int, as_published: bool = False
) -> Parameters:
    """Each number is the least that its rules allow, given those before it.

    The paper counts challenges that Enc cannot make, and `as_published` does so too.
    """
    security = choice.security
    require_within_limits(security=security, n=n, k=k, sigma=sigma)
    if not is_degree(n):
        raise ValueError(f"n = {n} must be a power of two, or six times one")
    if security > KAPPA:
        raise ValueError(f"κ ≥ λ fails: the hashes have κ = {KAPPA} bits, and λ = {security}")
    positions = n if as_published else reachable_positions(n)
    h = next((h for h in range(1, n + 1) if challenge_bits(positions, h) >= 2 * security), 0)
    if not h:
        raise ValueError(f"2^h·C(n, h) ≥ 2^(2λ) fails for every h: n = {n} is too small")

    l_e, l_s = (floor(Decimal(eta) * h * sigma) for eta in (choice.eta_e, choice.eta_s))
    require_within_limits(L_E=l_e, L_S=l_s)
    e, s = growth(n) * l_e, growth(n) * l_s
    mask_bits = ceil(log2(least_mask_bound(n, s) + 1))
    d = next(d for d in count(mask_bits + 1) if rounding_acceptance(n, k, e, d) >= M)
    bounds = (h, l_e, l_s, e, s, 2**mask_bits - 1, d)
    # A digest of 8b bytes resists collisions to 32b bits.
    hashes = (128 if security <= 128 else 256, 8 * max(4, ceil(security / 32)))
    p = Parameters(
        "derived", "", security, choice.provable, n, k, 0, sigma, *bounds, 0, precision, *hashes
    ).with_rows_needed()

    # Below 2^d, every value would round to zero.
    least = max(4 * p.B, 2**d, LEAST_Q) + 1
    if choice.provable:
        bits = max(counting_modulus_bits(p), query_modulus_bits(p))
        if bits >= 63:
            raise ValueError(f"q^nk ≥ |ΔS|·|ΔL|·|ΔH| needs a q of {ceil(bits)} bits; raise k")
        least = max(least, ceil(2**bits))
    step = root_order(n)
    q = next(q for q in count(least + (1 - least) % step, step) if is_prime(q))
    return validated(replace(p, q=q))
