"""The census of the world or the selection, which is taken again whenever that stands still, and finding objects."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

from ferment.app.input.selection import Selection
from ferment.app.state.jobs import Jobs
from ferment.app.state.notices import Notices
from ferment.app.state.playback import Playback
from ferment.app.state.viewpoint import Viewpoint
from ferment.app.undo.timeline import Timeline
from ferment.geometry.grid import Box
from ferment.models.life.rules.rule import Rule
from ferment.study.census.names import UNSETTLED
from ferment.study.census.objects import CensusObject, find_objects, tally
from ferment.study.settling.detector import MAX_STEPS, SettleDetector
from ferment.study.settling.repeats import last_change
from ferment.util.errors import FermentError
from ferment.util.work import map_yields

COUNTING = "census"
SETTLING = "settling"


class LiveCensus:
    def __init__(
        self,
        timeline: Timeline,
        playback: Playback,
        viewpoint: Viewpoint,
        notices: Notices,
        jobs: Jobs,
        selection: Selection,
    ) -> None:
        self._selection = selection
        self._timeline = timeline
        self._playback = playback
        self._viewpoint = viewpoint
        self._notices = notices
        self._jobs = jobs
        self.objects: dict[str, list[CensusObject]] = {}  # by apgcode, the commonest first
        self.generation: int | None = None  # at which they were counted
        self.is_of_selection = False
        self.rule: Rule | None = None
        self.percent = 0  # of the count that is under way
        self.searched_to = 0  # the generation, while it looks for where the world settles
        self.found: tuple[str, int] | None = None  # the object last gone to
        self._wanted: str | None = None  # to go to, once the count is fresh
        self._begun_at: object = None  # the world's state when the running count or search began
        self._counted_at: object = None

    @property
    def is_fresh(self) -> bool:
        return self._counted_at == self._world_state()

    @property
    def counting(self) -> bool:
        return COUNTING in self._jobs

    @property
    def settling(self) -> bool:
        return SETTLING in self._jobs

    @property
    def highlighted(self) -> Box | None:
        if not self.found or not self.is_fresh:
            return None
        code, number = self.found
        return self.objects[code][number].shape.box

    def update(self, *, dragging: bool) -> None:
        """Start a count if the world has changed and stands still. Call it in each frame that shows the census."""
        if self._begun_at != self._world_state():
            self._stop_work()
            if not (self._playback.pacer.playing or self._timeline.goal or dragging):
                self._begun_at = self._world_state()
                self._notices.dismiss(COUNTING)
                self._jobs[COUNTING] = self._counting()
        if self._wanted and self.is_fresh:
            self._go_to_next(self._wanted)
            self._wanted = None

    def find(self, code: str) -> None:
        """Go to the next object of a kind. The world is paused, or a spaceship would be gone."""
        self._playback.pause()
        self._wanted = code

    def toggle_settling(self) -> None:
        was_settling = self.settling
        self._playback.pause()
        self._stop_work()
        if not was_settling:
            self._begun_at = self._world_state()
            self._jobs[SETTLING] = self._settling()

    def close(self) -> None:
        self._stop_work()
        self.found = self._wanted = None

    def _stop_work(self) -> None:
        for topic in (COUNTING, SETTLING):
            self._jobs.pop(topic, None)
        self._begun_at = None

    def _world_state(self) -> object:
        simulation = self._timeline.simulation
        return simulation, simulation.revision, self._selection.part

    def _counting(self) -> Iterator[None]:
        state = self._world_state()
        if self.is_fresh or state != self._begun_at:  # a job starts a frame after it is asked for
            return
        simulation = self._timeline.simulation
        generation = simulation.generation
        rule = simulation.parameters.parsed_rule
        self.percent = 0
        try:
            with self._selection.as_world() as world:
                objects = yield from map_yields(find_objects(world), self._note_progress)
        except FermentError:
            self.objects = {}
            self.generation = None
            raise
        by_code = defaultdict(list)
        for found in objects:
            by_code[found.code].append(found)
        self.objects = {code: by_code[code] for code in tally(objects)}
        self.generation = generation
        self.is_of_selection = self._selection.part is not None
        self.rule = rule
        self.found = None
        self._counted_at = state

    def _note_progress(self, percent: int) -> None:
        self.percent = percent

    def _settling(self) -> Iterator[None]:
        state = self._world_state()
        if state != self._begun_at:
            return
        self.searched_to = self._timeline.simulation.generation
        last = self.searched_to + MAX_STEPS
        with closing(self._timeline.simulation.copy()) as copy:
            yield from copy.stepping(min(last, last_change(copy.script, copy.generation)) - copy.generation)
            with closing(SettleDetector(copy, for_census=True)) as detector:
                while not detector.ending and not detector.growth and detector.reached < last:
                    yield from detector.looking(last)
                    self.searched_to = detector.reached
        if state != self._world_state():
            return
        self._begun_at = None
        if detector.growth:
            self._notices.post(detector.growth.message, "result", SETTLING)
            return
        if detector.lifespan is None:
            raise FermentError(f"It has not settled by generation {detector.reached:,}.")
        if (
            detector.lifespan == self._timeline.simulation.generation
            and self.is_fresh
            and not self.is_of_selection
            and UNSETTLED not in self.objects
        ):
            self._notices.post("It has settled already.", "result", SETTLING)
            return
        self._notices.post(f"The population repeats from generation {detector.lifespan:,}.", "result", SETTLING)
        self._playback.go_to_generation(detector.reached)

    def _go_to_next(self, code: str) -> None:
        if code not in self.objects:
            return
        number = self.found[1] + 1 if self.found and self.found[0] == code else 0
        self.found = code, number % len(self.objects[code])
        assert self.highlighted
        self._viewpoint.go_to_box(self.highlighted)
