"""Reloads the running rule table when its file is saved."""

from ferment.app.state.disk.watched_file import WatchedFile
from ferment.app.state.edits import UserEdits
from ferment.app.state.notices import Notices
from ferment.app.undo.timeline import Timeline
from ferment.core.search_path import texts_in
from ferment.models.life.rules.tables.finding import read_named
from ferment.util.errors import FermentError


class RuleTableReloader:
    def __init__(self, timeline: Timeline, edits: UserEdits, notices: Notices) -> None:
        self._timeline = timeline
        self._edits = edits
        self._notices = notices
        self._file = WatchedFile()

    def poll(self) -> bool:
        """Reload the table if it has been saved. Returns whether there is anything new to show."""
        path = next((each.path for each in texts_in(self._timeline.simulation.parameters.as_dict())), None)
        if not self._file.was_saved(path) or path is None:
            return False
        try:
            table = read_named(path)
        except FermentError as error:
            self._notices.post(f"{error}\nThe last good table is still running.", "error", "table")
            return True
        self._edits.end_gesture()
        before = self._timeline.simulation.states
        if self._edits.configure(rule=table):
            states = self._timeline.simulation.states
            lost = f" Cells above state {states - 1} are gone." if states < before else ""
            self._notices.post(f"Reloaded {path.name}.{lost}", topic="table")
        self._edits.end_gesture()
        return True
