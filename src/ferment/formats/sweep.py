"""Sweep files: an experiment's source, length, replicates and points, in YAML or JSON."""

import itertools
import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from ferment.core.dice import LARGEST_SEED
from ferment.core.document import Entry, parse_document, read_size
from ferment.core.errors import quoted
from ferment.core.simulation import ENGINES
from ferment.core.text import read_file
from ferment.models import MODELS
from ferment.models.cellwise.header import MOST

VERSION = 1
GRID_KEYS = ("size", "topology", "max_size")  # may be set or varied like parameters, or stand at the top
KEYS = ("version", "description", "source", *GRID_KEYS, "steps", "replicates", "seed", "series", "engine")
KEYS_OF_POINTS = ("set", "vary", "points")
MOST_POINTS = 10_000
MOST_RUNS = 10_000_000
MOST_SERIES_ROWS = 100_000
MOST_SETTINGS = len(GRID_KEYS) + MOST["parameters"]
LARGEST_FILE = 1 << 24


class Value(NamedTuple):
    """A setting's value, still as the user wrote it."""

    given: str | int
    entry: Entry


Point = dict[str, Value]


@dataclass(frozen=True)
class SweepFile:
    path: Path
    description: str
    source: Entry
    steps: int
    replicates: int
    seed: int | None
    series: int | None  # generations between the rows of each run's time series
    engine: str
    fixed: Point
    points: list[Point]
    crossed: bool  # whether the points are every combination of some values


def read_sweep(path: Path) -> SweepFile:
    document = parse_document(read_file(path, LARGEST_FILE), str(path), VERSION, "a sweep file")
    top = document.keys((*KEYS, *KEYS_OF_POINTS), _misplaced)
    for name, example in (("source", "revolution"), ("steps", "1000")):
        if name not in top:
            raise document.error(f'a sweep file needs "{name}". Add a line such as "{name}: {example}".')
    if "vary" in top and "points" in top:
        raise top["points"].error('give either "vary" or "points", not both.')
    fixed = _point(top["set"]) if "set" in top else {}
    points = _listed(top["points"]) if "points" in top else [{}]
    if "vary" in top:
        points = _crossed(top["vary"])
    for name in GRID_KEYS:
        if name in top:
            _refuse_twice(name, top[name], fixed)
            fixed[name] = _value(top[name])
    if "vary" in top:
        for name, value in points[0].items():
            _refuse_twice(name, value.entry, fixed)

    steps = top["steps"].whole(0, 1 << 62)
    replicates = top["replicates"].whole(1, MOST_RUNS // len(points)) if "replicates" in top else 1
    return SweepFile(
        path,
        top["description"].text.strip() if "description" in top else "",
        top["source"],
        steps,
        replicates,
        top["seed"].whole(0, LARGEST_SEED) if "seed" in top else None,
        top["series"].whole(max(1, -(-steps // MOST_SERIES_ROWS))) if "series" in top else None,
        top["engine"].one_of(ENGINES) if "engine" in top else "gpu",
        fixed,
        points,
        "points" not in top,
    )


def _misplaced(name: str) -> str:
    if any(name in model.parameters.settings() for model in MODELS.values()):
        return f'{quoted(name)} is a parameter. Put it under "set:" or "vary:".'
    if name in ("model", "parameters", "cells"):
        return 'this is a scenario. Name it as the "source:" of a sweep file.'
    return ""


def _refuse_twice(name: str, entry: Entry, fixed: Point) -> None:
    if name in fixed:
        raise entry.error(f"{name} is given twice, here and on line {fixed[name].entry.line}.")


def _settings(entry: Entry) -> dict[str, Entry]:
    """Parameters are checked later, once the source has said which model this is."""
    found = entry.keys(None)
    if len(found) > MOST_SETTINGS:
        raise entry.error(f"{entry.name} has {len(found):,} settings, and no model has more than {MOST_SETTINGS}.")
    return found


def refuse_misplaced(point: Point, parameters: Collection[str]) -> None:
    """A key of the file among a point's settings, unless the model has a parameter of that name."""
    for name, value in point.items():
        if name in (*KEYS, *KEYS_OF_POINTS, "shaders") and name not in (*GRID_KEYS, *parameters):
            advice = 'Each run gets its own, from "seed" and "replicates".' if name == "seed" else ""
            raise value.entry.error(f'{name} cannot stand under "set", "vary" or "points". {advice}'.rstrip())


def _value(entry: Entry) -> Value:
    if entry.name == "size":
        return Value(str(read_size(entry)), entry)
    return Value(entry.whole(1) if entry.name == "max_size" else entry.text, entry)


def _point(entry: Entry) -> Point:
    return {name: _value(inner) for name, inner in _settings(entry).items()}


def _listed(entry: Entry) -> list[Point]:
    if not 1 <= len(entry.items()) <= MOST_POINTS:
        raise entry.error(f"points must list from 1 to {MOST_POINTS:,} points.")
    return [_point(item) for item in entry.items()]


def _crossed(entry: Entry) -> list[Point]:
    axes = {}
    count = 1
    for name, inner in _settings(entry).items():
        axes[name] = _axis(inner)
        if (count := count * len(axes[name])) > MOST_POINTS:
            raise entry.error(f"up to {name}, these values make {count:,} points, and the limit is {MOST_POINTS:,}.")
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def _axis(entry: Entry) -> list[Value]:
    if entry.is_text:
        raise entry.error(f"give {entry.name} a list, as in [1, 2], or a range, as in {{from: 1, to: 9, count: 5}}.")
    if entry.is_list:
        if not entry.items():
            raise entry.error(f"{entry.name} has no values.")
        return [_value(item) for item in entry.items()]
    ends = entry.keys(("from", "to", "count"))
    if len(ends) < 3:
        raise entry.error("a range needs all of from, to and count.")
    first = _number(ends["from"])
    last = _number(ends["to"])
    count = ends["count"].whole(1, MOST_POINTS)
    if count == 1 and first != last:
        raise ends["count"].error("a range with two ends needs a count of at least 2.")
    # Exact fractions, so that a tenth of the way is 0.3 and not 0.30000000000000004.
    numbers = (first + (last - first) * n / max(1, count - 1) for n in range(count))
    return [Value(int(number) if number.denominator == 1 else repr(float(number)), entry) for number in numbers]


def _number(entry: Entry) -> Fraction:
    match = re.fullmatch(r"([-+]?(?:\d{1,20}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d{1,2})?)\s*(%?)", entry.text.strip())
    if not match:
        raise entry.error(f"{entry.name} must be a number, not {quoted(entry.text)}.")
    return Fraction(match[1]) / (100 if match[2] else 1)
