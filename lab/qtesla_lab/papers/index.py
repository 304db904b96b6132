"""Every table and figure of the four papers: where the report redraws it, or why it does not."""

import csv
from pathlib import Path

import pandas as pd

from ..result import Result


def run(sections: dict[str, Result]) -> Result:
    lines = Path(__file__).with_name("index.tsv").read_text("utf-8").splitlines()
    rows = []
    for item in csv.DictReader(lines, delimiter="\t"):
        name, needs, remark = item.pop("section"), item.pop("needs"), item.pop("remark")
        is_redrawn = bool(name) and (not needs or _has(sections[name], needs.split("|")))
        if name and not is_redrawn:
            remark = f"this run has no results for {needs.replace('|', ' or ')}"
        rows.append(item | {"redrawn": is_redrawn, "section": name, "remark": remark})
    return Result("The papers' tables and figures", tables={"index": pd.DataFrame(rows)})


def _has(section: Result, names: list[str]) -> bool:
    """Whether one of the names is that of a figure, or a cell of a table."""
    cells = (table.isin(names).any(axis=None) for table in section.tables.values())
    return any(name in section.figures for name in names) or any(cells)
