"""Run every study, and write one HTML page with each published value beside ours."""

import os
import platform
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .. import parameters, published
from .._core import Clock, Scheme
from ..options import add_scheduler, chosen_set
from ..output import page, style
from ..papers import cycles, fpga, index, key_bounds
from ..result import PUBLISHED, Result, shown
from ..sweep import Sweeps
from . import STUDIES, compare

PAPERS_SETS = list(published.SIZES)
ROUND_2_SETS = [f"{name}-r2" if "-p-" in name else name for name in PAPERS_SETS]
SPLIT_SETS = [f"{name}-s" for name in published.SPLIT_SIZES]
PROVABLE_SETS = [name for name in PAPERS_SETS if published.CHOICES[name].provable]


def add_arguments(parser: ArgumentParser) -> None:
    compare.add_arguments(parser)
    add_scheduler(parser)
    text = "the results of `qtesla-hw explore` [default: %(default)s]"
    parser.add_argument(
        "--hardware", type=Path, default=Path("hardware-results"), metavar="FOLDER", help=text
    )


def run(options: Namespace, sweeps: Sweeps) -> Result:
    p = chosen_set(options)
    p.scheme()
    cores = fpga.run(options.hardware)

    def study(name: str, params: str | None = options.params, **changes: object) -> Result:
        parser = ArgumentParser()
        STUDIES[name].add_arguments(parser)
        shared = {"params": params, "quick": options.quick, "jar": options.jar, "out": None}
        result: Result = STUDIES[name].run(
            parser.parse_args([], Namespace(**shared, **changes)), sweeps
        )
        return result

    def over(name: str, sets: Iterable[str]) -> list[Result]:
        """The papers' sets, and the user's."""
        own = [] if p.is_named and p.base in sets else [options.params or p.base]
        return [study(name, params) for params in [*sets, *own]]

    derived = [study("derive", name) for name in ROUND_2_SETS + SPLIT_SETS]
    hardness = over("estimate", PAPERS_SETS)
    calibrated = study("estimate", calibrate=True).tables[PUBLISHED]
    tables = [study("cdt", name) for name in PROVABLE_SETS + ROUND_2_SETS]
    sections = {
        "derive": _merged("Parameters from the paper's rules", derived, [PUBLISHED]),
        "check": _checks(over("check", PAPERS_SETS)),
        "cdt": _merged("Gaussian tables", tables, [PUBLISHED]),
        "estimate": _merged("Hardness", hardness, ["attacks", PUBLISHED]),
        "conjecture": _merged("Conjecture 6", over("conjecture", PROVABLE_SETS), [PUBLISHED]),
        "rates": _merged("Acceptance rates", over("rates", PAPERS_SETS), ["rates", PUBLISHED]),
        "sampler": study("sampler"),
        "tune": study("tune"),
        "bounds": key_bounds.separately(options.quick, sweeps),
        "threads": key_bounds.by_threads(options.quick, sweeps),
        "search": study("search"),
        "cycles": cycles.run(options.quick, sweeps),
        "compare": study("compare"),
        "fpga": cores,
    }
    sections = {"index": index.run(sections)} | sections
    distances = [{"set": each.title.split()[-1]} | each.summary for each in tables]
    sections["cdt"].tables["distances"] = pd.DataFrame(distances)
    sections["cdt"].figures = study("cdt").figures
    estimate, rates = sections["estimate"], sections["rates"]
    estimate.tables["calibration"] = calibrated[calibrated["set"].isin(published.DILITHIUM)]
    estimate.figures = {
        "hardness": _hardness(estimate.tables["attacks"], estimate.tables[PUBLISHED])
    }
    rates.figures = {"rates": _rates(rates.tables["rates"], rates.tables[PUBLISHED])}
    return _report(p.name, options.quick, sections)


def _merged(title: str, results: list[Result], names: list[str]) -> Result:
    """The introduction gives each named set's status once, so the sections leave it out."""
    notes = dict.fromkeys(note for each in results for note in each.notes)
    statuses = {note for name in Scheme.names() for note in parameters.named(name).warnings()}
    merged = Result(title, notes=[note for note in notes if note not in statuses])
    for name in names:
        parts = [each.tables[name] for each in results if name in each.tables]
        merged.tables[name] = pd.concat(parts, ignore_index=True)
    for place, each in enumerate(results, start=1):
        merged.figures |= {f"{name}-{place}": figure for name, figure in each.figures.items()}
    return merged


def _checks(results: list[Result]) -> Result:
    rows = [(each.summary["params"], shown(each.summary["failing"])) for each in results]
    parts = [each.tables["conditions"].assign(set=each.summary["params"]) for each in results]
    tables = {
        "failing": pd.DataFrame(rows, columns=["set", "conditions that fail"]),
        "conditions": pd.concat(parts).set_index("set").reset_index(),
    }
    note = "Only the p sets were sized by the conditions of the reduction."
    return Result("The specification's conditions", tables=tables, notes=[note])


def _report(name: str, is_quick: bool, sections: dict[str, Result]) -> Result:
    compared = [
        section.tables[table]
        for section in sections.values()
        for table in (PUBLISHED, "calibration")
        if table in section.tables
    ]
    machine = f"{platform.machine()}, {os.cpu_count()} cores, the {Clock.backend()} back end"
    introduction = [
        "Each published value stands beside ours, with the likely reason where they differ."
        " Tables with a number are those of qTESLA's round-2 specification.",
        f"Times are from one machine: {machine}." + (" This was a quick run." if is_quick else ""),
        "Only p-I and p-III are recommended. Their -r2 revisions are superseded; I, II, III, V,"
        " V-size and Ring-TESLA are withdrawn; anyone can forge a signature of a -s set.",
        "ML-DSA is the standard for new systems. Nothing here shows that a set is secure.",
    ]
    result = Result(f"Report on {name}", {"params": name, "page": "report.html"})
    result.tables = {PUBLISHED: pd.concat(compared, ignore_index=True)}
    for command, section in sections.items():
        tables = {re.sub(r"\W+", "-", key).lower(): table for key, table in section.tables.items()}
        result.tables |= {f"{command}-{key}": table for key, table in tables.items()}
        result.figures |= {f"{command}-{key}": figure for key, figure in section.figures.items()}
        result.files |= section.files
    result.files["report.html"] = page.render(f"qTESLA lab: {name}", introduction, sections)
    result.is_listed = False
    return result


def _hardness(attacks: pd.DataFrame, compared: pd.DataFrame) -> Figure:
    model = "quantum_core_svp_bits"
    figure, (axes,) = style.figure("Quantum core-SVP hardness", height=4.2)
    ours = attacks[attacks["set"].isin(PAPERS_SETS)].drop_duplicates(["set", "attack"])
    bits = ours.pivot(index="set", columns="attack", values=model).loc[PAPERS_SETS]
    theirs = compared[compared["quantity"] == model].set_index("set")["published"][PAPERS_SETS]
    x, top = np.arange(len(PAPERS_SETS)), 400
    for offset, values, label, colour, hatch in [
        (-0.27, theirs, "LWE, Table 13", style.GREY, ""),
        (0, bits[["LWE, primal", "LWE, dual"]].min(axis=1), "LWE, ours", style.SKY, ""),
        (0.27, bits["SIS, direct forgery"], "SIS for a direct forgery, ours", style.ORANGE, "//"),
    ]:
        heights = values.to_numpy(float)
        drawn = np.minimum(heights, top)
        bars = axes.bar(x + offset, drawn, 0.27, label=label, color=colour, hatch=hatch)
        labels = [f"{height:.0f}" if height < top else f"over {top}" for height in heights]
        axes.bar_label(bars, labels, fontsize=8)
    axes.set_xticks(x, [name.removeprefix("qTESLA-") for name in PAPERS_SETS])
    axes.set(xlabel="parameter set", ylabel="bits")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def _rates(rates: pd.DataFrame, compared: pd.DataFrame) -> Figure:
    figure, panels = style.figure("Acceptance rates", 2, height=4)
    papers, x = compared[compared["source"].str.startswith("Table")], np.arange(len(PAPERS_SETS))
    titles = {
        "signing_acceptance": "signing attempts",
        "polynomial_acceptance": "Gaussian polynomials",
    }
    for axes, (rate, title) in zip(panels, titles.items(), strict=True):
        own = rates[rates["rate"] == rate].iloc[: len(x)]
        errors = [own["measured"] - own["low"], own["high"] - own["measured"]]
        theirs = papers[papers["quantity"] == rate]["published"].iloc[: len(x)]
        axes.errorbar(
            x, own["measured"], errors, fmt="o", color=style.BLUE, label="measured, 95% interval"
        )
        axes.plot(x, own["predicted"], "_", color="black", markersize=18, label="predicted")
        axes.plot(x + 0.2, theirs, "x", color=style.RED, label="the paper")
        axes.set_xticks(x, [name.removeprefix("qTESLA-") for name in PAPERS_SETS])
        axes.set(title=title, xlabel="parameter set", ylabel="share accepted", ylim=(0, None))
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    return figure
