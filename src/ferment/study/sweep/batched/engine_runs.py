"""Takes the runs of a sweep that share a batch engine through their steps, each to its own end."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from functools import partial

from ferment.core.model.fields import Stats
from ferment.gl.batch.engine import StatsOf
from ferment.gl.device import device
from ferment.study.batch.engine_group import EngineGroup
from ferment.study.settling.cycles import CycleFinder, carried_counts
from ferment.study.settling.repeats import last_change
from ferment.study.sweep.batched.run_rules import BatchedRun, RunRules
from ferment.util.work import finish


@dataclass
class Progress:
    """What is known of a run that has not ended."""

    index: int  # of its world, in the group as it was given
    cycles: CycleFinder | None
    series: list[Stats] = field(default_factory=list)
    was_invalid: bool = False


class EngineRuns:
    """A world that has ended is stepped on with the rest, unread, until it pays to drop it.

    A world with invalid cells gets no result here. It is run again alone, which gives its first warning.
    """

    def __init__(self, group: EngineGroup, rules: RunRules) -> None:
        self._group = group
        self._rules = rules
        self._start = group.generation
        first = group.world(0)
        self._model, self._size = first.model, first.grid.size
        self._running: dict[int, Progress] = {}  # by each world's present number in the group
        for world in range(len(group)):
            settles_from = last_change(group.world(world).script, self._start)
            self._running[world] = Progress(world, CycleFinder(settles_from) if rules.until_settled else None)
        self._idle_steps = 0  # that ended worlds have taken since any were last dropped

    def running(self) -> Generator[tuple[int, BatchedRun] | None, None, None]:
        """Yield each world's index and result as it ends, and None between pieces of work."""
        rules, group = self._rules, self._group
        may_end_early = rules.until_settled or rules.condition or self._model.outcomes.names
        while True:
            done = group.generation - self._start
            ended = set(self._ended(is_last=done == rules.steps))
            if rules.every:
                for world in self._running if done % rules.every == 0 else ended:
                    self._running[world].series.append(self._stats(world))
            yield from self._results(sorted(ended))
            if not self._running:
                return
            self._drop_ended()
            steps = 1 if may_end_early else min(rules.every or rules.steps, rules.steps - done)
            self._idle_steps += steps * (len(group) - len(self._running))
            yield from group.stepping(steps)

    def _ended(self, *, is_last: bool) -> Iterator[int]:
        """Look at this generation, and yield the worlds that end in it. One may come twice."""
        engine = self._group.slots.engine
        if self._rules.until_settled:
            hashes = engine.state_hashes().get()
            for world, run in self._running.items():
                if run.cycles and engine.generation >= run.cycles.first:
                    counts = carried_counts(self._model, self._stats(world)) if self._model.carried_counts else ""
                    if run.cycles.add(hashes[world], counts):
                        yield world
        if is_last:
            yield from self._running
            return
        if condition := self._rules.condition:
            counted = self._counted()
            for world in self._running:
                stats = counted(world)
                if condition.holds(stats if condition.statistic in stats else self._completed(stats, world)):
                    yield world
        if self._model.outcomes.names:
            yield from self._running.keys() & engine.ended_worlds().get()

    def _stats(self, world: int) -> Stats:
        """Count a world without its Simulation, which would have to catch up first."""
        stats = self._completed(self._counted()(world), world)
        self._running[world].was_invalid |= bool(stats.get("invalid"))
        return stats

    def _counted(self) -> StatsOf:
        return finish(self._group.slots.counting()).get()

    def _completed(self, counted: Stats, world: int) -> Stats:
        slots = self._group.slots
        return self._model.all_stats(slots.generation, slots.engines[world].seed, self._size, counted)

    def _results(self, ended: list[int]) -> Iterator[tuple[int, BatchedRun]]:
        for world in ended:
            stats = self._stats(world)
            run = self._running.pop(world)
            if not run.was_invalid and world not in self._group.slots.engine.earlier_faults().get():
                lifespan = run.cycles.ending.lifespan if run.cycles and run.cycles.ending else None
                steps = self._group.generation - self._start
                yield run.index, BatchedRun(steps, lifespan, run.series, stats, partial(self._group.copy_of, world))

    def _drop_ended(self) -> None:
        """Move to a smaller engine, once the steps of ended worlds have cost as much as that does."""
        if self._idle_steps < device().regrouping_steps * len(self._group):
            return
        for world in self._running.keys() & self._group.slots.engine.earlier_faults().get():
            self._running[world].was_invalid = True
        self._group.keep(list(self._running))
        self._running = dict(enumerate(self._running.values()))
        self._idle_steps = 0
