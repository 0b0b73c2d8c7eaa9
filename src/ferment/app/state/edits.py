"""The user's edits on their way to the timeline. Those of one gesture are undone as one."""

from typing import Any

from ferment.app.state.disk.unsaved import UnsavedWork
from ferment.app.state.notices import Notices
from ferment.app.state.playback import Playback
from ferment.app.undo.timeline import Timeline
from ferment.core.simulation.edits import Configure, Fill, Scatter
from ferment.core.simulation.remodel import Remodel
from ferment.core.simulation.simulation import Edit, Simulation


class UserEdits:
    """Applies the user's edits between generations, and shows any error as a notice."""

    def __init__(self, timeline: Timeline, playback: Playback, notices: Notices, unsaved: UnsavedWork) -> None:
        self._unsaved = unsaved
        self._timeline = timeline
        self._playback = playback
        self._notices = notices
        self.touched = False  # whether anything has been edited or opened
        self._in_gesture = False

    def apply(self, edit: Edit, *, again: bool = False) -> bool:
        """Apply an edit, or show why not, and return whether it was applied. `again` is as for `Timeline.apply`."""
        timeline = self._timeline
        with self._notices.catching():
            self._playback.finish_pending()
            is_for_good = timeline.too_large and not again and _wipes_cells(edit, timeline.simulation)
            if is_for_good and self._unsaved.asks_first(lambda: self.apply(edit)):
                return False
            timeline.apply(edit, joined=self._in_gesture, again=again)
            self.begin_gesture()
            return True
        return False

    def configure(self, /, **changes: Any) -> bool:
        """Change some parameters as one edit, and return whether that succeeded."""
        simulation = self._timeline.simulation
        with self._notices.catching():
            return self.apply(Configure(simulation.model.with_files(changes, simulation.search_path)))
        return False

    def begin_gesture(self) -> None:
        """Join the edits that follow to the last one, so that they are undone together."""
        self._in_gesture = True
        self.touched = True

    def end_gesture(self) -> None:
        self._in_gesture = False


def _wipes_cells(edit: Edit, simulation: Simulation) -> bool:
    """Return whether an edit drops states or fields, or covers the whole world. A cropping resize asks for itself."""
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
