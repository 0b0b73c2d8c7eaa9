"""What the report's figures share: their style, panels, colours and labels."""

import textwrap
from collections.abc import Sized
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ferment.study.sweep.plan import SweepPlan
from ferment.util.errors import printable

STYLE: Any = {
    "text.parse_math": False,  # users' text stays text
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlepad": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ee",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}
DISTINCT = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#999999")  # Okabe and Ito
MAX_LABEL_WIDTH = 44
MAX_LABELS = 12
MAX_PANELS = 24


class Chart(NamedTuple):
    name: str
    title: str
    caption: str
    figure: Figure


def panels(count: int, height: float = 3.2) -> tuple[Figure, list[Axes]]:
    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    figure = Figure(figsize=(7 if count == 1 else 11, height * rows))
    return figure, [figure.add_subplot(rows, columns, n + 1) for n in range(count)]


def colours(count: int, *, ordered: bool = True) -> list[Any]:
    if ordered and count > 2:
        return list(matplotlib.colormaps["viridis"](np.linspace(0, 0.9, count)))
    return list(DISTINCT[:count])


def as_shares(axes: Axes) -> None:
    axes.set_ylim(0, 1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    every = -(-len(labels) // MAX_LABELS)
    figure.legend(handles[::every], labels[::every], loc="outside right upper")


def short(label: str) -> str:
    """Shorten a label to two lines at most. The report's list of points has it whole."""
    return textwrap.fill(printable(label), MAX_LABEL_WIDTH, max_lines=2, placeholder="…")


def steps_label(plan: SweepPlan) -> str:
    """Return the label of an axis of steps. Every plot counts them from where a run starts, as runs.csv does."""
    origins = {case.origin for case in plan.cases}
    if len(origins) > 1:
        return "steps since the start of a run"
    return f"steps since generation {min(origins):,}" if min(origins) else "step"


def truncation_note(things: Sized, most: int) -> str:
    if len(things) <= most:
        return ""
    return f" Only the first {most} of {len(things)} are drawn; summary.csv has them all."
