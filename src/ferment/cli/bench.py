import itertools
import json
import os
import platform
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from ferment.cli.options import Json
from ferment.cli.terminal import progress_bar, show, tell
from ferment.gl.context import context, renderer_name
from ferment.gl.shaders import Shaders
from ferment.study.bench.cases import CASES, PATTERN_CASES
from ferment.study.bench.measure import OTHER_TURNS, ROUNDS, Row, copy_speed, measure
from ferment.study.bench.patterns import PATTERN_ROUNDS, PatternRow, measure_patterns
from ferment.util.errors import FermentError
from ferment.util.version import VERSION


def bench(as_json: Json = False) -> None:
    """Measure the speed of every rule family, beside bgolly if it is installed, and check the results."""
    shaders = Shaders()
    ticks = itertools.count(1)
    about: dict[str, Any] = {
        "ferment": VERSION,
        "shader_hash": shaders.sources.digest,
        "renderer": renderer_name(),
        "opengl": context().info["GL_VERSION"],
        "launch": shaders.launch,
        "system": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
    }
    tell("This takes up to half an hour. Leave the machine idle meanwhile.")
    if not shutil.which("bgolly"):
        tell("bgolly is not installed (Debian: golly), so there is no comparison with it.")
    turns = len(CASES) * (ROUNDS + OTHER_TURNS) + len(PATTERN_CASES) * PATTERN_ROUNDS
    with progress_bar("Measuring", turns) as show_progress:
        about["copy_bytes_per_second"] = copy_speed(shaders)
        rows = measure(CASES, shaders, ROUNDS, lambda: show_progress(next(ticks)))
        patterns = measure_patterns(PATTERN_CASES, shaders.folder, PATTERN_ROUNDS, lambda: show_progress(next(ticks)))
    results = {"rows": [asdict(row) for row in rows], "pattern_rows": [asdict(row) for row in patterns]}
    show(json.dumps(about | results) if as_json else as_text(about, rows, patterns))
    if wrong := [row.name for row in _all(rows, patterns) if not all(row.checks.values())]:
        raise FermentError(f'wrong results for {"; ".join(wrong)}. Run "ferment doctor", and update the driver.')


def as_text(about: dict[str, Any], rows: list[Row], patterns: Sequence[PatternRow] = ()) -> str:
    """Format the results as Markdown that also reads well in a terminal."""
    speeds = ["Work", "Grid", "Steps", "Gcell/s", "Against", "Gcell/s", "Ratio", "Target", "Equals"]
    firsts = ["Work", "Seconds, later runs", "First run, warm cache", "Ratio", "First run, cold cache", "Ratio"]
    follows = ["Work", "Steps", "Population", "Seconds", "Against", "Seconds", "Ratio", "Target", "Equals"]
    copied = about["copy_bytes_per_second"]
    return "\n".join(
        [
            f"Ferment {about['ferment']} on {about['renderer']}, OpenGL {about['opengl']}, {about['system']}",
            f"Passes are launched as {about['launch']} shaders, unless a row says otherwise.",
            "",
            *_markdown_table(speeds, [_speed_cells(row) for row in rows]),
            "",
            "The same steps as the first in a fresh process, with the driver's shader cache warm and cold:",
            "",
            *_markdown_table(firsts, [_first_run_cells(row) for row in rows if not row.skipped]),
            "",
            "Open worlds, and a grid that is mostly empty. The ratio is again of speeds:",
            "",
            *_markdown_table(follows, [_pattern_cells(row) for row in patterns if not row.skipped]),
            "",
            f"A plain texture copy moves {copied / 1e9:.3g} GB/s, which is {8 * copied / 1e9:.3g} Gcell/s a pass.",
            "Targets are for llvmpipe. A cold run is left out if the driver's cache cannot be emptied.",
            *(f"{row.name} was skipped: {row.skipped}" for row in _all(rows, patterns) if row.skipped),
        ]
    )


def _all(rows: list[Row], patterns: Sequence[PatternRow]) -> list[Row | PatternRow]:
    return [*rows, *patterns]


def _markdown_table(titles: list[str], lines: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(titles, *lines, strict=True)]
    rule = ["-" * width for width in widths]
    return ["| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in (titles, rule, *lines)]


def _figure(value: float | None, unit: float = 1) -> str:
    return "" if value is None else f"{float(f'{value / unit:.3g}'):g}"


def _speed_cells(row: Row) -> list[str]:
    return [
        row.name,
        row.size,
        str(row.steps),
        _figure(row.cells_per_second, 1e9),
        row.against if row.ratio else "",
        _figure(row.their_cells_per_second, 1e9),
        *_verdict_cells(row),
    ]


def _pattern_cells(row: PatternRow) -> list[str]:
    ours = [row.name, str(row.steps), str(row.population), _figure(row.seconds)]
    return [*ours, row.against if row.ratio else "", _figure(row.their_seconds), *_verdict_cells(row)]


def _verdict_cells(row: Row | PatternRow) -> list[str]:
    missed = row.target and row.ratio and row.ratio < row.target
    return [
        _figure(row.ratio),
        _figure(row.target if row.ratio else None) + (" missed" if missed else ""),
        ", ".join(name if right else f"NOT {name}" for name, right in row.checks.items()),
    ]


def _first_run_cells(row: Row) -> list[str]:
    """Format a row of the table of first runs. Its ratios are to the same baseline as in the first table."""
    cells = [row.name, _figure(row.seconds)]
    for seconds in (row.first_seconds_warm, row.first_seconds_cold):
        ratio = row.ratio * row.seconds / seconds if row.ratio and row.seconds and seconds else None
        cells += [_figure(seconds), _figure(ratio)]
    return cells
