"""The lattice problems of a parameter set."""

from functools import cache

from ..parameters import Parameters
from . import lattice

NO_SEARCH = {"block_size": 0.0} | dict.fromkeys(lattice.MODELS, 0.0)


def lwe_instance(p: Parameters) -> tuple[int, int, int, float]:
    return p.n, lattice.ample_samples(p.n), p.q, float(p.sigma)


def lwe_bits(p: Parameters) -> dict[str, float]:
    return lattice.lwe_bits(*lwe_instance(p))


def forgery(p: Parameters) -> dict[str, float]:
    return _sis(p.k * p.n, (p.k + 1) * p.n, p.q, max(p.B - p.S, 2 ** (p.d - 1)))


def theorem_4(p: Parameters) -> dict[str, float]:
    """Its bound has a further 2hR, and the paper never defines R. More could only be weaker."""
    return _sis(p.n, (p.k + 1) * p.n, p.q, max(p.k * 2 ** (p.d - 1), 2 * (p.B - p.E)))


@cache
def _sis(equations: int, unknowns: int, q: int, bound: int) -> dict[str, float]:
    attack = lattice.sis(equations, unknowns, q, bound)
    return attack.costs() if attack else NO_SEARCH
