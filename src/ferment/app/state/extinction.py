"""Notices that a world has died out, and finds the exact generation."""

from typing import NamedTuple

from ferment.app.state.pacer import Pacer
from ferment.app.undo.timeline import Timeline
from ferment.core.simulation.simulation import Simulation

MIN_LIFESPAN = 8  # generations; cells that are drawn on an empty world mid-run, and are gone so soon, are not reported


class Extinction(NamedTuple):
    generation: int
    exact: bool  # else it was then or earlier

    def __str__(self) -> str:
        return f"Everything {'died at' if self.exact else 'had died by'} generation {self.generation:,}"


class ExtinctionDetector:
    def __init__(self, timeline: Timeline, pacer: Pacer) -> None:
        self._timeline = timeline
        self._pacer = pacer
        self._found: tuple[object, Extinction] | None = None  # with its segment of history
        self._alive: tuple[object, int] = None, 0  # the run and the generation in which life was last counted

    @property
    def extinction(self) -> Extinction | None:
        timeline = self._timeline
        if self._found is None or self._found[0] is not timeline.segment:
            return None
        return self._found[1] if timeline.simulation.generation >= self._found[1].generation else None

    def dismiss(self) -> None:
        self._found = None

    def poll(self) -> None:
        """Check the latest statistics. If all cells have died, a free run goes back to that generation and pauses."""
        timeline = self._timeline
        simulation = timeline.simulation
        stats = timeline.trace.latest
        if not stats or timeline.goal or not simulation.model.stays_empty(simulation.parameters):
            return
        if stats["population"]:
            self._alive = timeline.run, stats["generation"]
            return
        run, last_alive = self._alive
        self._alive = None, 0
        if run is not timeline.run or simulation.script.to_come(stats["generation"]):
            return
        simulation.drop_step()
        if _is_empty(simulation) and (extinction := self._find(last_alive)):
            self._found = timeline.segment, extinction
            if self._pacer.playing and not self._pacer.fast_forward:
                self._pacer.play(False)
                timeline.take_back(extinction.generation)

    def _find(self, last_alive: int) -> Extinction | None:
        """Search history for the extinction. Returns None if it was the user who emptied the world."""
        timeline = self._timeline
        if timeline.too_large:
            now = timeline.simulation.generation
            return Extinction(now, exact=now == last_alive + 1) if now > last_alive else None
        edited = timeline.segment.first
        since = last_alive + 1 if edited < last_alive < timeline.simulation.generation else edited
        generation = timeline.first_when(_is_empty, since)
        mid_run = edited > timeline.spec.setup.generation and self._pacer.playing
        return Extinction(generation, exact=True) if generation - edited > (MIN_LIFESPAN if mid_run else 0) else None


def _is_empty(simulation: Simulation) -> bool:
    return simulation.extents.live.empty
