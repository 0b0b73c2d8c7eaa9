"""Sizes, times and checks one row of the plain benchmark."""

import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

from ferment.study.bench.case import BenchCase, open_case
from ferment.study.bench.golly import Golly, has_golly
from ferment.study.bench.quick.cases import LIFE, Growth
from ferment.study.bench.quick.checks import equals_reference
from ferment.study.bench.row import Row
from ferment.study.bench.sizing import WARM_UP, Load, size_by_time
from ferment.study.bench.timing import Timed, time_steps
from ferment.util.errors import FermentError, OutOfRoom

ROUNDS = 3
GOLLY_SECONDS = 5.0  # that bgolly may take for a row, files included
GOLLY_CELLS = 4096**2  # For a larger soup the files alone would take too long.


def measure_row(growth: Growth, shaders: Path | None) -> Row:
    """A row that fails says why, and the others can still run."""
    row = Row.of(growth.case)
    try:
        case, note = _sized(growth, shaders)
        row = Row.of(case)
        if note:
            row.notes.append(f"it could not grow, as {note}")
        _measure(case, shaders, row)
    except OutOfRoom as error:
        row.skipped = error.cause
    except FermentError as error:  # a driver that gives wrong cells can make a world refuse to go on
        row.checks["reference"] = False
        row.notes.append(f"it failed: {error}")
    return row


def _sized(growth: Growth, shaders: Path | None) -> tuple[BenchCase, str]:
    case = growth.case

    def with_load(load: Load) -> BenchCase:
        size = {"size": load.side} if growth.largest_side else {}
        return replace(case, options=case.options | size, steps=load.steps)

    least = Load(case.size.width if growth.largest_side else 1, case.steps)
    most = Load(growth.largest_side, growth.most_steps)
    load, note = size_by_time(lambda load: _time(with_load(load), shaders)[0].seconds, least, most, warm_up=WARM_UP)
    return with_load(load), note


def _time(case: BenchCase, shaders: Path | None) -> tuple[Timed, int]:
    """Return the time from a new start, and the population at the end."""
    with open_case(case, shaders) as world:
        return time_steps(world, case.steps, series=case.series), world.stats()["population"]


def _measure(case: BenchCase, shaders: Path | None, row: Row) -> None:
    baseline = replace(case, options=LIFE.options | {"size": case.options["size"]}) if case.against else None
    if baseline:  # Life's own row may not have run, and then its rule has still to be compiled in
        once = Load(1, 1)
        size_by_time(lambda _: _time(baseline, shaders)[0].seconds, once, once, warm_up=WARM_UP)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(_time(case, shaders))
        if baseline:
            theirs.append(_time(baseline, shaders)[0].seconds)
    timings, populations = zip(*ours, strict=True)
    row.take_timings(case, timings, whole_grid=case.topology != "open")
    row.population = populations[0]
    row.checks["reference"] = len(set(populations)) == 1 and equals_reference(case, shaders)
    if baseline:
        row.compare(case.against, median(theirs))
    elif case.golly and has_golly() and not row.is_wrong:
        _compare_with_golly(case, shaders, row)


def _compare_with_golly(case: BenchCase, shaders: Path | None, row: Row) -> None:
    if "size" in case.options and case.size.area > GOLLY_CELLS:
        return
    with tempfile.TemporaryDirectory() as folder, open_case(case, shaders) as world:
        golly = Golly(world, case, Path(folder))
        try:
            seconds = golly.run(GOLLY_SECONDS)
        except FermentError as error:  # which is no fault in our results
            row.notes.append(str(error))
            return
        row.compare(golly.name, seconds)
        world.step(case.steps)
        if (agrees := golly.agrees(world)) is not None:
            row.checks["bgolly"] = agrees
