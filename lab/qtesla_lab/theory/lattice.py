"""The cost of lattice attacks, in the core-SVP method of Alkim, Ducas, Pöppelmann and Schwabe.

Each attack is priced for every block size at once, and the cheapest wins. Rings are taken to help
no attacker.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import e, inf, log, pi, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]

# log2 of a sieve's time, and of the short vectors that it leaves, for each unit of block size.
CLASSICAL, QUANTUM, SIEVED = 0.292, 0.265, 0.2075
# The formula for the root Hermite factor does not hold below this.
LEAST_BLOCK = 50
# Over 2,000 bits. Pricing more would only take memory.
LARGEST_SIS_BLOCK = 8192

MODELS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "quantum_core_svp_bits": lambda block, _: QUANTUM * block,
    "classical_core_svp_bits": lambda block, _: CLASSICAL * block,
    "quantum_sieve_bits": lambda block, rank: QUANTUM * block + 16.4 + np.log2(8 * rank),
    "classical_sieve_bits": lambda block, rank: CLASSICAL * block + 16.4 + np.log2(8 * rank),
}


@dataclass(frozen=True)
class Attack:
    """For each way to run it: the block size, the lattice's rank, and log2 of the repeats."""

    blocks: Floats
    ranks: Floats
    repeats: Floats

    def costs(self) -> dict[str, float]:
        """Infinite if no block size works. The block size is the quantum attacker's."""
        bits = {name: cost(self.blocks, self.ranks) + self.repeats for name, cost in MODELS.items()}
        best = int(np.argmin(bits["quantum_core_svp_bits"]))
        block = int(self.blocks[best]) if np.isfinite(self.repeats[best]) else inf
        return {"block_size": block} | {name: float(each.min()) for name, each in bits.items()}


def _blocks(rank: int) -> tuple[Floats, Floats]:
    """Every block size, and the natural logarithm of its root Hermite factor."""
    blocks = np.arange(LEAST_BLOCK, rank + 1, dtype=np.float64)
    return blocks, (np.log(pi * blocks) / blocks + np.log(blocks / (2 * pi * e))) / (2 * blocks - 2)


def primal(n: int, samples: int, q: int, sigma: float) -> Attack:
    """Finds the error as a unique shortest vector, once its projection is short enough."""
    blocks, hermite = _blocks(n + samples + 1)
    ranks: Floats = np.clip(np.round(np.sqrt((n + 1) * log(q) / hermite)), n + 2, n + samples + 1)
    ranks = np.maximum(ranks, blocks)
    reach = (2 * blocks - ranks - 1) * hermite + (ranks - n - 1) / ranks * log(q)
    return Attack(blocks, ranks, np.where(np.log(sigma * np.sqrt(blocks)) <= reach, 0, inf))


def dual(n: int, samples: int, q: int, sigma: float) -> Attack:
    """Tells the samples from uniform ones, with many short vectors of the dual lattice."""
    blocks, hermite = _blocks(n + samples)
    ranks: Floats = np.clip(np.round(np.sqrt(n * log(q) / hermite)), n + 1, n + samples)
    ranks = np.maximum(ranks, blocks)
    width = np.exp(np.minimum((ranks - 1) * hermite + (n / ranks - 1) * log(q), 50)) * sigma
    needed = 4 * pi**2 * width**2 / log(2)
    return Attack(blocks, ranks, np.maximum(0, needed - SIEVED * blocks))


def decoding(n: int, samples: int, q: int, sigma: float) -> Attack:
    """Reduces the basis, and rounds to the nearest plane. After a miss it starts again.

    The rounding succeeds if the error is within half of each Gram-Schmidt vector. Their logarithms
    are evenly spaced, so the sum over them is taken as an integral.
    """
    blocks, hermite = _blocks(n + samples)
    ranks: Floats = np.clip(np.round(np.sqrt(n * log(q) / hermite)), n + 1, n + samples)
    ranks = np.maximum(ranks, blocks)
    shortest = (1 - n / ranks) * log(q) - (ranks - 1) * hermite - log(sqrt(8) * sigma)
    logs, step = np.linspace(-60, 3, 1 << 16, retstep=True)
    lost = -np.log2(special.erf(np.exp(logs)))
    lost_above = (np.cumsum(lost[::-1])[::-1] - lost / 2) * step
    return Attack(blocks, ranks, np.interp(shortest - hermite, logs, lost_above) / (2 * hermite))


def sis(equations: int, unknowns: int, q: int, bound: int) -> Attack | None:
    """Finds a solution with no coordinate above `bound`. None means that no search is needed.

    As in Dilithium's analysis, a reduced basis spreads a short vector over as many coordinates as
    its volume fills, each like a Gaussian. The attacker may also leave equations to chance.
    """
    if 2 * bound + 1 >= q:
        return None
    blocks, hermite = (
        column[np.newaxis, :] for column in _blocks(min(unknowns, LARGEST_SIS_BLOCK))
    )
    ignored = np.unique(np.linspace(0, equations - 1, 129).round())[:, np.newaxis]
    volume = (equations - ignored) * log(q)
    ranks = np.minimum(np.round(np.sqrt(volume / hermite)), unknowns - ignored)
    deviation = np.exp(np.minimum((ranks - 1) * hermite + volume / ranks, 500)) / np.sqrt(ranks)
    # Even a huge coordinate, reduced mod q, is small by chance; `ignored` covers that.
    fits = np.maximum(special.erf(bound / (sqrt(2) * deviation)), 1e-300)
    chance = ranks * np.log2(fits) + ignored * np.log2((2 * bound + 1) / q)
    repeats = np.where(ranks >= blocks, np.maximum(0, -chance - SIEVED * blocks), inf)
    return Attack(*(grid.ravel() for grid in np.broadcast_arrays(blocks, ranks, repeats)))


def ample_samples(n: int) -> int:
    """More than either attack wants."""
    return 8 * n


def lwe_bits(n: int, samples: int, q: int, sigma: float) -> dict[str, float]:
    """The cheaper attack under each model."""
    both = [attack(n, samples, q, sigma).costs() for attack in (primal, dual)]
    return {name: min(costs[name] for costs in both) for name in MODELS}
