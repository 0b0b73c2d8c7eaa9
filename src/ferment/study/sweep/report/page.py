"""Writes summary.csv, the figures, and report.html, which needs no other file."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import matplotlib

from ferment.formats.csv_rows import write_csv
from ferment.study.sweep.folder import FIGURES, FIRST_INVALID, REPORT, RUNS, SUMMARY, Folder
from ferment.study.sweep.report import drawing, figures
from ferment.study.sweep.report.intervals import Estimate
from ferment.study.sweep.report.labels import show
from ferment.study.sweep.report.replay import replay_command
from ferment.study.sweep.report.summary import PointSummary, outcomes_of, summarise
from ferment.study.sweep.worker import MAX_PICTURES
from ferment.util.errors import printable, warn
from ferment.util.files import atomic_write, make_folder

DPI = 144


class Picture(NamedTuple):
    title: str
    caption: str
    width: int
    data: str  # a PNG in base64


class Example(NamedTuple):
    """A run of a point, to look at."""

    command: str
    picture: str  # a PNG in base64, if there is one


def write_report(folder: Folder) -> Path:
    """Write summary.csv, the figures and report.html, and return the path of the last."""
    plan = folder.plan
    points = summarise(folder)
    write_csv(folder.path / SUMMARY, [point.row(outcomes_of(folder)) for point in points])
    false_starts = sum(point.false_starts for point in points)
    if false_starts:
        warn(f"{false_starts:,} of {folder.done:,} runs began with no {plan.model.outcomes.needs}, and are undecided.")
    if invalid := sum(point.invalid for point in points):
        first = next(point.number for point in points if point.invalid)
        column = FIRST_INVALID if FIRST_INVALID in folder.columns else "final_invalid"
        warn(
            f"{invalid:,} of {folder.done:,} runs had invalid cells, first at point {first}. "
            f'See "{column}" in {folder.path / RUNS}.'
        )
    lost = [column for name in plan.model.outcomes.measures if (column := f"final_{name}") not in folder.columns]
    if lost:
        warn(f"{folder.path / RUNS} has no column {' or '.join(lost)}, so the report leaves it out.")
    page = _template().generate(
        folder=folder,
        plan=plan,
        points=points,
        false_starts=false_starts,
        invalid=invalid,
        pictures=list(_pictures(folder, points)) if folder.done > folder.failed else [],
        examples=[_example(folder, point) for point in points],
        max_pictures=MAX_PICTURES,
        quantities=figures.Quantities.of(folder, points[0]),
        late_totals=any(point.means.get("final_totals_from", Estimate()).value for point in points),
        manifest=folder.manifest.content,
    )
    with atomic_write(folder.path / REPORT, text=True) as file:
        file.writelines(page)
    return folder.path / REPORT


def _example(folder: Folder, point: PointSummary) -> Example:
    replicate = int(point.example["replicate"]) if point.example else 1
    picture = b""
    if point.example and replicate == 1:
        with suppress(OSError):  # the page says where there is none
            picture = folder.picture_path(point.number).read_bytes()
    return Example(replay_command(folder, point.number, replicate), base64.b64encode(picture).decode())


def _template() -> jinja2.Template:
    def as_text(value: Any) -> Any:
        return value if hasattr(value, "__html__") else printable(show(value))

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ferment.study.sweep.report", "."),
        autoescape=True,
        finalize=as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["styled"] = _styled
    return environment.get_template("report.html.j2")


def _styled(number: float, form: str) -> str:
    """Format a number. With no form but perhaps a sign it gets four digits, and a count never gets an exponent."""
    if form in ("", "+"):
        form += ",.0f" if 1000 <= abs(number) < 1e15 else ".4g"
    return format(number, form)


def _pictures(folder: Folder, points: list[PointSummary]) -> Iterator[Picture]:
    make_folder(folder.path / FIGURES)
    with matplotlib.rc_context(drawing.STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page's text has every name
        for chart in figures.charts(folder, points):
            chart.figure.savefig(png := io.BytesIO(), format="png", dpi=DPI)
            with atomic_write(folder.path / FIGURES / f"{chart.name}.png") as file:
                file.write(png.getvalue())
            width = round(chart.figure.get_figwidth() * 100)
            yield Picture(chart.title, chart.caption, width, base64.b64encode(png.getvalue()).decode())
