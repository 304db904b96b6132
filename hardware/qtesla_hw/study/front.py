"""Our cores and the published ones as points of area against latency."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .sweep import Result

OPERATIONS = ("keygen", "sign", "verify")
OURS = "qtesla-hw"
# ML-DSA is round-3 Dilithium with small changes to its hashing. Round 2 had other sets.
SUCCESSORS = {"Dilithium2": "ML-DSA-44", "Dilithium3": "ML-DSA-65", "Dilithium5": "ML-DSA-87"}


@dataclass(frozen=True)
class Mark:
    authors: str
    params: str
    point: str
    luts: int
    cycles: float


def own_mark(result: Result, operation: str) -> Mark:
    design, cycles = result.design, getattr(result.cycles, operation)
    return Mark(OURS, design.params.name, design.point.name, result.area.luts, cycles)


def published_marks(operation: str) -> list[Mark]:
    lines = Path(__file__).with_name("published.tsv").read_text("utf-8").splitlines()
    return [
        Mark(
            row["authors"],
            SUCCESSORS.get(row["set"], row["set"]),
            row["point"],
            int(row[f"{operation}_luts"]),
            int(row[f"{operation}_cycles"]),
        )
        for row in csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t")
    ]


def all_marks(results: Iterable[Result], operation: str) -> list[Mark]:
    return [*(own_mark(result, operation) for result in results), *published_marks(operation)]


def pareto_front(marks: Sequence[Mark], params: str) -> list[Mark]:
    """The cores of one set that no other beats in both LUTs and cycles, smallest first."""
    front: list[Mark] = []
    for mark in sorted(marks, key=lambda each: (each.luts, each.cycles)):
        if mark.params == params and (not front or mark.cycles < front[-1].cycles):
            front.append(mark)
    return front
