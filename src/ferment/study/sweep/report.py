"""Writes summary.csv, the figures, and report.html, which needs no other file."""

import base64
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

import matplotlib

from ferment.core.errors import printable
from ferment.core.files import atomic_write, make_folder
from ferment.study.sweep import figures
from ferment.study.sweep.folder import FIGURES, REPORT, SUMMARY, Folder, write_table
from ferment.study.sweep.summary import Estimate, PointSummary, summarise

DPI = 144
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b222d; background: #fff }
body { max-width: 1100px; margin: 2em auto; padding: 0 1em }
h1 { margin-bottom: .2em } h2 { margin: 1.8em 0 .2em } p { margin: .3em 0 .8em } .faint { color: #5a6678 }
.warning { background: #fff4d6; border-left: 4px solid #e0a100; padding: .5em .8em }
img { max-width: 100% } .wide { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .25em 1.1em .25em 0; border-bottom: 1px solid #e6e9ee; vertical-align: top }
td small { color: #5a6678 } td small, td span { white-space: nowrap }
code { font-size: 13px; background: #f2f4f7; padding: .15em .4em; border-radius: 4px; user-select: all }
"""


def write_report(folder: Folder) -> None:
    points = summarise(folder)
    write_table(folder.path / SUMMARY, [point.row for point in points])
    with atomic_write(folder.path / REPORT, text=True) as file:
        file.writelines(part + "\n" for part in _page(folder, points))


def _page(folder: Folder, points: list[PointSummary]) -> Iterator[str]:
    plan = folder.plan
    title = _text(plan.file.description or f"Sweep of {plan.file.source.text}")
    yield '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>"
    yield (
        f'<p class="faint">{plan.model.title}: {len(points):,} points × {plan.file.replicates:,} replicates, '
        f"up to {plan.file.steps:,} steps each, from seed {plan.seed}.</p>"
    )
    if folder.done < plan.total:
        yield f'<p class="warning">Unfinished: {folder.done:,} of {plan.total:,} runs are done.</p>'
    if folder.failed:
        yield f'<p class="warning">{folder.failed:,} runs failed, and are left out of every figure. See Errors.</p>'
    if folder.done > folder.failed:
        yield from _charts(folder, points)
    yield from _points(folder, points)
    yield from _examples(folder, points)
    if folder.failed:
        yield "<h2>Errors</h2>"
        yield _table(["point", "failed", "first error"], [(p.number, p.failed, p.error) for p in points if p.failed])
    yield from _method(folder)
    yield "</html>"


def _charts(folder: Folder, points: list[PointSummary]) -> Iterator[str]:
    make_folder(folder.path / FIGURES)
    with matplotlib.rc_context(figures.STYLE):
        for chart in figures.charts(folder.plan, points):
            path = folder.path / FIGURES / f"{chart.name}.png"
            with atomic_write(path) as file:
                chart.figure.savefig(file, format="png", dpi=DPI)
            data, width = base64.b64encode(path.read_bytes()).decode(), round(chart.figure.get_figwidth() * 100)
            yield f'<h2>{_text(chart.title)}</h2>\n<p class="faint">{_text(chart.caption)}</p>'
            yield f'<img alt="{_text(chart.title)}" width="{width}" src="data:image/png;base64,{data}">'


def _points(folder: Folder, points: list[PointSummary]) -> Iterator[str]:
    model = folder.plan.model
    means = ["steps"] if model.outcomes else [f"final_{name}" for name in model.measures]
    yield '<h2>Points</h2>\n<p class="faint">With 95% intervals. summary.csv has every statistic.</p>'
    yield _table(
        ["point", *folder.plan.varied, "runs", *points[0].shares, *(f"mean {name}" for name in means)],
        (
            [point.number, *point.values.values(), point.runs]
            + [_estimate(share, ".0%") for share in point.shares.values()]
            + [_estimate(point.means.get(name, Estimate()), ",.0f" if name == "steps" else ".4g") for name in means]
            for point in points
        ),
    )


def _examples(folder: Folder, points: list[PointSummary]) -> Iterator[str]:
    plan, rows = folder.plan, []
    for point in points:
        row = point.example
        command = plan.command(plan.run(point.number, int(row["replicate"]) if row else 1))
        ending = f"{row['outcome']} at" if row and plan.model.outcomes else "to"
        story = f"{ending} generation {row['final_generation']}" if row else "no finished run"
        rows.append((point.number, Markup(f"<span>{_text(story)}</span>"), Markup(f"<code>{_text(command)}</code>")))
    yield '<h2>Watch a run</h2>\n<p class="faint">Each command opens a point\'s first run in the window, exactly.</p>'
    yield _table(["point", "run", "command"], rows)


def _method(folder: Folder) -> Iterator[str]:
    manifest = folder.manifest.content
    settings = {"source": manifest["source"], **manifest["experiment"]["settings"]}
    yield "<h2>Settings</h2>"
    yield f"<p>{_text(', '.join(f'{name} {figures.show(value)}' for name, value in settings.items()))}.</p>"
    for made in manifest["made_with"]:
        about = f"Ferment {made['versions']['ferment']}, shaders {made['shader_hash']}, on {made['renderer']}."
        yield f'<p class="faint">{_text(about)}</p>'


class Markup(str):
    """HTML that is already safe."""


def _text(value: Any) -> str:
    return value if isinstance(value, Markup) else escape(printable(figures.show(value)))


def _estimate(estimate: Estimate, form: str) -> str:
    if estimate.value is None:
        return ""
    interval = "" if estimate.low is None else f" <small>{estimate.low:{form}} to {estimate.high:{form}}</small>"
    return Markup(f"{estimate.value:{form}}{interval}")


def _table(header: list[str], rows: Iterable[Iterable[Any]]) -> str:
    def line(tag: str, cells: Iterable[Any]) -> str:
        return "<tr>" + "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    return f'<div class="wide"><table>\n{line("th", header)}{"".join(line("td", row) for row in rows)}</table></div>'
