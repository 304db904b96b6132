"""Test a set against every inequality of the specification."""

from argparse import ArgumentParser, Namespace

import pandas as pd

from ..options import add_changes, chosen_set
from ..result import Result
from ..sweep import Sweeps
from ..theory import conditions, doomed


def add_arguments(parser: ArgumentParser) -> None:
    add_changes(parser)


def run(options: Namespace, _: Sweeps) -> Result:
    p = chosen_set(options)
    failing = conditions.failing(p)
    notes = p.warnings() + [f"This condition fails: {condition}." for condition in failing]
    if not p.provable:
        notes.append("This set does not claim the reduction, so its conditions do not count.")
    summary: dict[str, object] = {"params": p.name, "failing": failing}
    if reach := p.is_named and p.scheme().reach():
        epsilon = doomed.log2_epsilon(p, doomed.Filter(*reach))
        summary |= {"filter_t": reach[0], "filter_log2_epsilon": epsilon}
    return Result(
        f"Conditions on {p.name}",
        summary,
        {"conditions": pd.DataFrame(conditions.evaluate(p), dtype=object)},
        notes=notes,
        passed=not failing,
    )
