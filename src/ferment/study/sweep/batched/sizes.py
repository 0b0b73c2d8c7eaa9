"""Which of a sweep's runs go to a worker together, to share their draws there.

These are estimates: the worker decides which runs really do. A run that must go alone would hold up its batch.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial

from ferment.core.model.base import Capability
from ferment.formats.documents.sweep import MAX_SERIES_ROWS
from ferment.geometry.grid import parse_size
from ferment.geometry.topology import Topology
from ferment.gl.device import DeviceProfile
from ferment.models.life.batch.members import MAX_STEPPED_CELLS, fits_atlas
from ferment.models.life.batch.tiling import TILE
from ferment.models.life.rules.lookup import rule_of
from ferment.study.settling.cycles import MAX_PERIOD
from ferment.study.sweep.batched.atlas_runs import atlas_can_check
from ferment.study.sweep.plan import Run, SweepCase, SweepPlan

# In software. A kill loses the batches that are under way, so they are no larger than pays.
MAX_BATCH = 256
ENGINE_CELLS = 1 << 18
ATLAS_WORK = 1 << 34  # cells times steps, which take some seconds

MAX_HASHES = 1 << 22  # that the runs of a batch may keep between them, until they have settled
OPEN_AREA = 1 << 14  # a guess at what a small open world comes to cover
TYPICAL_MAX_STEPS = 4000  # a guess at the most steps that a run with `until` takes


def batches(
    plan: SweepPlan, runs: Iterator[Run], engine: str, share: Callable[[], int], device: Callable[[], DeviceProfile]
) -> Iterator[list[Run]]:
    """Gather the runs into batches for the workers' kind of `device`. Points that take another size have their own.

    None is larger than a worker's `share`, which falls as workers join.
    """
    size_of = cache(partial(_batch_size, plan))
    waiting: dict[int, list[Run]] = defaultdict(list)
    for run in runs:
        size = size_of(run.point, device()) if engine == "gpu" else 1
        waiting[size].append(run)
        if len(waiting[size]) >= min(size, share()):
            yield waiting.pop(size)
    yield from waiting.values()


def _batch_size(plan: SweepPlan, point: int, device: DeviceProfile) -> int:
    file, case, scale = plan.file, plan.cases[point - 1], device.sweep_batch_scale
    area, topology = parse_size(case.settings["size"]).area, Topology(case.settings["topology"])
    limits = [scale * MAX_BATCH]
    if plan.model.can(Capability.BATCH_ENGINE) and area <= device.shares_draws_up_to:
        limits.append(scale * ENGINE_CELLS // area)
        if file.until_settled:
            limits.append(MAX_HASHES // min(file.steps + 1, MAX_PERIOD))
    elif plan.model.can(Capability.BATCH_ATLAS) and area <= MAX_STEPPED_CELLS and _suits_atlas(plan, case, topology):
        steps = min(file.steps, TYPICAL_MAX_STEPS) if file.until else file.steps
        covered = max(area, TILE.area, OPEN_AREA if topology.is_open else 0)
        limits.append(scale * ATLAS_WORK // (covered * max(1, steps)))
    else:
        return 1
    if file.series:
        limits.append(MAX_SERIES_ROWS // max(1, file.steps // file.series))
    return max(1, min(limits))


def _suits_atlas(plan: SweepPlan, case: SweepCase, topology: Topology) -> bool:
    can_check = atlas_can_check(plan.condition, is_open=topology.is_open)
    return can_check and topology.is_plain and not case.events and fits_atlas(rule_of(case.settings["rule"]))
