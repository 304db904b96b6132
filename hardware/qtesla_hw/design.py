"""A design is a parameter set at one of three design points, with two options."""

from dataclasses import dataclass

from .params import SETS, Params


@dataclass(frozen=True)
class Point:
    name: str
    lanes: int
    concurrent: bool  # Whether the two engines may work at once.


BASELINE = Point("baseline", 1, False)
UNROLLED = Point("unrolled", 8, False)
PIPELINED = Point("pipelined", 8, True)
POINTS = {point.name: point for point in (BASELINE, UNROLLED, PIPELINED)}


@dataclass(frozen=True)
class Design:
    params: Params
    point: Point
    keeps_key: bool = False  # Whether a verification's public key stays for the next.
    has_context: bool = False  # Whether the caller sends ML-DSA's context string.

    @property
    def name(self) -> str:
        """Also the name of the Verilog module."""
        options = "_keeping" * self.keeps_key + "_context" * self.has_context
        return f"{self.params.name}_{self.point.name}{options}".lower().replace("-", "_")


DESIGNS = [Design(params, point) for params in SETS for point in POINTS.values()]
