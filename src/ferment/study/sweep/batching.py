"""Which of a sweep's runs go to a worker together, to share a sheet there."""

from collections.abc import Callable, Iterator
from itertools import islice

from ferment.core.model.base import Capability
from ferment.formats.documents.sweep import MAX_SERIES_ROWS
from ferment.geometry.grid import parse_size
from ferment.geometry.topology import Topology
from ferment.models.life.batch.members import MAX_STEPPED_CELLS, fits_atlas
from ferment.models.life.batch.tiles import SIDE
from ferment.models.life.rules.lookup import rule_of
from ferment.study.sweep.plan import Case, Plan, Run

LARGEST_BATCH = 256
MAX_WORK = 1 << 34  # cells times steps: some seconds in software, which is all that a kill can lose
OPEN_AREA = 1 << 14  # a guess at what a small open world comes to cover
DEFAULT_LIFE = 4000  # and at the most steps that a run until settled takes


def batches(plan: Plan, runs: Iterator[Run], engine: str, share: Callable[[], int]) -> Iterator[list[Run]]:
    """In the order of `runs`. None is larger than a worker's `share`, which falls as workers join."""
    size = 1
    if engine == "gpu" and plan.model.can(Capability.BATCH_ATLAS) and (area := _largest_area(plan.cases)):
        steps = min(plan.file.steps, DEFAULT_LIFE) if plan.file.until_settled else plan.file.steps
        rows = plan.file.steps // plan.file.series if plan.file.series else 0
        size = max(1, min(LARGEST_BATCH, MAX_WORK // (area * max(1, steps)), MAX_SERIES_ROWS // max(1, rows)))
    while batch := list(islice(runs, min(size, share()))):
        yield batch


def _largest_area(cases: list[Case]) -> int | None:
    """None if any is known to run on its own, as it would hold up the rest. The worker has the last word."""
    largest = SIDE**2
    for case in cases:
        area = parse_size(case.settings["size"]).area
        if not Topology(case.settings["topology"]).is_plain:
            return None
        if area > MAX_STEPPED_CELLS or case.events or not fits_atlas(rule_of(case.settings["rule"])):
            return None
        largest = max(largest, area, OPEN_AREA if case.settings["topology"] == Topology.OPEN else 0)
    return largest
