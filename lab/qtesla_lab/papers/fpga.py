"""The FPGA study's tables and plots, from what `qtesla-hw explore` wrote."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.image import imread

from ..result import Result

TABLES = {"keygen": "Table I", "sign": "Table II", "verify": "Table III"}
PLOTS = {"qtesla": "qTESLA's cores", "ml-dsa": "ML-DSA's cores"}


def run(folder: Path) -> Result:
    result, path = Result("FPGA cores"), folder / "designs.csv"
    if not path.is_file():
        result.notes = [f"There is no {path}: run `qtesla-hw explore`, or pass --hardware."]
        return result
    try:
        designs = pd.read_csv(path)
        for operation, table in TABLES.items():
            theirs = [name for name in designs if str(name).startswith(f"study_{operation}_")]
            ours = ["params", "point", "flip_flops", "luts", f"{operation}_cycles"]
            result.tables[f"{table}, {operation}"] = designs[ours + theirs]
    except (KeyError, ValueError) as error:
        raise ValueError(f"{path} is not as `qtesla-hw explore` writes it: {error}") from error
    for name, title in PLOTS.items():
        if (plot := folder / f"{name}.png").is_file():
            result.figures[name] = _picture(plot, title)
    result.notes = [
        "The study has one core for each operation, from high-level synthesis and Vivado. Each of"
        " ours does all three, and its cells are counted by Yosys. The study's Dilithium is that"
        " of round 2, whose sets ML-DSA does not have, so only the plot shows it."
    ]
    return result


def _picture(path: Path, title: str) -> Figure:
    pixels = imread(path)
    figure = Figure(figsize=(pixels.shape[1] / 100, pixels.shape[0] / 100 + 0.35), dpi=100)
    figure.suptitle(title, y=0.995)
    figure.figimage(pixels)
    return figure
