"""The study as CSV, a row for each design."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict

from .devices import smallest_device
from .front import OPERATIONS, Mark, all_marks, own_mark, pareto_front, published_marks
from .sweep import Result


def csv_of(results: Sequence[Result]) -> str:
    rows = [_row(result, results) for result in results]
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _row(result: Result, results: Sequence[Result]) -> dict[str, object]:
    params, cycles = result.design.params, result.cycles
    counts = {
        "keygen_cycles": cycles.keygen,
        "sign_cycles": cycles.sign,
        "verify_cycles": cycles.verify,
        "sign_standard_error": cycles.sign_standard_error,
        "sign_cycles_one_attempt": cycles.first_attempt,
        "cycles_per_attempt": cycles.further_attempt,
    }
    on_front = [
        operation
        for operation in OPERATIONS
        if own_mark(result, operation) in pareto_front(all_marks(results, operation), params.name)
    ]
    return {
        "params": params.name,
        "point": result.design.point.name,
        "inputs": result.inputs,
        **{name: None if count is None else round(count) for name, count in counts.items()},
        "keygen_draws": round(cycles.draws, 2),
        "sign_attempts": round(cycles.attempts, 2),
        **asdict(result.area),
        "smallest_device": smallest_device(result.area),
        "pareto_front": " ".join(on_front),
        **{
            f"study_{operation}_{name}": getattr(_studied(result, operation), name, None)
            for operation in OPERATIONS
            for name in ("luts", "cycles")
        },
    }


def _studied(result: Result, operation: str) -> Mark | None:
    """The FPGA study's core of the same set and point."""
    same = ("Soni et al.", result.design.params.name, result.design.point.name)
    marks = published_marks(operation)
    return next((mark for mark in marks if (mark.authors, mark.params, mark.point) == same), None)
