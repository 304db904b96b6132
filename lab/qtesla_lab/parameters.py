"""A parameter set as plain numbers, from a name or a parameter file."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, Self

import tomli

from . import published
from ._core import RefusedBounds, Scheme, decode_text
from .theory import gaussian

BOUNDS = ("L_E", "L_S", "E", "S", "B", "d", "h")
LARGEST_FILE = 1 << 20
UNREVIEWED = (
    "A set from the lab is unanalysed and has had no review: passing the lab's checks does not"
    " make it secure."
)


@dataclass(frozen=True)
class Parameters:
    """Under the specification's letters. `base` is empty for a set that is stated in full."""

    name: str
    base: str
    security: int
    provable: bool
    n: int
    k: int
    q: int
    sigma: Decimal
    h: int
    L_E: int
    L_S: int
    E: int
    S: int
    B: int
    d: int
    # The Gaussian table: its rows, and the random bits of one sample, in words of `word_bits`.
    rows: int
    precision: int
    shake: int
    digest_bytes: int
    word_bits: int = 64
    final: bool = True
    split: bool = False
    # Zero leaves these to the core's defaults.
    root: int = 0
    theta: int = 0
    gen_a_blocks: int = 0

    @property
    def growth(self) -> int:
        return growth(self.n)

    @property
    def is_named(self) -> bool:
        return bool(self.base) and self == named(self.base)

    @property
    def family(self) -> str:
        """The name under which the papers give this set's figures, or empty if they give none."""
        return self.base.removesuffix("-r2").removesuffix("-s") if self.is_named else ""

    def with_key_bound(self, bound: int) -> Self:
        margin = self.growth * bound
        name = f"{self.base or self.name} with L = {bound}"
        return replace(self, name=name, L_E=bound, L_S=bound, E=margin, S=margin)

    def as_toml(self) -> str:
        keys = ("base",) if self.base else ("security", "provable", *_SHAPE, "rows")
        table = {key: getattr(self, key) for key in ("name", *keys)}
        if not self.base:
            table |= {key: getattr(self, key) for key in _OPTIONAL if getattr(self, key)}
            table["comparison"] = "inexact" if self.word_bits == INEXACT_WORD_BITS else "exact"
        table |= {key: getattr(self, key) for key in BOUNDS}
        text = partial(json.dumps, ensure_ascii=False, default=float)
        return "".join(f"{key} = {text(value)}\n" for key, value in table.items())

    def with_rows_needed(self) -> Self:
        bits = gaussian.table_bits(self.precision, self.word_bits)
        return replace(self, rows=gaussian.rows_needed(self.sigma, bits))

    def scheme(self) -> Scheme:
        if self.is_named:
            return Scheme(self.base)
        return Scheme.from_toml(replace(self, name="").as_toml().encode())

    def warnings(self) -> list[str]:
        """The status, unless it is the best there is."""
        if not self.base:
            return [UNREVIEWED]
        status, reason = Scheme(self.base).status()
        of_base = [] if status == "recommended" else [f"{self.base} is {status}: {reason}."]
        if self.is_named or status == "broken":
            return of_base
        return [
            "This set is experimental: passing the lab's checks does not make it secure.",
            *of_base,
        ]


_SHAPE = ("n", "k", "q", "sigma", "precision", "shake", "digest_bytes")
_OPTIONAL = ("root", "theta", "gen_a_blocks")
INEXACT_WORD_BITS = 32


def growth(n: int) -> int:
    """How often a product with a challenge can use one coefficient."""
    return 1 if n.bit_count() == 1 else 2


def named(name: str) -> Parameters:
    scheme = Scheme(name)
    name = scheme.name()
    choice = choice_of(name)
    numbers: dict[str, Any] = scheme.numbers()
    numbers["sigma"] = Decimal(numbers["sigma"]) / 100
    numbers["word_bits"] = INEXACT_WORD_BITS if numbers.pop("comparison") else 64
    numbers |= {flag: bool(numbers[flag]) for flag in ("final", "split")}
    return Parameters(name, name, choice.security, choice.provable, **numbers)


def choice_of(name: str) -> published.Choice:
    return published.CHOICES[name.removesuffix("-L929").removesuffix("-r2").removesuffix("-s")]


def parameter_file(name_or_file: str) -> Path | None:
    """As for the `qtesla` program, a set's name wins over a file of that name."""
    with suppress(ValueError):
        Scheme(name_or_file)
        return None
    is_file = name_or_file.lower().endswith(".toml") or os.path.exists(name_or_file)
    return Path(name_or_file) if is_file else None


def load(name_or_file: str) -> Parameters:
    """A file may hold bounds that the core refuses, so that `check` can say what fails."""
    path = parameter_file(name_or_file)
    if path is None:
        return named(name_or_file)
    try:
        with path.open("rb") as stream:
            contents = stream.read(LARGEST_FILE + 1)
        if len(contents) > LARGEST_FILE:
            raise ValueError("the file is over 1 MiB, so it is not a parameter file")
        return _parse(contents, path.stem)
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error


def _parse(contents: bytes, default_name: str) -> Parameters:
    with suppress(RefusedBounds):
        Scheme.from_toml(contents)
    # The core reads TOML 1.1, and the standard library only 1.0.
    table = tomli.loads(decode_text(contents), parse_float=Decimal)
    table.setdefault("name", default_name)
    if "base" in table:
        return validated(replace(named(table.pop("base")), **table))
    table["sigma"] = Decimal(table["sigma"])
    table["word_bits"] = INEXACT_WORD_BITS if table.pop("comparison", "") == "inexact" else 64
    # Without a stated target, it is the most that the hashes allow.
    most = min(table["shake"], 4 * table["digest_bytes"])
    defaults = {"base": "", "security": most, "provable": table["k"] > 1, "rows": 0}
    stated = validated(Parameters(**defaults | table))
    return stated if "rows" in table else stated.with_rows_needed()


def changed(parameters: Parameters, settings: list[str]) -> Parameters:
    """Applies `KEY=VALUE` settings, which may leave what the core can run."""
    keys = ("security", *_SHAPE, *BOUNDS)
    for setting in settings:
        key, _, text = setting.partition("=")
        if key not in keys:
            raise ValueError(f"--with {setting!r}: the keys are {', '.join(keys)}")
        value: Any = positive_decimal(text) if key == "sigma" else _whole(setting, text)
        parameters = replace(parameters, name=f"{parameters.name}, {setting}", **{key: value})
        if key in ("sigma", "precision"):
            require_within_limits(**{key: value})
            parameters = parameters.with_rows_needed()
    return validated(parameters)


def _whole(setting: str, text: str) -> int:
    if not text.isdecimal():
        raise ValueError(f"--with {setting!r}: the value must be a whole number")
    return int(text)


def positive_decimal(text: str) -> Decimal:
    try:
        if (value := Decimal(text)).is_finite() and value > 0:
            return value
    except ArithmeticError:
        pass
    raise ValueError(f"{text!r} is not a positive number")


LIMITS: dict[str, tuple[float, float]] = {
    "security": (1, 1024),
    "n": (64, 16384),
    "k": (1, 64),
    "q": (3, 2**64),
    "sigma": (0.5, 1000),
    "d": (1, 64),
    "precision": (64, 1024),
} | dict.fromkeys(("L_E", "L_S", "E", "S", "B"), (1, 2**62))


def require_within_limits(**values: int | Decimal) -> None:
    for key, value in values.items():
        least, most = LIMITS[key]
        if not least <= value <= most:
            raise ValueError(f"{key} = {value} must be from {least} to {most}")


def validated(parameters: Parameters) -> Parameters:
    """Refuses only numbers for which the formulas mean nothing."""
    require_within_limits(**{key: getattr(parameters, key) for key in LIMITS})
    if not 1 <= parameters.h <= min(parameters.n, 512):
        raise ValueError(f"h = {parameters.h} must be from 1 to {min(parameters.n, 512)}")
    if parameters.S >= parameters.B:
        raise ValueError(f"S = {parameters.S} must be below B = {parameters.B}")
    return parameters
