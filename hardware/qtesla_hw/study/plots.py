"""Area against latency, a panel for each operation, as in figures 2 and 3 of Soni et al."""

import io
from collections.abc import Sequence
from itertools import cycle

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from .front import OPERATIONS, OURS, Mark, all_marks, pareto_front
from .sweep import Result

# Okabe and Ito's palette, which suits colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7")
GREY = "#777777"
ROUND_2 = "Dilithium round 2"
POINT_SHAPES = {"baseline": "o", "unrolled": "s", "pipelined": "^"}
AUTHOR_SHAPES = {"Beckwith et al.": "D", "Land et al.": "P"}


def png_of(scheme: str, results: Sequence[Result]) -> bytes:
    names = dict.fromkeys(result.design.params.name for result in results)
    colours = dict(zip(names, cycle(COLOURS)))
    if scheme == "ML-DSA":
        colours[ROUND_2] = GREY

    figure = Figure(figsize=(12, 5), dpi=100, layout="constrained")
    figure.suptitle(
        f"{scheme}. Filled: these cores (Yosys, means of {results[0].inputs:,} inputs). "
        "Hollow: published cores (Vivado)."
    )
    panels = figure.subplots(1, len(OPERATIONS), sharey=True)
    for panel, operation in zip(panels, OPERATIONS, strict=True):
        marks = [mark for mark in all_marks(results, operation) if _group(mark) in colours]
        for name in names:
            _draw_front(panel, pareto_front(marks, name), colours[name])
        for mark in marks:
            _draw_mark(panel, mark, colours[_group(mark)])
        _label(panel, operation)
    panels[0].set_ylabel("LUTs")
    figure.legend(handles=_legend(colours, marks), loc="outside lower center", ncols=6)

    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()


def _group(mark: Mark) -> str:
    return ROUND_2 if mark.params.startswith(ROUND_2) else mark.params


def _draw_front(panel: Axes, front: list[Mark], colour: str) -> None:
    cycles, luts = [mark.cycles for mark in front], [mark.luts for mark in front]
    panel.plot(cycles, luts, color=colour, linewidth=1, drawstyle="steps-pre")


def _draw_mark(panel: Axes, mark: Mark, colour: str) -> None:
    shape = AUTHOR_SHAPES.get(mark.authors) or POINT_SHAPES[mark.point]
    fill = colour if mark.authors == OURS else "none"
    panel.plot(mark.cycles, mark.luts, marker=shape, color=colour, markerfacecolor=fill)


def _label(panel: Axes, operation: str) -> None:
    panel.set(title=operation, xlabel="cycles", xscale="log", yscale="log")
    panel.grid(alpha=0.25)
    panel.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    panel.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_formatter(EngFormatter(sep=""))
        axis.set_minor_formatter(NullFormatter())


def _legend(colours: dict[str, str], marks: list[Mark]) -> list[Line2D]:
    def key(label: str, shape: str, fill: str) -> Line2D:
        return Line2D([], [], ls="", color="black", marker=shape, mfc=fill, label=label)

    others = dict.fromkeys(mark.authors for mark in marks if mark.authors != OURS)
    return [
        *(Line2D([], [], color=colour, lw=6, label=name) for name, colour in colours.items()),
        *(key(name, shape, "black") for name, shape in POINT_SHAPES.items()),
        *(key(name, AUTHOR_SHAPES.get(name, "o"), "none") for name in others),
        Line2D([], [], color="black", lw=1, label="a set's Pareto front"),
    ]
