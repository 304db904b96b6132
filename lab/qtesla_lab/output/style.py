"""One look for every figure."""

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter

from ..escape import plain

# From Okabe and Ito's palette, which every common colour blindness can tell apart.
BLUE, ORANGE, RED, SKY = "#0072b2", "#e69f00", "#d55e00", "#56b4e9"
GREY = "#666666"


def figure(title: str, panels: int = 1, height: float = 3.8) -> tuple[Figure, list[Axes]]:
    """Panels side by side. The title may hold a user's text, so it is never read as TeX."""
    whole = Figure(figsize=(max(8, 4 * panels), height), dpi=110, layout="constrained")
    whole.suptitle(plain(title), parse_math=False, wrap=False)
    with mpl.rc_context({"axes.spines.top": False, "axes.spines.right": False}):
        axes = [whole.add_subplot(1, panels, index + 1) for index in range(panels)]
    for panel in axes:
        panel.grid(alpha=0.25)
        panel.set_axisbelow(True)
    return whole, axes


def annotate(axes: Axes, text: str, place: tuple[float, float]) -> None:
    axes.annotate(
        plain(text)[:24], place, (4, 4), textcoords="offset points", size=8, parse_math=False
    )


def label_plainly(axis: Axis, multiples: tuple[int, ...]) -> None:
    """Short numbers such as 20k on a logarithmic axis, at these multiples of each power of ten."""
    axis.set_major_locator(LogLocator(subs=multiples, numticks=5))
    axis.set_major_formatter(EngFormatter(sep=""))
    axis.set_minor_formatter(NullFormatter())
