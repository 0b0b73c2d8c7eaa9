import itertools
import json
import os
import platform
import shutil
from dataclasses import asdict
from typing import Any

from ferment.cli.options import Json
from ferment.cli.terminal import progress_bar, tell
from ferment.core.errors import FermentError, printable
from ferment.core.version import VERSION
from ferment.gl.context import context, renderer_name
from ferment.gl.shaders import Shaders
from ferment.study.bench.cases import CASES
from ferment.study.bench.measure import ROUNDS, Row, copy_speed, measure


def bench(as_json: Json = False) -> None:
    """Measure the speed of every rule family, beside bgolly if it is installed, and check the results."""
    shaders, ticks = Shaders(), itertools.count(1)
    about: dict[str, Any] = {
        "ferment": VERSION,
        "shader_hash": shaders.sources.digest,
        "renderer": renderer_name(),
        "opengl": context().info["GL_VERSION"],
        "system": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
    }
    tell("This takes a few minutes. Leave the machine idle meanwhile.")
    if not shutil.which("bgolly"):
        tell("bgolly is not installed (Debian: golly), so there is no comparison with it.")
    with progress_bar("Measuring", len(CASES) * (ROUNDS + 2)) as show_progress:
        about["copy_bytes_per_second"] = copy_speed(shaders)
        rows = measure(CASES, shaders, ROUNDS, lambda: show_progress(next(ticks)))
    print(json.dumps(about | {"rows": [asdict(row) for row in rows]}) if as_json else printable(as_text(about, rows)))
    if wrong := [row.name for row in rows if not all(row.checks.values())]:
        raise FermentError(f'wrong results for {"; ".join(wrong)}. Run "ferment doctor", and update the driver.')


def as_text(about: dict[str, Any], rows: list[Row]) -> str:
    """Markdown that also reads well in a terminal."""
    table = [["Work", "Grid", "Steps", "Gcell/s", "Against", "Gcell/s", "Ratio", "Target", "Equals"]]
    table += [_cells(row) for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    copied = about["copy_bytes_per_second"]
    return "\n".join(
        [
            f"Ferment {about['ferment']} on {about['renderer']}, OpenGL {about['opengl']}, {about['system']}",
            "",
            *("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in table),
            "",
            f"A plain texture copy moves {copied / 1e9:.3g} GB/s, which is {8 * copied / 1e9:.3g} Gcell/s a pass.",
            "Targets are for llvmpipe.",
            *(f"{row.name} was skipped: {row.skipped}" for row in rows if row.skipped),
        ]
    )


def _cells(row: Row) -> list[str]:
    def figure(value: float | None, unit: float = 1) -> str:
        return "" if value is None else f"{float(f'{value / unit:.3g}'):g}"

    missed = row.target and row.ratio and row.ratio < row.target
    return [
        row.name,
        row.size,
        str(row.steps),
        figure(row.cells_per_second, 1e9),
        row.against if row.ratio else "",
        figure(row.their_cells_per_second, 1e9),
        figure(row.ratio),
        figure(row.target if row.ratio else None) + (" missed" if missed else ""),
        ", ".join(name if right else f"NOT {name}" for name, right in row.checks.items()),
    ]
