"""The user's edits on their way to the timeline. Those of one gesture are undone as one."""

from typing import Any

from ferment.app.history.timeline import Timeline
from ferment.app.state.notices import Notices
from ferment.app.state.playback import Playback
from ferment.app.state.unsaved import UnsavedWork
from ferment.core.simulation.edits import Configure, Fill, Scatter
from ferment.core.simulation.remodel import Remodel
from ferment.core.simulation.simulation import Edit, Simulation


class Edits:
    def __init__(self, timeline: Timeline, playback: Playback, notices: Notices, unsaved: UnsavedWork) -> None:
        self._unsaved = unsaved
        self._timeline = timeline
        self._playback = playback
        self._notices = notices
        self.touched = False  # whether anything has been edited or opened
        self._in_gesture = False

    def apply(self, edit: Edit, *, again: bool = False) -> bool:
        """Apply an edit, or show why not. `again` is as for `Timeline.apply`."""
        timeline = self._timeline
        with self._notices.catching():
            self._playback.settle()
            is_for_good = timeline.too_large and not again and _wipes_cells(edit, timeline.simulation)
            if is_for_good and self._unsaved.holds_back(lambda: self.apply(edit)):
                return False
            timeline.apply(edit, joined=self._in_gesture, again=again)
            self.begin_gesture()
            return True
        return False

    def configure(self, /, **changes: Any) -> bool:
        simulation = self._timeline.simulation
        with self._notices.catching():
            return self.apply(Configure(simulation.model.with_files(changes, simulation.search_path)))
        return False

    def begin_gesture(self) -> None:
        """What follows is undone with what has just happened."""
        self._in_gesture = True
        self.touched = True

    def end_gesture(self) -> None:
        self._in_gesture = False


def _wipes_cells(edit: Edit, simulation: Simulation) -> bool:
    """Whether it drops states or fields, or covers the whole world. A resize that crops has a question of its own."""
    if isinstance(edit, Fill):
        return any(box.holds(simulation.extents.frame) for box in edit.boxes)
    if isinstance(edit, Scatter):
        return edit.box.holds(simulation.extents.frame)
    if isinstance(edit, Remodel):
        return bool(edit.losses(simulation))
    if not isinstance(edit, Configure):
        return False
    parameters = simulation.parameters.changed(edit.changes)
    model = simulation.model.variant(parameters, edit.changes)
    return model.states(parameters) < simulation.states or len(model.stored) < len(simulation.model.stored)
