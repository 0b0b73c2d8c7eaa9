"""Runs a copy a little ahead of a world, to say where it has settled. The world itself then runs at full speed."""

from collections.abc import Sequence

from ferment.core.simulation.simulation import Simulation
from ferment.geometry.size_limits import SizeLimit
from ferment.study.census.boundaries import WorldCells
from ferment.study.settling.batched import AtlasTracker, atlas_for, world_cells_in_atlas
from ferment.study.settling.growth_check import Growth, GrowthCheck
from ferment.study.settling.lifespan import Ending, SettleTracker
from ferment.study.settling.proof import counts_cells, world_cells_of
from ferment.study.settling.repeats import last_change, record_generation, require_life
from ferment.util.errors import OutOfRoom
from ferment.util.work import Work

MAX_STEPS = 50_000  # that are waited for, unless the user says


class SettleDetector:
    """Call `looking` whenever it `is_due`. The world may then run to `reached`, and should stop at `ending`."""

    def __init__(
        self, simulation: Simulation, start: int | None = None, earlier: Sequence[int] = (), *, for_census: bool = False
    ) -> None:
        """A resumed run passes its first generation as `start`, and what `populations_before` gave as `earlier`.

        A detector that is `for_census` also stops when it finds `growth`.
        """
        require_life(simulation, "A proof of settling")
        self._world = simulation
        self._start = simulation.generation if start is None else start
        self._earlier = earlier
        self.reached = last_change(simulation.script, simulation.generation)  # it has not settled before this
        self.ending: Ending | None = None
        self.growth: Growth | None = None
        self.tracker: SettleTracker | None = None
        may_grow = for_census and simulation.is_open and counts_cells(simulation.parameters.parsed_rule)
        self._growth_check = GrowthCheck() if may_grow else None
        self._atlas_tracker: AtlasTracker | None = None
        self._copy: Simulation | None = None

    @property
    def end(self) -> int | None:
        return self.ending.generation if self.ending else None

    @property
    def lifespan(self) -> int | None:
        return self.ending.lifespan if self.ending else None

    def is_due(self, last: int) -> bool:
        """Whether to call `looking` before the world, which is to run until `last`, goes on."""
        caught_up = self._world.generation >= self.reached
        return caught_up and not self.ending and not self.growth and (self.tracker is None or self.reached < last)

    def populations_before(self, generation: int) -> list[int]:
        """Return the populations that a checkpoint at a generation must save."""
        return self.tracker.populations_before(generation) if self.tracker else list(self._earlier)

    def looking(self, last: int) -> Work:
        """Run the copy on to its next check, but not past the generation `last`."""
        if self.tracker is None:
            yield from self._beginning(last)
        else:
            yield from self._advancing(self.tracker, min(self.tracker.until_check, last - self.reached), last)
        assert self.tracker
        if self._copy:
            yield from self.tracker.proving(self._world_cells, is_last=self.tracker.generation >= last)
        if self._growth_check and not self.tracker.ending:
            self.growth = yield from self._growth_check.checking(self.tracker, self._world_cells)
        self.reached = self.tracker.generation
        self.ending = self.tracker.ending

    def close(self) -> None:
        if self._copy:
            self._copy.close()
        if self._atlas_tracker:
            self._atlas_tracker.close()

    def _world_cells(self) -> WorldCells | None:
        if self._copy:
            return world_cells_of(self._copy)
        assert self._atlas_tracker
        return world_cells_in_atlas(self._atlas_tracker.atlas, 0)

    def _beginning(self, last: int) -> Work:
        world = self._world
        tracker = SettleTracker(world.setup, last_change(world.script, self._start), self._earlier)
        if atlas := atlas_for(world):
            self._atlas_tracker = AtlasTracker(atlas, [tracker])
            yield from self._atlas_tracker.advancing(0, is_last=world.generation >= last)
        else:
            self._copy = world.copy()
            record_generation(self._copy, tracker)
        self.tracker = tracker

    def _advancing(self, tracker: SettleTracker, generations: int, last: int) -> Work:
        if self._atlas_tracker:
            try:
                yield from self._atlas_tracker.advancing(generations, is_last=self.reached + generations >= last)
            except OutOfRoom as error:
                raise SizeLimit(f"stopped at generation {self.reached}, world kept: {error.cause}") from None
            return
        assert self._copy
        for done in range(generations):
            try:
                self._copy.step(1)
            except SizeLimit:
                if done:  # the world is to get this far first
                    return
                raise
            record_generation(self._copy, tracker)
            if tracker.cycle:
                return
            yield
