"""Sorts the runs that a worker is given into groups that share their draws, and runs each group."""

from collections import defaultdict
from collections.abc import Callable, Generator
from contextlib import closing

from ferment.core.world_spec import WorldSpec
from ferment.gl.shaders import Shaders
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.members import BatchMember
from ferment.models.life.batch.tiles import Tiles
from ferment.study.batch.forming import engine_groups, pack_for_atlas, spec_for_engine
from ferment.study.sweep.batched.atlas_runs import atlas_can_check, run_atlas
from ferment.study.sweep.batched.engine_runs import EngineRuns
from ferment.study.sweep.batched.run_rules import BatchedRun, RunRules

GroupRuns = Generator[tuple[int, BatchedRun] | None, None, None]


def run_together(
    specs: list[WorldSpec], shaders: Shaders, rules: RunRules, cancelled: Callable[[], bool]
) -> Generator[tuple[int, BatchedRun], None, None]:
    """Run the specs that can share their draws. Yields the index and the result of each as it ends."""
    with closing(_groups(specs, shaders, rules)) as groups:
        for runs, indices in groups:
            for ended in runs:
                if cancelled():
                    return
                if ended:
                    yield indices[ended[0]], ended[1]


def _groups(
    specs: list[WorldSpec], shaders: Shaders, rules: RunRules
) -> Generator[tuple[GroupRuns, list[int]], None, None]:
    """Yield each group's runs, with the indices of its specs. Only one group is on the GPU at a time."""
    by_grid: dict[object, dict[int, tuple[BatchMember, Tiles]]] = defaultdict(dict)
    sharing = {}
    for index, spec in enumerate(specs):
        if start := pack_for_atlas(spec, shaders):
            setup = start[0].setup
            if atlas_can_check(rules.condition, is_open=setup.topology.is_open):
                by_grid[None if setup.topology.is_open else setup.edges][index] = start
        elif shared := spec_for_engine(spec, shaders):
            sharing[index] = shared
    for starts in by_grid.values():
        if len(starts) > 1:
            with closing(BatchAtlas.of(starts.values(), shaders)) as atlas:
                yield run_atlas(atlas, rules), list(starts)
    for group, indices in engine_groups(sharing, shaders):
        with closing(group):
            yield EngineRuns(group, rules).running(), indices
