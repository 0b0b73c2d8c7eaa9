"""The rows for batches, which are the same in both modes.

Stepping is set against one world with as many cells, and `identify` against the same soups one at a time.
"""

import time
from dataclasses import dataclass, replace
from math import isqrt
from statistics import median
from typing import Any

from ferment.new_worlds import load
from ferment.study.batch.new_batch import batch
from ferment.study.batch.public import Batch
from ferment.study.bench.case import BenchCase
from ferment.study.bench.row import Row
from ferment.study.bench.sizing import WARM_UP, Load, size_by_time
from ferment.study.public import identify
from ferment.util.errors import OutOfRoom
from ferment.world import World

ROUNDS = 3
MAX_GROWTH = 64  # of a row's steps, on a device for which they are too few to time
SOUPS_ALONE = 10  # that are identified one at a time, as all would take minutes


@dataclass(frozen=True)
class BatchCase(BenchCase):
    worlds: int = 1
    identifies: bool = False


def _stepped(source: str, name: str, worlds: int, steps: int, target: float | None = 0.6) -> BatchCase:
    return BatchCase(f"batch-{source}", f"{name} in a batch", source, {"size": 64}, steps, target=target, worlds=worlds)


SOUP = {"size": 16, "topology": "open", "density": 0.5}
BATCH_CASES = (
    _stepped("revolution", "Revolution", 64, 32),
    _stepped("forest-fire", "Forest fire", 256, 32),
    _stepped("schelling", "Segregation", 64, 32),
    _stepped("life", "Life", 1024, 256, target=None),
    BatchCase("batch-identify", "Identifying open soups", "life", SOUP, 2000, worlds=1000, identifies=True),
)


def measure_batch(case: BatchCase) -> Row:
    row = replace(Row.of(case), size=f"{case.worlds} of {case.size}")
    try:
        (_time_identify if case.identifies else _time_steps)(case, row)
    except OutOfRoom as error:
        row.skipped = error.cause
    return row


def _time_steps(case: BatchCase, row: Row) -> None:
    side = case.size.width * isqrt(case.worlds)

    def together(steps: int) -> tuple[float, dict[str, Any]]:
        with _open_batch(case) as worlds:
            return _seconds_for(worlds, steps), {name: column[-1] for name, column in worlds.stats().items()}

    def as_one(steps: int) -> float:
        with load(case.source, seed=1, size=side) as world:
            return _seconds_for(world, steps)

    least, most = Load(1, case.steps), Load(1, MAX_GROWTH * case.steps)
    row.steps = size_by_time(lambda tried: together(tried.steps)[0], least, most, warm_up=WARM_UP).load.steps
    size_by_time(lambda _: as_one(row.steps), least, least, warm_up=WARM_UP)
    rounds = [(*together(row.steps), as_one(row.steps)) for _ in range(ROUNDS)]
    ours, last_worlds, theirs = zip(*rounds, strict=True)
    row.seconds = median(ours)
    row.cells_per_second = side**2 * row.steps / row.seconds
    row.compare(f"one world of {side}x{side}", median(theirs))
    with load(case.source, seed=case.worlds - 1, **case.options) as alone:
        alone.step(row.steps)
        row.checks["a world alone"] = all(stats == alone.stats() for stats in last_worlds)


def _time_identify(case: BatchCase, row: Row) -> None:
    def one_at_a_time() -> list[dict[str, Any]]:
        found = []
        for seed in range(min(SOUPS_ALONE, case.worlds)):
            with load(case.source, seed=seed, **case.options) as world:
                found.append(identify(world, case.steps))
        return found

    with _open_batch(replace(case, worlds=2)) as worlds:  # which compiles the shaders
        worlds.identify(case.steps)
    began = time.perf_counter()
    with _open_batch(case) as worlds:
        together = worlds.identify(case.steps)
    row.seconds = time.perf_counter() - began
    began = time.perf_counter()
    alone = one_at_a_time()
    row.compare("one at a time", (time.perf_counter() - began) * case.worlds / len(alone))
    row.checks["a world alone"] = all(
        found == {key: column[seed] for key, column in together.items()} for seed, found in enumerate(alone)
    )


def _open_batch(case: BatchCase) -> Batch:
    return batch(case.source, seed=range(case.worlds), **case.options)


def _seconds_for(worlds: Batch | World, steps: int) -> float:
    """Counting waits for the GPU."""
    worlds.stats()
    began = time.perf_counter()
    worlds.step(steps)
    worlds.stats()
    return time.perf_counter() - began
