"""A parameter file as a set for a core. docs/formats.md fixes its meaning and its defaults."""

import json
from dataclasses import replace
from decimal import Decimal, localcontext
from itertools import accumulate
from math import isqrt
from pathlib import Path
from struct import pack
from typing import Any

import tomli

from .params import Qtesla, Ring, named
from .units.gauss import cumulative_table

LARGEST_FILE = 1 << 20
BOUNDS = ("L_E", "L_S", "E", "S", "B", "d", "h")
REQUIRED = ("n", "k", "q", "sigma", "precision", "shake", "digest_bytes")
OPTIONAL = ("root", "theta", "gen_a_blocks", "rows", "comparison")
LABELS = ("name", "security", "provable")
TYPES = {"base": str, "name": str, "comparison": str, "provable": bool, "sigma": Decimal}
TYPE_NAMES = {str: "a string", bool: "true or false", Decimal: "a number", int: "an integer"}
MOST_ROWS = 1024

Table = dict[str, Any]


def read(path: Path) -> Qtesla:
    with path.open("rb") as stream:
        contents = stream.read(LARGEST_FILE + 1)
    _require(len(contents) <= LARGEST_FILE, "it is over 1 MiB, so it is not a parameter file")
    try:
        table = tomli.loads(contents.decode(json.detect_encoding(contents)), parse_float=Decimal)
    except UnicodeError:
        raise ValueError("it is not UTF-8 text") from None
    known = (*BOUNDS, *LABELS, *(["base"] if "base" in table else REQUIRED + OPTIONAL))
    for key, value in table.items():
        _require(key in known, f"unknown key {key!r}; here the keys are {', '.join(known)}")
        table[key] = value = Decimal(value) if (key, type(value)) == ("sigma", int) else value
        kind = TYPES.get(key, int)
        _require(type(value) is kind, f"{key!r} must be {TYPE_NAMES[kind]}")
        _require(type(value) is not int or 0 <= value < 1 << 32, f"{key!r} is outside 0 to 2^32")
    return _based(table) if "base" in table else _whole(table)


def _require(holds: bool, violated: str) -> None:
    if not holds:
        raise ValueError(violated)


def _one_of(table: Table, key: str, allowed: range | tuple[object, ...]) -> Any:
    text = f"from {allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else f"in {allowed}"
    _require(table[key] in allowed, f"{key} = {table[key]} must be {text}")
    return table[key]


def _based(table: Table) -> Qtesla:
    base = named(table["base"])
    if not isinstance(base, Qtesla):
        raise ValueError(f"base = {base.name} is not a qTESLA set")
    # The name is hashed, and a program's constants have 16 bits.
    _require(len(base.name) % 2 == 0, f"no core takes {base.name} as a base; state a whole set")
    table = dict(zip(BOUNDS, base.bounds, strict=True)) | table
    return _bounded(base, table, pack("<I", len(base.name)) + base.name.encode())


def _whole(table: Table) -> Qtesla:
    for key in (*REQUIRED, *BOUNDS):
        _require(key in table, f"{key!r} is missing, and a set without a base must state it")
    ring, k = _ring(table), _one_of(table, "k", range(1, 17))
    needed = k * ring.n * -(-ring.bits // 8) << ring.bits
    table = {"comparison": "exact", "gen_a_blocks": -(-needed // (168 * ring.q))} | table
    inexact = _one_of(table, "comparison", ("exact", "inexact")) == "inexact"
    precision = _one_of(table, "precision", (64, 128) if inexact else (64, 128, 256))
    limbs, sigma = precision // (32 if inexact else 64), table["sigma"]
    table = {"rows": _rows_needed(sigma, precision - limbs)} | table
    rows = _one_of(table, "rows", range(2, MOST_ROWS + 1))
    blocks = _one_of(table, "gen_a_blocks", range(1, 4097))
    level = _one_of(table, "shake", (128, 256))
    digest_bytes = _one_of(table, "digest_bytes", (32, 40, 48, 56, 64))

    gaussian = ((rows - 1).bit_length() + 1, str(sigma), rows, limbs)
    p = Qtesla("", ring, k, 0, 0, 0, 0, 0, blocks, level, *gaussian, True, inexact, digest_bytes)
    places = range(0, p.limb_bits * limbs, p.limb_bits)
    for row in cumulative_table(p):
        parts = [row >> place & (1 << p.limb_bits) - 1 for place in places]
        is_searchable = all(parts) if inexact else any(parts)
        _require(is_searchable, f"rows = {rows} with sigma = {sigma} cannot be searched")
    numbers = (ring.n, k, ring.q, int(100 * sigma), precision, level, digest_bytes)
    return _bounded(
        p, table, pack("<13I", 0, *numbers, ring.root, ring.theta, blocks, rows, inexact)
    )


def _ring(table: Table) -> Ring:
    n, q = _one_of(table, "n", (256, 512, 768, 1024, 1536, 2048)), table["q"]
    is_tower = n % 3 == 0
    _one_of(table, "q", range(1 << 16, (1 << 32) // 12 + 1 if is_tower else 1 << 30))
    _require(all(q % factor for factor in range(2, isqrt(q) + 1)), f"q = {q} must be prime")
    order = 3 * n if is_tower else 2 * n
    _require(q % order == 1, f"q = {q} has no root of unity of order {order}")

    def root(key: str, order: int, prime: int) -> int:
        powers = (pow(base, (q - 1) // order, q) for base in range(2, q))
        for each in [table[key]] if key in table else powers:
            if each < q and pow(each, order, q) == 1 != pow(each, order // prime, q):
                return int(each)
        raise ValueError(f"{key} = {table[key]} must be below q, and have order {order} modulo q")

    if is_tower:
        return Ring(n, q, root("root", n // 3, 2), root("theta", 9, 3))
    _require("theta" not in table, "theta is only for n = 768 or 1536")
    return Ring(n, q, root("root", 2 * n, 2))


def _rows_needed(sigma: Decimal, bits: int) -> int:
    is_short = sigma.is_finite() and 1 <= sigma <= MOST_ROWS and sigma == round(sigma, 2)
    _require(is_short, f"sigma = {sigma} must be from 1 to {MOST_ROWS}, with at most two decimals")
    with localcontext(prec=120):
        reach = range(1, min(int(24 * sigma), 3 * MOST_ROWS))
        weights = [2 * (-x * x / (2 * sigma**2)).exp() for x in reach]
        masses = list(accumulate([Decimal(1), *weights]))
        rows = 1 + sum((masses[-1] - mass) * 2**bits >= masses[-1] for mass in masses)
    _require(rows <= MOST_ROWS, f"sigma = {sigma} is too large: its secrets overflow 11 bits")
    return rows


def _bounded(p: Qtesla, table: Table, identity: bytes) -> Qtesla:
    """Refuses what the library refuses: a core must not leak its key either."""
    l_e, l_s, e, s, b, d, h = bounds = [table[key] for key in BOUNDS]
    n, q, growth = p.ring.n, p.ring.q, p.ring.growth
    for letter, limit, margin in (("S", l_s, s), ("E", l_e, e)):
        _one_of(table, f"L_{letter}", range(1, 32767 // growth + 1))
        leak = f"{letter} = {margin} is below {growth * limit}, which leaks the key"
        _require(margin >= growth * limit, leak)
    _require((b + 1).bit_count() == 1, f"B = {b} is not of the form 2^b - 1")
    _one_of(table, "B", range(s + 1, min(1 << 23, q // 2)))
    _one_of(table, "h", range(1, 257))
    _one_of(table, "d", tuple(d for d in range(1, 31) if 1 <= (q // 2 + 2 ** (d - 1)) >> d <= 127))
    _one_of(table, "E", range(1 << (d - 1)))
    run = (1 << d) - 2 * e - 1
    periods, rest = divmod(q // 2 - e + run // 2, 1 << d)
    kept = 2 * (periods * run + min(rest, run)) - run
    acceptance = (1 - 2 * s / (2 * b + 1)) ** n * (kept / q) ** (p.k * n)
    _require(acceptance >= 0.01, f"{acceptance:.3%} of signing attempts pass, under 1%")

    changes = {"l_e": l_e, "l_s": l_s, "margins": (e, s), "b": b.bit_length(), "d": d, "h": h}
    return replace(p, **changes).as_custom(pack("<7I", *bounds) + identity)
