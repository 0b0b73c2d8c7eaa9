"""Writes summary.csv, the figures, and report.html, which needs no other file."""

import base64
import io
from collections.abc import Iterator
from typing import Any, NamedTuple

import jinja2
import matplotlib

from ferment.core.errors import printable, warn
from ferment.core.files import atomic_write, make_folder
from ferment.formats.table import write_table
from ferment.study.sweep import figures
from ferment.study.sweep.folder import FIGURES, REPORT, RUNS, SUMMARY, Folder
from ferment.study.sweep.summary import Estimate, PointSummary, summarise

DPI = 144


class Picture(NamedTuple):
    title: str
    caption: str
    width: int
    data: str  # a PNG in base64


def write_report(folder: Folder) -> None:
    plan = folder.plan
    points = summarise(folder)
    write_table(folder.path / SUMMARY, [point.row for point in points])
    false_starts = sum(point.false_starts for point in points)
    if false_starts:
        warn(f"{false_starts:,} of {folder.done:,} runs began with no {plan.model.outcome_needs}, and are undecided.")
    if spoilt := [str(point.number) for point in points if point.means.get("final_invalid", Estimate()).value]:
        warn(f"runs ended with invalid cells, first at point {spoilt[0]}. See final_invalid in {folder.path / RUNS}.")
    lost = [column for name in plan.model.measures if (column := f"final_{name}") not in folder.columns]
    if lost:
        warn(f"{folder.path / RUNS} has no column {' or '.join(lost)}, so the report leaves it out.")
    page = _template().generate(
        folder=folder,
        plan=plan,
        points=points,
        false_starts=false_starts,
        pictures=list(_pictures(folder, points)) if folder.done > folder.failed else [],
        means=["steps"] if plan.model.outcomes else [f"final_{name}" for name in plan.model.measures],
        manifest=folder.manifest.content,
    )
    with atomic_write(folder.path / REPORT, text=True) as file:
        file.writelines(page)


def _template() -> jinja2.Template:
    def as_text(value: Any) -> Any:
        return value if hasattr(value, "__html__") else printable(figures.show(value))

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ferment.study.sweep", "."),
        autoescape=True,
        finalize=as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["styled"] = format
    return environment.get_template("report.html.j2")


def _pictures(folder: Folder, points: list[PointSummary]) -> Iterator[Picture]:
    make_folder(folder.path / FIGURES)
    with matplotlib.rc_context(figures.STYLE):
        for chart in figures.charts(folder.plan, points):
            chart.figure.savefig(png := io.BytesIO(), format="png", dpi=DPI)
            with atomic_write(folder.path / FIGURES / f"{chart.name}.png") as file:
                file.write(png.getvalue())
            width = round(chart.figure.get_figwidth() * 100)
            yield Picture(chart.title, chart.caption, width, base64.b64encode(png.getvalue()).decode())
