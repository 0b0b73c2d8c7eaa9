"""Noticing that a world has died out, and finding the very generation."""

from typing import NamedTuple

from ferment.app.history.timeline import Timeline
from ferment.app.state.pacer import Pacer
from ferment.core.simulation.simulation import Simulation

DOODLE = 8  # generations; cells that are drawn on an empty world mid-run, and are gone so soon, are no news


class Death(NamedTuple):
    generation: int
    exact: bool  # else it was then or earlier

    def __str__(self) -> str:
        return f"Everything {'died at' if self.exact else 'had died by'} generation {self.generation:,}"


class DeathWatch:
    def __init__(self, timeline: Timeline, pacer: Pacer) -> None:
        self._timeline = timeline
        self._pacer = pacer
        self._found: tuple[object, Death] | None = None  # with its stretch of history
        self._alive: tuple[object, int] = None, 0  # the chapter and the generation in which life was last counted

    @property
    def death(self) -> Death | None:
        timeline = self._timeline
        if self._found is None or self._found[0] is not timeline.stretch:
            return None
        return self._found[1] if timeline.simulation.generation >= self._found[1].generation else None

    def put_away(self) -> None:
        self._found = None

    def look(self) -> None:
        """A free run goes back to the generation of the death, and pauses."""
        timeline = self._timeline
        simulation = timeline.simulation
        stats = timeline.chapter.trace.latest
        if not stats or timeline.goal or not simulation.model.stays_empty(simulation.parameters):
            return
        if stats["population"]:
            self._alive = timeline.chapter, stats["generation"]
            return
        chapter, last_alive = self._alive
        self._alive = None, 0
        if chapter is not timeline.chapter or simulation.script.to_come(stats["generation"]):
            return
        simulation.drop_step()
        if _is_empty(simulation) and (death := self._find(last_alive)):
            self._found = timeline.stretch, death
            if self._pacer.playing and not self._pacer.trip:
                self._pacer.play(False)
                timeline.take_back(death.generation)

    def _find(self, last_alive: int) -> Death | None:
        """None if it was the user who emptied it."""
        timeline = self._timeline
        if timeline.too_large:
            now = timeline.simulation.generation
            return Death(now, exact=now == last_alive + 1) if now > last_alive else None
        edited = timeline.stretch.first
        since = last_alive + 1 if edited < last_alive < timeline.simulation.generation else edited
        generation = timeline.first_when(_is_empty, since)
        mid_run = edited > timeline.chapter.spec.setup.generation and self._pacer.playing
        return Death(generation, exact=True) if generation - edited > (DOODLE if mid_run else 0) else None


def _is_empty(simulation: Simulation) -> bool:
    return simulation.extents.live.empty
