"""Which of a sweep's runs go to a worker together, to share a batch atlas there."""

from collections.abc import Callable, Iterator
from itertools import islice

from ferment.core.model.base import Capability
from ferment.formats.documents.sweep import MAX_SERIES_ROWS
from ferment.geometry.grid import parse_size
from ferment.geometry.topology import Topology
from ferment.models.life.batch.members import MAX_STEPPED_CELLS, fits_atlas
from ferment.models.life.batch.tiling import TILE
from ferment.models.life.rules.lookup import rule_of
from ferment.study.sweep.plan import Run, SweepCase, SweepPlan

MAX_BATCH = 256
MAX_WORK = 1 << 34  # cells times steps: some seconds in software, which is all that a kill can lose
OPEN_AREA = 1 << 14  # a guess at what a small open world comes to cover
TYPICAL_MAX_STEPS = 4000  # a guess at the most steps that a run until settled takes


def batches(plan: SweepPlan, runs: Iterator[Run], engine: str, share: Callable[[], int]) -> Iterator[list[Run]]:
    """Split the runs into batches, in order. None is larger than a worker's `share`, which falls as workers join."""
    size = 1
    if engine == "gpu" and plan.model.can(Capability.BATCH_ATLAS) and (area := _largest_area(plan.cases)):
        steps = min(plan.file.steps, TYPICAL_MAX_STEPS) if plan.file.until_settled else plan.file.steps
        rows = plan.file.steps // plan.file.series if plan.file.series else 0
        size = max(1, min(MAX_BATCH, MAX_WORK // (area * max(1, steps)), MAX_SERIES_ROWS // max(1, rows)))
    while batch := list(islice(runs, min(size, share()))):
        yield batch


def _largest_area(cases: list[SweepCase]) -> int | None:
    """Return the most cells that a case covers, or None if any must run alone and would hold up its batch.

    This is an estimate: the worker decides which runs really share an atlas.
    """
    largest = TILE.area
    for case in cases:
        area = parse_size(case.settings["size"]).area
        if not Topology(case.settings["topology"]).is_plain:
            return None
        if area > MAX_STEPPED_CELLS or case.events or not fits_atlas(rule_of(case.settings["rule"])):
            return None
        largest = max(largest, area, OPEN_AREA if case.settings["topology"] == Topology.OPEN else 0)
    return largest
