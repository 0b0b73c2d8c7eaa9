"""No drawing is dropped unless the user says so. Each way to lose one ends here.

Quitting asks. So does replacing a world that is too large for undo. Where there is no time for a question, as when
history drops its past or its future, or at a signal or a crash, the drawing is autosaved to a file of its own.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ferment.app.state.disk.autosave import autosave_drawing, offer_next_time
from ferment.app.state.disk.files import OpenFiles, require_whole_drawing
from ferment.app.state.notices import NoticeButton, Notices
from ferment.app.state.playback import Playback
from ferment.app.undo.drawings import UnsavedDrawing
from ferment.app.undo.segments import Drawing
from ferment.app.undo.timeline import Timeline
from ferment.core.simulation.simulation import SavedState, Simulation
from ferment.formats.files import save
from ferment.util.errors import FermentError, printable, warn
from ferment.util.signals import uninterrupted


class DrawingAtRisk(NamedTuple):
    drawing: Drawing
    name: str  # of its file, or else of its model
    generation: int
    is_current: bool  # whether it is in the world that is on screen
    world: Callable[[], AbstractContextManager[Simulation]]
    save: Callable[[Path], None]


@dataclass
class PendingQuestion:
    quitting: bool  # or else a world that is too large for undo is about to lose its cells
    action: Callable[[], object]
    was_playing: bool


class UnsavedWork:
    def __init__(
        self,
        timeline: Timeline,
        playback: Playback,
        files: OpenFiles,
        notices: Notices,
        open_file: Callable[[Path], object],
    ) -> None:
        self._timeline = timeline
        self._playback = playback
        self._files = files
        self._notices = notices
        self._open_file = open_file
        self.question: PendingQuestion | None = None
        self.keeps_current = False  # whether the world on screen outlives the window
        self._answered = False  # while the action that was asked about runs
        self._in_memory: list[DrawingAtRisk] = []  # history has dropped them, and no file could be written
        self._timeline.on_drop = self._autosave_dropped

    # Asking

    def before_quitting(self, action: Callable[[], object]) -> None:
        self._ask(action, quitting=True)

    def asks_first(self, action: Callable[[], object], redrawn: Drawing | None = None) -> bool:
        """Call before the world loses its cells. Returns whether the user must be asked first.

        If so, the question is put, and `action` is called after a yes.
        """
        timeline = self._timeline
        drawing = timeline.segment.drawing
        if self._answered or not timeline.too_large or not drawing or drawing.saved or drawing is redrawn:
            return False
        self._ask(action, quitting=False)
        return True

    def at_risk(self, *, quitting: bool = True) -> list[DrawingAtRisk]:
        timeline = self._timeline
        found = [
            DrawingAtRisk(
                unsaved.drawing,
                _name(unsaved),
                unsaved.position.generation,
                unsaved.run is timeline.run,
                partial(timeline.world_at, unsaved.position),
                partial(self._save, unsaved),
            )
            for unsaved in timeline.unsaved()
            if not (quitting and self.keeps_current and unsaved.run is timeline.run)
        ]
        in_memory = {each.drawing: each for each in self._in_memory if quitting and not each.drawing.saved}
        return [*(each for each in found if each.drawing not in in_memory), *in_memory.values()]

    def proceed(self) -> None:
        """Run the action that was asked about. If it fails, drawings that were given up count as unsaved again."""
        action = self._end_question()
        self._answered = True
        try:
            with self._notices.catching():
                action()
        finally:
            self._answered = False

    def cancel(self) -> None:
        self._end_question()

    def _ask(self, action: Callable[[], object], *, quitting: bool) -> None:
        if self.question:
            self.cancel()
        self._playback.continue_seek()
        self.question = PendingQuestion(
            quitting, action, self._playback.pacer.playing and not self._playback.pacer.fast_forward
        )
        if self.at_risk(quitting=quitting):
            self._playback.pause()
        else:
            self.proceed()

    def _end_question(self) -> Callable[[], object]:
        question, self.question = self.question, None
        assert question
        if question.was_playing:
            self._playback.pacer.play(True)
        return question.action

    def _save(self, unsaved: UnsavedDrawing, path: Path) -> None:
        timeline = self._timeline
        if unsaved.position == timeline.now:
            require_whole_drawing(timeline.simulation, path)
            self._files.save(path)
        else:
            self._files.save_earlier(unsaved.position, path)

    # Autosaving, where nobody can be asked

    def autosave_all(self) -> None:
        """Autosave every unsaved drawing, as the window is closing with no question asked.

        All are written before any is reported, as the terminal may be gone.
        """
        reports = []
        with uninterrupted():
            for each in self.at_risk():
                try:
                    with each.world() as world:
                        path = autosave_drawing(each.drawing, world)
                    reports.append(f"your drawing on {each.name} was not saved, and is kept in {path}.")
                    offer_next_time(path)
                except FermentError as error:
                    reports.append(f"your drawing on {each.name} could not be kept: {error}")
        for report in reports:
            warn(report)

    def _autosave_dropped(self, unsaved: UnsavedDrawing, replay: AbstractContextManager[Simulation]) -> None:
        drawing = unsaved.drawing
        name = _name(unsaved)
        generation = unsaved.position.generation
        about = f"Undo no longer reaches your drawing on {name} at generation {generation:,}"
        with self._notices.catching(), replay as world:
            drawing.autosaved = True
            try:
                path = autosave_drawing(drawing, world)
            except FermentError as error:
                restored = partial(_restored, world, world.save_state())
                self._in_memory.append(
                    DrawingAtRisk(drawing, name, generation, False, restored, partial(_save, drawing, restored))
                )
                self._notices.post(f"{about}. Quitting will offer to save it. {error}", "warning", "autosave")
            else:
                button = NoticeButton("Open", partial(self._open_file, path))
                self._notices.post(f"{about}, so it is kept in {path}", "result", "autosave", button)


def _name(unsaved: UnsavedDrawing) -> str:
    run = unsaved.run
    return run.file.name if run.file else f"an untitled world of {printable(run.simulation.model.title)}"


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
