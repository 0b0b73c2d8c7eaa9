"""Runs a copy a little ahead of a world, to say where it has settled. The world itself then runs at full speed."""

from collections.abc import Sequence

from ferment.core.errors import OutOfRoom
from ferment.core.growth import SizeLimit
from ferment.core.simulation import Simulation
from ferment.core.work import Work
from ferment.study.settling.lifespan import Ending, Watch
from ferment.study.settling.repeats import last_change, require_determined, show
from ferment.study.settling.sheets import Watched, sheet_for

MOST_STEPS = 50_000  # that are waited for, unless the user says


class Lookout:
    def __init__(self, simulation: Simulation, start: int | None = None, earlier: Sequence[int] = ()) -> None:
        """A run that is taken up has an earlier `start`, and the populations that `before` gave."""
        require_determined(simulation, "Running until settled")
        self._world = simulation
        self._start = simulation.generation if start is None else start
        self._earlier = earlier
        self.reached = last_change(simulation.script, simulation.generation)  # it has not settled before this
        self.ending: Ending | None = None
        self.watch: Watch | None = None
        self._sheet: Watched | None = None
        self._copy: Simulation | None = None

    @property
    def lifespan(self) -> int | None:
        if self.ending:
            return self.ending.lifespan
        return self.watch.lifespan() if self.watch else None

    def is_due(self, last: int) -> bool:
        """Whether to call `looking` before the world, which is to run until `last`, goes on."""
        caught_up = self._world.generation >= self.reached
        return caught_up and not self.ending and (self.watch is None or self.reached < last)

    def has_outgrown(self, cells: int) -> bool:
        """Whether an open world has come to hold more. A fixed grid may yet thin out."""
        return self._world.is_open and self.watch is not None and self.watch.population > cells

    def before(self, generation: int) -> list[int]:
        return self.watch.before(generation) if self.watch else list(self._earlier)

    def looking(self, last: int) -> Work:
        """Go some way further, but not past the generation `last`."""
        if self.watch is None:
            yield from self._beginning()
        else:
            yield from self._going_on(self.watch, min(self.watch.until_check, last - self.reached))
        assert self.watch
        self.reached = self.watch.generation
        self.ending = self.watch.ending()

    def close(self) -> None:
        if self._copy:
            self._copy.close()

    def _beginning(self) -> Work:
        world = self._world
        watch = Watch(world.setup, last_change(world.script, self._start), self._earlier)
        if sheet := sheet_for(world):
            self._sheet = Watched(sheet, [watch])
            yield from self._sheet.going_on(0)
        else:
            self._copy = world.copy()
            show(self._copy, watch)
        self.watch = watch

    def _going_on(self, watch: Watch, generations: int) -> Work:
        if self._sheet:
            try:
                yield from self._sheet.going_on(generations)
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
