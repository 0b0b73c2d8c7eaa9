"""Which of a sweep's runs go to a worker together, to share their draws there.

These are estimates: the worker decides which runs really do. A run that must go alone would hold up its batch.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice

from ferment.core.model.base import Capability
from ferment.formats.documents.sweep import MAX_SERIES_ROWS
from ferment.geometry.grid import parse_size
from ferment.geometry.topology import Topology
from ferment.gl.device import DeviceProfile
from ferment.models.life.batch.members import MAX_STEPPED_CELLS, fits_atlas
from ferment.models.life.batch.tiles import SIDE
from ferment.models.life.rules.lookup import rule_of
from ferment.study.sweep.batched.atlas_runs import atlas_can_check
from ferment.study.sweep.plan import Run, SweepPlan

# In software. A kill loses the batches that are under way, so they are no larger than pays.
MAX_BATCH = 256
ENGINE_CELLS = 1 << 18
ATLAS_WORK = 1 << 34  # cells times steps, which take some seconds

OPEN_AREA = 1 << 14  # a guess at what a small open world comes to cover
TYPICAL_MAX_STEPS = 4000  # a guess at the most steps that a run with `until` takes


def batches(
    plan: SweepPlan, runs: Iterator[Run], engine: str, share: Callable[[], int], device: Callable[[], DeviceProfile]
) -> Iterator[list[Run]]:
    """Split the runs into batches, in order, for the workers' kind of `device`.

    None is larger than a worker's `share`, which falls as workers join.
    """
    size_on = cache(partial(_batch_size, plan))
    while batch := list(islice(runs, min(size_on(device()), share()) if engine == "gpu" else 1)):
        yield batch


def _batch_size(plan: SweepPlan, device: DeviceProfile) -> int:
    file, scale = plan.file, device.sweep_batch_scale
    size = 1
    if plan.model.can(Capability.BATCH_ENGINE):
        area = max(parse_size(case.settings["size"]).area for case in plan.cases)
        size = scale * ENGINE_CELLS // area if area <= device.shares_draws_up_to else 1
    elif plan.model.can(Capability.BATCH_ATLAS) and (area := _largest_in_atlas(plan)):
        steps = min(file.steps, TYPICAL_MAX_STEPS) if file.until else file.steps
        size = scale * ATLAS_WORK // (area * max(1, steps))
    rows = file.steps // file.series if file.series else 0
    return max(1, min(size, scale * MAX_BATCH, MAX_SERIES_ROWS // max(1, rows)))


def _largest_in_atlas(plan: SweepPlan) -> int:
    """Return the most cells that a case of Life covers, or 0 if any must run alone."""
    largest = SIDE**2
    for case in plan.cases:
        area, topology = parse_size(case.settings["size"]).area, Topology(case.settings["topology"])
        if not topology.is_plain or not atlas_can_check(plan.condition, is_open=topology.is_open):
            return 0
        if area > MAX_STEPPED_CELLS or case.events or not fits_atlas(rule_of(case.settings["rule"])):
            return 0
        largest = max(largest, area, OPEN_AREA if topology.is_open else 0)
    return largest
