"""No drawing is dropped unless the user says so. Each way to lose one ends here.

Quitting asks. So does replacing a world that is too large for undo. Where there is no moment for a question, as when
history drops its past or its future, or at a signal or a crash, the drawing is kept in a file of its own.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ferment.app.history.drawings import Unsaved
from ferment.app.history.segments import Drawing
from ferment.app.state.files import require_whole_drawing
from ferment.app.state.kept_drawings import keep_drawing, offer_next_time
from ferment.app.state.notices import Offer
from ferment.core.simulation.simulation import SavedState, Simulation
from ferment.formats.files import save
from ferment.util.errors import FermentError, printable, warn
from ferment.util.signals import uninterrupted

if TYPE_CHECKING:
    from ferment.app.state.session import Session


class AtRisk(NamedTuple):
    drawing: Drawing
    name: str  # of its file, or else of its model
    generation: int
    is_current: bool  # whether it is in the world that is on screen
    world: Callable[[], AbstractContextManager[Simulation]]
    save: Callable[[Path], None]


@dataclass
class Question:
    quitting: bool  # or else a world that is too large for undo is about to lose its cells
    action: Callable[[], object]
    was_playing: bool


class UnsavedWork:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self.question: Question | None = None
        self._answered = False  # while the action that was asked about runs
        self._held: list[AtRisk] = []  # in memory, as history has dropped them and no file could be written
        session.timeline.on_drop = self._keep_dropped

    # Asking

    def before_quitting(self, action: Callable[[], object]) -> None:
        self._ask(action, quitting=True)

    def holds_back(self, action: Callable[[], object], redrawn: Drawing | None = None) -> bool:
        """Call before the world loses its cells. If so, the user is asked, and `action` tries again after a yes."""
        timeline = self._session.timeline
        drawing = timeline.stretch.drawing
        if self._answered or not timeline.too_large or not drawing or drawing.saved or drawing is redrawn:
            return False
        self._ask(action, quitting=False)
        return True

    def at_risk(self, *, quitting: bool = True) -> list[AtRisk]:
        timeline = self._session.timeline
        found = [
            AtRisk(
                unsaved.drawing,
                _name(unsaved),
                unsaved.moment.generation,
                unsaved.chapter is timeline.chapter,
                partial(timeline.world_at, unsaved.moment),
                partial(self._save, unsaved),
            )
            for unsaved in timeline.unsaved()
        ]
        held = {each.drawing: each for each in self._held if quitting and not each.drawing.saved}
        return [*(each for each in found if each.drawing not in held), *held.values()]

    def go_on(self) -> None:
        """The drawings have been saved, or given up. If the action fails, they count as unsaved again."""
        action = self._end_question()
        self._answered = True
        try:
            with self._session.notices.catching():
                action()
        finally:
            self._answered = False

    def cancel(self) -> None:
        self._end_question()

    def _ask(self, action: Callable[[], object], *, quitting: bool) -> None:
        session = self._session
        if self.question:
            self.cancel()
        session.playback.travel()
        self.question = Question(quitting, action, session.pacer.playing and not session.pacer.trip)
        if self.at_risk(quitting=quitting):
            session.playback.pause()
        else:
            self.go_on()

    def _end_question(self) -> Callable[[], object]:
        question, self.question = self.question, None
        assert question
        if question.was_playing:
            self._session.pacer.play(True)
        return question.action

    def _save(self, unsaved: Unsaved, path: Path) -> None:
        timeline = self._session.timeline
        if unsaved.moment == timeline.now:
            require_whole_drawing(timeline.simulation, path)
            self._session.files.save(path)
        else:
            self._session.files.save_earlier(unsaved.moment, path)

    # Keeping, where nobody can be asked

    def keep_all(self) -> None:
        """The window is closing with no question asked. All are written first, as the terminal may be gone."""
        reports = []
        with uninterrupted():
            for each in self.at_risk():
                try:
                    with each.world() as world:
                        path = keep_drawing(each.drawing, world)
                    reports.append(f"your drawing on {each.name} was not saved, and is kept in {path}.")
                    offer_next_time(path)
                except FermentError as error:
                    reports.append(f"your drawing on {each.name} could not be kept: {error}")
        for report in reports:
            warn(report)

    def _keep_dropped(self, unsaved: Unsaved, replay: AbstractContextManager[Simulation]) -> None:
        session = self._session
        drawing = unsaved.drawing
        name = _name(unsaved)
        generation = unsaved.moment.generation
        about = f"Undo no longer reaches your drawing on {name} at generation {generation:,}"
        with session.notices.catching(), replay as world:
            drawing.kept = True
            try:
                path = keep_drawing(drawing, world)
            except FermentError as error:
                restored = partial(_restored, world, world.save_state())
                self._held.append(AtRisk(drawing, name, generation, False, restored, partial(_save, drawing, restored)))
                session.notices.post(f"{about}. Quitting will offer to save it. {error}", "warning", "kept drawing")
            else:
                offer = Offer("Open", partial(session.starts.open, path))
                session.notices.post(f"{about}, so it is kept in {path}", "answer", "kept drawing", offer)


def _name(unsaved: Unsaved) -> str:
    chapter = unsaved.chapter
    return chapter.file.name if chapter.file else f"an untitled world of {printable(chapter.simulation.model.title)}"


@contextmanager
def _restored(world: Simulation, saved: SavedState) -> Iterator[Simulation]:
    with closing(world):
        saved.restore(world)
        yield world


def _save(drawing: Drawing, world: Callable[[], AbstractContextManager[Simulation]], path: Path) -> None:
    with world() as simulation:
        require_whole_drawing(simulation, path)
        save(simulation, path)
    drawing.saved = True
