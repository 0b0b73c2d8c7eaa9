"""Writes summary.csv, sensitivity.csv, the figures, and report.html, which needs no other file."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import matplotlib
import numpy as np

from ferment.formats.csv_rows import write_csv
from ferment.study.sweep.folder import FIGURES, FIRST_INVALID, REPORT, RUNS, SENSITIVITY, SUMMARY, Folder
from ferment.study.sweep.report import drawing, figures, labels, rounding, sensitivity
from ferment.study.sweep.report.drawing import Chart
from ferment.study.sweep.report.headline import headline
from ferment.study.sweep.report.intervals import Estimate
from ferment.study.sweep.report.quantities import Quantities, Quantity
from ferment.study.sweep.report.replay import Replays
from ferment.study.sweep.report.sensitivity import Ranking
from ferment.study.sweep.report.summary import PointSummary, outcomes_of, summarise
from ferment.study.sweep.worker import MAX_PICTURES
from ferment.util.errors import counted, printable, warn
from ferment.util.files import atomic_write, make_folder

DPI = 144
MAX_LISTED = 8  # of a sample's points


class Picture(NamedTuple):
    title: str
    caption: str
    width: int
    data: str  # a PNG in base64


class Example(NamedTuple):
    """A run of a point, to look at."""

    command: str
    picture: str  # a PNG in base64, if there is one


def write_report(folder: Folder) -> tuple[Path, str]:
    """Write the tables, the figures and report.html. Return the report's path, and the finding that it opens with."""
    plan = folder.plan
    points = summarise(folder)
    write_csv(folder.path / SUMMARY, [point.row(outcomes_of(folder)) for point in points])
    _warn_of_flaws(folder, points)
    rankings = sensitivity.rankings(folder, points)
    if rankings:
        write_csv(folder.path / SENSITIVITY, sensitivity.rows(rankings, plan.varied))
    found = headline(folder, points, rankings)
    if plan.file.sample:
        listed, listed_by = _extreme_points(points, rankings)
        charts = figures.sample_charts(folder, points, rankings, listed)
    else:
        listed, listed_by = points, None
        charts = figures.charts(folder, points, found.subject)
    replays = Replays(folder)
    page = _template().generate(
        folder=folder,
        plan=plan,
        headline=found,
        points=points,
        listed=listed,
        listed_by=listed_by,
        rankings=rankings,
        min_ranked=sensitivity.MIN_POINTS,
        pictures=list(_pictures(folder, charts)) if folder.done > folder.failed else [],
        examples=[_example(folder, point, replays) for point in listed],
        max_pictures=MAX_PICTURES,
        quantities=Quantities.of(folder),
        late_totals=any(point.means.get("final_totals_from", Estimate()).value for point in points),
        manifest=folder.manifest.content,
    )
    with atomic_write(folder.path / REPORT, text=True) as file:
        file.writelines(page)
    return folder.path / REPORT, found.text


def _warn_of_flaws(folder: Folder, points: list[PointSummary]) -> None:
    plan = folder.plan
    if false_starts := sum(point.false_starts for point in points):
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


def _extreme_points(points: list[PointSummary], rankings: list[Ranking]) -> tuple[list[PointSummary], Quantity | None]:
    """Return the few points of a sample that the report lists, and the quantity in which they are the extremes."""
    lead = next((ranking for ranking in rankings if ranking.effects), None)
    if lead is None or lead.points <= MAX_LISTED:
        return points[:MAX_LISTED], None
    order = np.argsort(lead.means, kind="stable")[: lead.points][::-1]  # NaN is sorted last
    return [points[n] for n in (*order[: MAX_LISTED // 2], *order[-MAX_LISTED // 2 :])], lead.quantity


def _example(folder: Folder, point: PointSummary, replays: Replays) -> Example:
    replicate = int(point.example["replicate"]) if point.example else 1
    picture = b""
    if point.example and replicate == 1:
        with suppress(OSError):  # the page says where there is none
            picture = folder.picture_path(point.number).read_bytes()
    return Example(replays.command(point.number, replicate), base64.b64encode(picture).decode())


def _template() -> jinja2.Template:
    def as_text(value: Any) -> Any:
        return value if hasattr(value, "__html__") else printable(labels.show(value))

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ferment.study.sweep.report", "."),
        autoescape=True,
        finalize=as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "commas": "{:,}".format,
        "counted": counted,
        "file_name": labels.file_name,
        "without_folders": labels.without_folders,
        "event_words": labels.event_words,
        "value_text": rounding.value_text,
        "interval_text": rounding.interval_text,
        "median_texts": rounding.median_texts,
    }
    return environment.get_template("report.html.j2")


def _pictures(folder: Folder, charts: Iterator[Chart]) -> Iterator[Picture]:
    make_folder(folder.path / FIGURES)
    with matplotlib.rc_context(drawing.STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page's text has every name
        for chart in charts:
            chart.figure.savefig(png := io.BytesIO(), format="png", dpi=DPI, metadata={"Software": None})
            with atomic_write(folder.path / FIGURES / f"{chart.name}.png") as file:
                file.write(png.getvalue())
            width = round(chart.figure.get_figwidth() * 100)
            yield Picture(chart.title, chart.caption, width, base64.b64encode(png.getvalue()).decode())
