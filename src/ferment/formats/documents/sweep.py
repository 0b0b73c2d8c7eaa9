"""Sweep files: an experiment's source, length, replicates and points, in YAML or JSON."""

import itertools
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from ferment.core.document import Entry, dict_document, parse_document, read_size
from ferment.core.hash_rng import MAX_SEED
from ferment.core.model.conditions import means_settled
from ferment.core.search_path import as_rule_folder
from ferment.core.simulation.simulation import ENGINES
from ferment.models import MODELS
from ferment.models.cellwise.header.values import MAX_ENTRIES
from ferment.util.errors import quoted
from ferment.util.paths import as_path
from ferment.util.text import read_file

VERSION = 1
GRID_KEYS = ("size", "topology", "max_size")  # may be set or varied like parameters, or stand at the top
KEYS = (
    "version",
    "description",
    "source",
    *GRID_KEYS,
    "steps",
    "replicates",
    "seed",
    "paired",
    "series",
    "engine",
    "until",
    "rule_folder",
)
KEYS_OF_POINTS = ("set", "vary", "points", "sample")
SAMPLE_METHODS = ("latin", "sobol", "random")
OWN_KEYS = ("name", "source", "events")  # of a listed point, besides its settings
MAX_NAME_LENGTH = 200
MAX_POINTS = 10_000
MAX_RUNS = 10_000_000
MAX_SERIES_ROWS = 100_000
MAX_SETTINGS = len(GRID_KEYS) + MAX_ENTRIES["parameters"] + MAX_ENTRIES["inputs"]
MAX_FILE_BYTES = 1 << 24


class Value(NamedTuple):
    """A setting's value, still as the user wrote it."""

    given: str | int
    entry: Entry


Values = dict[str, Value]


class Point(NamedTuple):
    values: Values
    name: str = ""
    source: Entry | None = None  # if it has its own
    events: Entry | None = None  # read later, once the source has said which model this is
    entry: Entry | None = None  # if it is listed


class Sample(NamedTuple):
    """Points that are to be drawn, once the source has said which parameters are whole numbers."""

    method: str  # one of SAMPLE_METHODS
    points: int
    ranges: dict[str, tuple[float, float]]  # each parameter's low and high end
    entries: dict[str, Entry]  # where each range stands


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
    paired: bool  # whether a replicate has one seed at every point
    fixed: Values
    points: list[Point]  # none if there is a `sample`
    until: Entry | None  # "settled", or a condition that is read once the source has said which model this is
    crossed: bool  # whether the points are every combination of some values
    rule_folder: Path | None = None
    sample: Sample | None = None

    @property
    def until_settled(self) -> bool:
        return self.until is not None and means_settled(self.until.text)


def read_sweep(path: Path) -> SweepFile:
    return _sweep(parse_document(read_file(path, MAX_FILE_BYTES), str(path), VERSION, "a sweep file"), path)


def sweep_of_dict(values: Mapping[str, Any]) -> SweepFile:
    """Read a script's dict as a sweep file in the working folder."""
    return _sweep(dict_document(values, "sweep", VERSION, "a sweep"), Path("sweep"))


def _sweep(document: Entry, path: Path) -> SweepFile:
    top = document.keys((*KEYS, *KEYS_OF_POINTS), _misplaced)
    if len(ways := [name for name in ("vary", "points", "sample") if name in top]) > 1:
        raise top[ways[1]].error(f'give either "{ways[0]}" or "{ways[1]}", not both.')
    points = _listed(top["points"]) if "points" in top else [Point({})]
    if points[0].source and all(point.source for point in points):
        top.setdefault("source", points[0].source)
    for name, example in (("source", "revolution"), ("steps", "1000")):
        if name not in top:
            raise document.error(f'{document.name} needs "{name}". Add a line such as "{name}: {example}".')
    fixed = _values(_settings(top["set"])) if "set" in top else {}
    if "vary" in top:
        points = _crossed(top["vary"])
    for name in GRID_KEYS:
        if name in top:
            _refuse_twice(name, top[name], fixed)
            fixed[name] = _value(top[name])
    if "vary" in top:
        for name, value in points[0].values.items():
            _refuse_twice(name, value.entry, fixed)

    sample = _sample(top["sample"], fixed) if "sample" in top else None

    steps = top["steps"].whole(0, 1 << 62)
    count = sample.points if sample else len(points)
    replicates = top["replicates"].whole(1, MAX_RUNS // count) if "replicates" in top else 1
    return SweepFile(
        path,
        top["description"].text.strip() if "description" in top else "",
        top["source"],
        steps,
        replicates,
        top["seed"].whole(0, MAX_SEED) if "seed" in top else None,
        top["series"].whole(max(1, -(-steps // MAX_SERIES_ROWS))) if "series" in top else None,
        top["engine"].one_of(ENGINES) if "engine" in top else "gpu",
        "paired" in top and _as_bool(top["paired"]),
        fixed,
        [] if sample else points,
        top.get("until"),
        "points" not in top and not sample,
        top["rule_folder"].read(lambda name: as_rule_folder(path.parent / as_path(name)))
        if "rule_folder" in top
        else None,
        sample,
    )


def _misplaced(name: str) -> str:
    if any(name in model.parameters.settings() for model in MODELS.values()):
        return f'{quoted(name)} is a parameter. Put it under "set:" or "vary:".'
    if name in ("method", "ranges"):
        return f'{name} belongs under "sample:".'
    if name == "events":
        return 'events belong to a point, under "points:", or to the scenario that is the source.'
    if name in ("model", "parameters", "cells"):
        return 'this is a scenario. Name it as the "source:" of a sweep file.'
    return ""


def _refuse_twice(name: str, entry: Entry, fixed: Values) -> None:
    if name in fixed:
        raise entry.error(f"{name} is given twice, here and {fixed[name].entry.whereabouts}.")


def _settings(entry: Entry) -> dict[str, Entry]:
    """Return a group's keys. Parameters are checked later, once the source has said which model this is."""
    found = entry.keys(None)
    if len(found) > MAX_SETTINGS + len(OWN_KEYS):
        raise entry.error(f"{entry.name} has {len(found):,} settings, and no model has more than {MAX_SETTINGS}.")
    return found


def refuse_misplaced(values: Values, parameters: Collection[str]) -> None:
    """Refuse a top-level key among a point's settings, unless the model has a parameter of that name."""
    for name, value in values.items():
        if name in (*KEYS, *KEYS_OF_POINTS, "shaders") and name not in (*GRID_KEYS, *parameters):
            advice = 'Each run gets its own, from "seed" and "replicates".' if name == "seed" else ""
            raise value.entry.error(f'{name} cannot stand under "set", "vary" or "points". {advice}'.rstrip())


def _value(entry: Entry) -> Value:
    if entry.name == "size":
        return Value(str(read_size(entry)), entry)
    return Value(entry.whole(1) if entry.name == "max_size" else entry.text, entry)


def _as_bool(entry: Entry) -> bool:
    return entry.one_of(("true", "false", "yes", "no")) in ("true", "yes")


def _values(entries: dict[str, Entry]) -> Values:
    return {name: _value(entry) for name, entry in entries.items()}


def _listed(entry: Entry) -> list[Point]:
    if not 1 <= len(entry.items()) <= MAX_POINTS:
        raise entry.error(f"points must list from 1 to {MAX_POINTS:,} points.")
    points = []
    named: dict[str, Entry] = {}
    for item in entry.items():
        entries = _settings(item)
        if "set" in entries and not entries["set"].is_text:
            raise entries["set"].error('write a point\'s settings beside its name, with no "set:".')
        own = {key: entries.pop(key) for key in OWN_KEYS if key in entries}
        name = " ".join(own["name"].text.split()) if "name" in own else ""
        if len(name) > MAX_NAME_LENGTH:
            raise own["name"].error(f"this name has {len(name):,} characters, and the limit is {MAX_NAME_LENGTH}.")
        if name and named.setdefault(name, own["name"]) is not own["name"]:
            raise own["name"].error(f"{quoted(name)} names two points, here and {named[name].whereabouts}.")
        points.append(Point(_values(entries), name, own.get("source"), own.get("events"), item))
    return points


def _sample(entry: Entry, fixed: Values) -> Sample:
    keys = entry.keys(("points", "method", "ranges"))
    for name, example in (("points", "100"), ("ranges", "{density: [0.1, 0.5]}")):
        if name not in keys:
            raise entry.error(f'a sample needs "{name}". Add a line such as "{name}: {example}" below it.')
    if not (entries := _settings(keys["ranges"])):
        raise keys["ranges"].error('ranges names no parameter. Give one, as in "{density: [0.1, 0.5]}".')
    for name, inner in entries.items():
        if name in GRID_KEYS:
            raise inner.error(f'{name} cannot be sampled, as it is no parameter. Put it under "set:".')
        _refuse_twice(name, inner, fixed)
    method = keys["method"].one_of(SAMPLE_METHODS) if "method" in keys else SAMPLE_METHODS[0]
    ranges = {name: _ends(inner) for name, inner in entries.items()}
    return Sample(method, keys["points"].whole(1, MAX_POINTS), ranges, entries)


def _ends(entry: Entry) -> tuple[float, float]:
    if not entry.is_list or len(entry.items()) != 2:
        raise entry.error(f'a range to sample is a list of its two ends, as in "{entry.name}: [0, 4]".')
    low, high = (float(_number(end)) for end in entry.items())
    if low >= high:
        way_out = "Put the lower end first." if low > high else 'For one value, put it under "set:".'
        raise entry.error(f"the range of {entry.name} goes from {low:g} to {high:g}. {way_out}")
    return low, high


def _crossed(entry: Entry) -> list[Point]:
    axes = {}
    count = 1
    for name, inner in _settings(entry).items():
        axes[name] = _axis(inner)
        if (count := count * len(axes[name])) > MAX_POINTS:
            raise entry.error(f"up to {name}, these values make {count:,} points, and the limit is {MAX_POINTS:,}.")
    return [Point(dict(zip(axes, values, strict=True))) for values in itertools.product(*axes.values())]


def _axis(entry: Entry) -> list[Value]:
    if entry.name in OWN_KEYS:
        raise entry.error(f'{entry.name} cannot be varied. List the points under "points:", each with its own.')
    if entry.is_text:
        return [_value(entry)]
    if entry.is_list:
        if not entry.items():
            raise entry.error(f"{entry.name} has no values.")
        return [_value(item) for item in entry.items()]
    # Exact fractions, so that a tenth of the way is 0.3 and not 0.30000000000000004.
    return [Value(int(number) if number.denominator == 1 else repr(float(number)), entry) for number in _range(entry)]


def _range(entry: Entry) -> list[Fraction]:
    keys = entry.keys(("from", "to", "count", "step"))
    if not ("from" in keys and "to" in keys and len(keys) == 3):
        raise entry.error("a range needs from, to, and either count or step.")
    first = _number(keys["from"])
    last = _number(keys["to"])
    if "count" in keys:
        count = keys["count"].whole(1, MAX_POINTS)
        if count == 1 and first != last:
            raise keys["count"].error("a range with two ends needs a count of at least 2.")
        return [first + (last - first) * n / max(1, count - 1) for n in range(count)]
    step = _number(keys["step"])
    if step > 0 and last < first:
        step = -step
    if not step or (last - first) / step < 0:
        raise keys["step"].error(f"a step of {keys['step'].text} never leads to {keys['to'].text}.")
    count = (last - first) // step + 1
    if count > MAX_POINTS:
        raise keys["step"].error(f"this step makes {count:,} values, and the limit is {MAX_POINTS:,}.")
    return [first + n * step for n in range(count)]


def _number(entry: Entry) -> Fraction:
    match = re.fullmatch(r"([-+]?(?:\d{1,20}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d{1,2})?)\s*(%?)", entry.text.strip())
    if not match:
        raise entry.error(f"{entry.name} must be a number, not {quoted(entry.text)}.")
    return Fraction(match[1]) / (100 if match[2] else 1)
