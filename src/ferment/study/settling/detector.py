"""Runs a copy a little ahead of a world, to say where it has settled. The world itself then runs at full speed."""

from collections.abc import Sequence

from ferment.core.simulation.simulation import Simulation
from ferment.geometry.size_limits import SizeLimit
from ferment.study.census.ground import Scene
from ferment.study.settling.batched import Watched, atlas_for, scene_on
from ferment.study.settling.growing import Growth, GrowthCheck
from ferment.study.settling.lifespan import Ending, Watch
from ferment.study.settling.proof import counts_cells, scene_of
from ferment.study.settling.repeats import last_change, require_determined, show
from ferment.util.errors import OutOfRoom
from ferment.util.work import Work

MAX_STEPS = 50_000  # that are waited for, unless the user says


class SettleDetector:
    def __init__(
        self, simulation: Simulation, start: int | None = None, earlier: Sequence[int] = (), *, for_census: bool = False
    ) -> None:
        """A run that is taken up has an earlier `start`, and the populations that `before` gave.

        One that is `for_census` also ends where it finds `growth`.
        """
        require_determined(simulation, "Running until settled")
        self._world = simulation
        self._start = simulation.generation if start is None else start
        self._earlier = earlier
        self.reached = last_change(simulation.script, simulation.generation)  # it has not settled before this
        self.ending: Ending | None = None
        self.growth: Growth | None = None
        self.watch: Watch | None = None
        may_grow = for_census and simulation.is_open and counts_cells(simulation.parameters.parsed_rule)
        self._growth_check = GrowthCheck() if may_grow else None
        self._atlas: Watched | None = None
        self._copy: Simulation | None = None

    @property
    def lifespan(self) -> int | None:
        return self.ending.lifespan if self.ending else None

    def is_due(self, last: int) -> bool:
        """Whether to call `looking` before the world, which is to run until `last`, goes on."""
        caught_up = self._world.generation >= self.reached
        return caught_up and not self.ending and not self.growth and (self.watch is None or self.reached < last)

    def before(self, generation: int) -> list[int]:
        return self.watch.before(generation) if self.watch else list(self._earlier)

    def looking(self, last: int) -> Work:
        """Go some way further, but not past the generation `last`."""
        if self.watch is None:
            yield from self._beginning(last)
        else:
            yield from self._going_on(self.watch, min(self.watch.until_check, last - self.reached), last)
        assert self.watch
        if self._copy:
            yield from self.watch.proving(self._scene, is_last=self.watch.generation >= last)
        if self._growth_check and not self.watch.ending:
            self.growth = yield from self._growth_check.checking(self.watch, self._scene)
        self.reached = self.watch.generation
        self.ending = self.watch.ending

    def close(self) -> None:
        if self._copy:
            self._copy.close()

    def _scene(self) -> Scene | None:
        if self._copy:
            return scene_of(self._copy)
        assert self._atlas
        return scene_on(self._atlas.atlas, 0)

    def _beginning(self, last: int) -> Work:
        world = self._world
        watch = Watch(world.setup, last_change(world.script, self._start), self._earlier)
        if atlas := atlas_for(world):
            self._atlas = Watched(atlas, [watch])
            yield from self._atlas.going_on(0, is_last=world.generation >= last)
        else:
            self._copy = world.copy()
            show(self._copy, watch)
        self.watch = watch

    def _going_on(self, watch: Watch, generations: int, last: int) -> Work:
        if self._atlas:
            try:
                yield from self._atlas.going_on(generations, is_last=self.reached + generations >= last)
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
            show(self._copy, watch)
            if watch.cycle:
                return
            yield
