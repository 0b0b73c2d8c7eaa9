"""The census of the world in the window, which is taken afresh whenever that stands still, and finding its objects."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from ferment.geometry.grid import Box
from ferment.models.life.rules.rule import Rule
from ferment.study.census.names import UNSETTLED
from ferment.study.census.objects import Found, find_objects, tally
from ferment.study.settling.detector import MAX_STEPS, SettleDetector
from ferment.study.settling.repeats import last_change
from ferment.util.errors import FermentError
from ferment.util.work import relayed

if TYPE_CHECKING:
    from ferment.app.state.session import Session

COUNTING = "census"
SETTLING = "settling"


class Census:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self.objects: dict[str, list[Found]] = {}  # by apgcode, the commonest first
        self.generation: int | None = None  # at which they were counted
        self.rule: Rule | None = None
        self.percent = 0  # of the count that is under way
        self.looked_to = 0  # the generation, while it looks for where the world settles
        self.found: tuple[str, int] | None = None  # the object last gone to
        self._wanted: str | None = None  # to go to, once the count is fresh
        self._begun_at: object = None  # the moment of the count, and of the search, that are under way
        self._counted_at: object = None

    @property
    def is_fresh(self) -> bool:
        return self._counted_at == self._moment()

    @property
    def counting(self) -> bool:
        return COUNTING in self._session.jobs

    @property
    def settling(self) -> bool:
        return SETTLING in self._session.jobs

    @property
    def marked(self) -> Box | None:
        if not self.found or not self.is_fresh:
            return None
        code, number = self.found
        return self.objects[code][number].shape.box

    def keep_up(self, *, dragging: bool) -> None:
        """Once in each frame that shows it."""
        session = self._session
        if self._begun_at != self._moment():
            self._stop_work()
            if not (session.pacer.playing or session.timeline.goal or dragging):
                self._begun_at = self._moment()
                session.notices.dismiss(COUNTING)
                session.jobs[COUNTING] = self._counting()
        if self._wanted and self.is_fresh:
            self._go_to_next(self._wanted)
            self._wanted = None

    def find(self, code: str) -> None:
        """Go to the next object of a kind. The world is paused, or a spaceship would be gone."""
        self._session.playback.pause()
        self._wanted = code

    def toggle_settling(self) -> None:
        was_settling = self.settling
        self._session.playback.pause()
        self._stop_work()
        if not was_settling:
            self._begun_at = self._moment()
            self._session.jobs[SETTLING] = self._settling()

    def close(self) -> None:
        self._stop_work()
        self.found = self._wanted = None

    def _stop_work(self) -> None:
        for topic in (COUNTING, SETTLING):
            self._session.jobs.pop(topic, None)
        self._begun_at = None

    def _moment(self) -> object:
        simulation = self._session.simulation
        return simulation, simulation.revision

    def _counting(self) -> Iterator[None]:
        moment = self._moment()
        if self.is_fresh or moment != self._begun_at:  # a job starts a frame after it is asked for
            return
        simulation = self._session.simulation
        generation = simulation.generation
        rule = simulation.parameters.parsed_rule
        self.percent = 0
        try:
            objects = yield from relayed(find_objects(simulation), self._note_progress)
        except FermentError:
            self.objects = {}
            self.generation = None
            raise
        by_code = defaultdict(list)
        for found in objects:
            by_code[found.code].append(found)
        self.objects = {code: by_code[code] for code in tally(objects)}
        self.generation = generation
        self.rule = rule
        self.found = None
        self._counted_at = moment

    def _note_progress(self, percent: int) -> None:
        self.percent = percent

    def _settling(self) -> Iterator[None]:
        session = self._session
        moment = self._moment()
        if moment != self._begun_at:
            return
        self.looked_to = session.simulation.generation
        last = self.looked_to + MAX_STEPS
        with closing(session.simulation.copy()) as copy:
            yield from copy.stepping(min(last, last_change(copy.script, copy.generation)) - copy.generation)
            with closing(SettleDetector(copy, for_census=True)) as lookout:
                while not lookout.ending and not lookout.growth and lookout.reached < last:
                    yield from lookout.looking(last)
                    self.looked_to = lookout.reached
        if moment != self._moment():
            return
        self._begun_at = None
        if lookout.growth:
            session.notices.post(lookout.growth.words, "answer", SETTLING)
            return
        if lookout.lifespan is None:
            raise FermentError(f"It has not settled by generation {lookout.reached:,}.")
        if lookout.lifespan == session.simulation.generation and self.is_fresh and UNSETTLED not in self.objects:
            session.notices.post("It has settled already.", "answer", SETTLING)
            return
        session.notices.post(f"The population repeats from generation {lookout.lifespan:,}.", "answer", SETTLING)
        session.playback.go_to_generation(lookout.reached)

    def _go_to_next(self, code: str) -> None:
        if code not in self.objects:
            return
        number = self.found[1] + 1 if self.found and self.found[0] == code else 0
        self.found = code, number % len(self.objects[code])
        assert self.marked
        self._session.viewpoint.go_to_box(self.marked)
