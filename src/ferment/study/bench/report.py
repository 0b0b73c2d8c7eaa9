"""The benchmark's results as one block of Markdown, which also reads well in a terminal."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ferment.study.bench.machine import header_lines
from ferment.study.bench.row import Row

# Shares of a row's time that the host is at work. It and the GPU work side by side, so the slower sets the pace.
HOST_BOUND, GPU_BOUND = 0.8, 0.5


@dataclass
class Report:
    """It is filled as the rows come, so that it can be shown after Ctrl-C."""

    about: dict[str, Any]
    full: bool
    rows: list[Row] = field(default_factory=list)
    pattern_rows: list[Row] = field(default_factory=list)  # whose work follows the pattern
    batch_rows: list[Row] = field(default_factory=list)
    draws: bool = True  # whether the driver passed the first check, without which no row is run
    interrupted: bool = False

    @property
    def all_rows(self) -> list[Row]:
        return [*self.rows, *self.pattern_rows, *self.batch_rows]

    @property
    def wrong(self) -> str:
        """What was wrong, if anything, as words to follow "wrong results"."""
        if not self.draws:
            return "from the very first soup, so no row was run"
        keys = [row.key for row in self.all_rows if row.is_wrong]
        return f"for {', '.join(keys)}" if keys else ""

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        return {**fields.pop("about"), **fields}

    def as_text(self) -> str:
        parts = [header_lines(self.about)]
        if self.wrong:
            parts.append([f"**This driver gave wrong results {self.wrong}.**"])
        if self.interrupted:
            parts.append(["**Interrupted. These are the rows so far.**"])
        parts += self._tables()
        parts.append([f"- {note}" for note in self._notes()])
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _tables(self) -> list[list[str]]:
        copied = self.about.get("copy_bytes_per_second")
        share = ("Of copy", lambda row: _percent(row.state_bytes_per_second, copied))
        speeds = [GRID, STEPS, SPEED, share, *COSTS]
        patterns = [GRID, STEPS, POPULATION, SECONDS, *COSTS]
        batches = [GRID, STEPS, SECONDS, SPEED, AGAINST, RATIO, TARGET]
        if self.full:
            batches = [WORK, *batches, EQUALS]
            speeds = [WORK, *speeds, AGAINST, THEIR_SPEED, RATIO, TARGET, EQUALS]
            patterns = [WORK, *patterns, AGAINST, THEIR_SECONDS, RATIO, TARGET, EQUALS]
        else:  # in fewer words, to fit a terminal
            speeds, patterns = ([KEY, *columns, SHORT_RATIO, RESULT] for columns in (speeds, patterns))
            batches = [KEY, *batches, RESULT]
        firsts = [row for row in self.rows if row.first_seconds_warm]
        return [
            _table("", speeds, self.rows),
            _table(
                "The same steps as the first in a fresh process, with the shader cache warm and cold:", FIRSTS, firsts
            ),
            _table("Work that follows the pattern:", patterns, self.pattern_rows),
            _table("Many small worlds in a batch:", batches, self.batch_rows),
        ]

    def _notes(self) -> list[str]:
        notes = []
        if any(row.host_seconds is not None for row in self.all_rows):
            notes.append("Host is the CPU time that a step takes to queue.")
        if any(row.ratio for row in self.all_rows):
            notes.append("Ratios are of speeds.")
        if any(row.seconds for row in self.rows):
            notes.append("Of copy is 100% if a generation takes as long as a plain copy of its cells.")
        if self.rows and self.about["bgolly"] and not self.full:
            notes.append("bgolly is left out of the rows that would take it too long.")
        if self.full and self.all_rows:
            notes.append("Targets are for llvmpipe. A cold run is left out if the driver's cache cannot be emptied.")
        for row in self.all_rows:
            notes += [f"{row.key}: {note}" for note in row.notes]
            if row.checks.get("bgolly") is False:
                notes.append(f"{row.key}: its cells differ from bgolly's.")
            if row.skipped:
                notes.append(f"{row.key} was skipped: {row.skipped}")
        return notes


Column = tuple[str, Callable[[Row], str]]


def _table(title: str, columns: Sequence[Column], rows: Sequence[Row]) -> list[str]:
    lines = [[cell(row) for _, cell in columns] for row in rows if row.seconds]
    if not lines:
        return []
    titles = [name for name, _ in columns]
    widths = [max(map(len, column)) for column in zip(titles, *lines, strict=True)]
    rule = ["-" * width for width in widths]
    table = ["| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in (titles, rule, *lines)]
    return [title, "", *table] if title else table


def _figure(value: float | None, unit: float = 1) -> str:
    """Three significant digits, with no exponent for a large value."""
    return "" if value is None else f"{float(f'{value / unit:.3g}'):.12g}"


def _percent(part: float | None, whole: float | None) -> str:
    return f"{_figure(100 * part / whole)}%" if part and whole else ""


def _bound(row: Row) -> str:
    share = (row.host_seconds or 0) / (row.seconds or 1)
    return "host" if share >= HOST_BOUND else "GPU" if share < GPU_BOUND else "both"


def _target(row: Row) -> str:
    if not (row.target and row.ratio):
        return ""
    return _figure(row.target) + (" missed" if row.ratio < row.target else "")


def _equals(row: Row) -> str:
    return ", ".join(name if right else f"NOT {name}" for name, right in sorted(row.checks.items())) or "not checked"


def _first_run(title: str, seconds: Callable[[Row], float | None]) -> list[Column]:
    """Its ratio is to the same baseline as in the first table."""

    def ratio(row: Row) -> str:
        return _figure(row.their_seconds, first) if (first := seconds(row)) else ""

    return [(title, lambda row: _figure(seconds(row))), ("Ratio", ratio)]


KEY: Column = "Row", lambda row: row.key
WORK: Column = "Work", lambda row: row.name
GRID: Column = "Grid", lambda row: row.size
STEPS: Column = "Steps", lambda row: str(row.steps)
SPEED: Column = "Gcell/s", lambda row: _figure(row.cells_per_second, 1e9)
THEIR_SPEED: Column = "Gcell/s", lambda row: _figure(row.their_cells_per_second, 1e9)
POPULATION: Column = "Population", lambda row: str(row.population)
SECONDS: Column = "Seconds", lambda row: _figure(row.seconds)
THEIR_SECONDS: Column = "Seconds", lambda row: _figure(row.their_seconds)
COSTS: list[Column] = [
    ("µs/step", lambda row: _figure(row.seconds, row.steps / 1e6)),
    ("Host µs", lambda row: _figure(row.host_seconds, row.steps / 1e6)),
    ("Bound", _bound),
]
AGAINST: Column = "Against", lambda row: row.against
RATIO: Column = "Ratio", lambda row: _figure(row.ratio)
SHORT_RATIO: Column = "Ratio", lambda row: f"{_figure(row.ratio)} x {row.against.split()[0]}" if row.ratio else ""
TARGET: Column = "Target", _target
EQUALS: Column = "Equals", _equals
RESULT: Column = "Result", lambda row: "WRONG" if row.is_wrong else "right"
FIRSTS: list[Column] = [
    WORK,
    ("Seconds, later runs", SECONDS[1]),
    *_first_run("First run, warm cache", lambda row: row.first_seconds_warm),
    *_first_run("First run, cold cache", lambda row: row.first_seconds_cold),
]
