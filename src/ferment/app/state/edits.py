"""The user's edits on their way to the timeline. Those of one gesture are undone as one."""

from typing import Any

from ferment.app.history.timeline import Timeline
from ferment.app.state.notices import Notices
from ferment.app.state.playback import Playback
from ferment.core.edits import Configure
from ferment.core.simulation import Edit


class Edits:
    def __init__(self, timeline: Timeline, playback: Playback, notices: Notices) -> None:
        self._timeline = timeline
        self._playback = playback
        self._notices = notices
        self.touched = False  # whether anything has been edited or opened
        self._in_gesture = False

    def apply(self, edit: Edit) -> bool:
        """Apply an edit, or show why not."""
        with self._notices.catching():
            self._playback.settle()
            self._timeline.apply(edit, joined=self._in_gesture)
            self.begin_gesture()
            return True
        return False

    def configure(self, /, **changes: Any) -> bool:
        simulation = self._timeline.simulation
        with self._notices.catching():
            return self.apply(Configure(simulation.model.with_files(changes, simulation.shelf)))
        return False

    def begin_gesture(self) -> None:
        """What follows is undone with what has just happened."""
        self._in_gesture = True
        self.touched = True

    def end_gesture(self) -> None:
        self._in_gesture = False
