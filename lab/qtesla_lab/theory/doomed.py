"""The filter for doomed attempts: how often it changes a signature, and how often it is off.

docs/security.md has the argument. The core's test of a key is repeated here, in the same integers.
"""

from math import acosh, e, log, log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..parameters import Parameters

ONE, DOUBLINGS, MOST_START = 1 << 24, 4, 1 << 22
BATCH = 50_000


class Filter(NamedTuple):
    """A key may use `t` if each of its polynomials has a mean weight of at most `most`/256."""

    t: int
    steepness: int
    most: int


def weights(p: Parameters, steepness: int) -> NDArray[np.int64]:
    """For each magnitude that a stored key can hold, about ONE·cosh(λx)."""
    magnitudes = np.arange((1 << (p.rows - 1).bit_length()) + 1, dtype=np.int64)
    weight = ONE + np.minimum(steepness * magnitudes**2, MOST_START)
    for _ in range(DOUBLINGS):
        weight = weight * weight // (ONE // 2) - ONE
    return weight


def log2_epsilon(p: Parameters, chosen: Filter) -> float:
    """For any key that passes the test, a bound on the chance of dropping the accepted attempt."""
    mean = chosen.most / 256
    # A heavier magnitude would fail the test by itself.
    possible = [(x, w / ONE) for x, w in enumerate(weights(p, chosen.steepness)) if x]
    lam = min(acosh(w) / x for x, w in possible if w <= mean * p.n)
    borders = 2 * ((p.q // 2 + 2 ** (p.d - 1)) >> p.d) + 1
    of_s = 2 * p.n / (2 * (p.B - p.S) + 1)
    of_e = 2 * p.n * borders / (p.q - borders * (2 * p.E + 2))
    return log2((of_s + p.k * of_e) / (e * lam)) + p.h * log2(mean) - lam * chosen.t / log(2)


def keys_without(p: Parameters, chosen: Filter) -> float:
    """A bound on the share of honest keys that fail the test. L_E and L_S can only lower it."""
    steps = 1 << 18
    weight = weights(p, chosen.steepness)[: p.rows]
    cells = np.ceil(weight / (chosen.most * p.n * ONE / 256) * steps).astype(int)
    fits = cells <= steps
    one = np.bincount(cells[fits], _magnitudes(p)[fits], 4 * steps)
    passing = np.fft.irfft(np.fft.rfft(one) ** p.n)[: steps + 1].sum()
    return float((p.k + 1) * (1 - passing))


def sampled_keys_without(p: Parameters, chosen: Filter, draws: int) -> float:
    """The same share among keys within their bounds, from the histograms of `draws` polynomials."""
    weight, generator = weights(p, chosen.steepness)[: p.rows], np.random.default_rng(0)
    kept = failed = 0
    for _ in range(0, draws, BATCH):
        counts = generator.multinomial(p.n, _magnitudes(p), BATCH)
        reaching = np.cumsum(counts[:, :0:-1], axis=1)
        counts = counts[np.minimum(reaching, p.h).sum(axis=1) <= max(p.L_E, p.L_S)]
        kept += len(counts)
        failed += int((counts @ weight > chosen.most * p.n * ONE // 256).sum())
    return (p.k + 1) * failed / kept


def _magnitudes(p: Parameters) -> NDArray[np.float64]:
    x = np.arange(p.rows)
    mass: NDArray[np.float64] = np.exp(-(x**2) / (2 * float(p.sigma) ** 2)) * np.where(x, 2, 1)
    return mass / float(mass.sum())
