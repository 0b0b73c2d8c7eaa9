"""Stops a model file's run where its state first repeats."""

from collections.abc import Sequence
from itertools import islice

from ferment.core.simulation.simulation import Simulation
from ferment.core.simulation.stop_checks import StopCheck
from ferment.study.settling.cycles import CycleFinder, HashedState, carried_counts, require_deterministic
from ferment.study.settling.repeats import last_change
from ferment.util.future import Future
from ferment.util.work import finish


class CycleCheck(StopCheck[HashedState]):
    def __init__(self, simulation: Simulation, earlier: Sequence[HashedState] = ()) -> None:
        """A resumed run passes the states of the generations just before this one as `earlier`."""
        require_deterministic(simulation.model)
        super().__init__(simulation, last_change(simulation.script, simulation.generation))
        self._finder = CycleFinder(self.due - len(earlier))
        for state in earlier:
            self._finder.add(*state)

    def states_so_far(self) -> list[HashedState]:
        """Return the states that a checkpoint must save. The last is the world's present one."""
        return list(islice(self._finder.states, max(0, self.simulation.generation + 1 - self._finder.first)))

    def _measure(self) -> Future[HashedState]:
        return hashed_state(self.simulation)

    def _is_end(self, value: HashedState) -> bool:
        if ending := self._finder.add(*value):
            self.lifespan = ending.lifespan
        return ending is not None


def hashed_state(simulation: Simulation) -> Future[HashedState]:
    model = simulation.model
    fields = simulation.reader.state_hash()
    if not model.carried_counts:
        return fields.then(lambda found: HashedState(found, ""))
    counted = finish(simulation.counts.counting())
    return counted.then(lambda stats: HashedState(fields.get(), carried_counts(model, stats)))
