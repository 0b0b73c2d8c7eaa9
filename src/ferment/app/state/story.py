"""What the window tells of a run: its events' notes, how it ended, and how earlier runs differed."""

from typing import TYPE_CHECKING, NamedTuple

from ferment.app.history.ghosts import MOST_GHOSTS, SettingsLog, settings_of
from ferment.app.history.trace import Trace
from ferment.core.account import Account
from ferment.core.events import Event

if TYPE_CHECKING:
    from ferment.app.state.session import Session


class EarlierRun(NamedTuple):
    trace: Trace
    differences: list[str]


class Story:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._told: object = None  # the world and the event whose note was last shown
        self._put_away: object = None  # the chapter whose account the user has closed
        self._earlier: tuple[object, list[EarlierRun]] = None, []

    @property
    def account(self) -> Account | None:
        trace = self._session.trace
        if not trace.latest or self._session.timeline.goal:
            return None
        return self._session.simulation.model.account(trace.latest, trace.line)

    @property
    def is_all_but_over(self) -> bool:
        """Whether there is an account to offer, though no outcome has stopped the run."""
        session = self._session
        if self._put_away is session.timeline.chapter or session.trace.latest.get("outcome"):
            return False
        return self.account is not None

    def put_away(self) -> None:
        self._put_away = self._session.timeline.chapter

    @property
    def earlier_runs(self) -> list[EarlierRun]:
        """Those that had other settings than this one, the latest first."""
        simulation = self._session.simulation
        chapter = self._session.timeline.chapter
        key = chapter, simulation.parameters, simulation.setup.size, len(chapter.ghosts), chapter.log.changes[-1:]
        if key != self._earlier[0]:
            log = SettingsLog(list(chapter.log.changes))
            log.note(simulation.generation, settings_of(simulation))
            runs = [EarlierRun(ghost.trace, ghost.differences(log)) for ghost in chapter.ghosts]
            self._earlier = key, [run for run in runs if run.differences][:MOST_GHOSTS]
        return self._earlier[1]

    def show_notes(self) -> None:
        """Post the note of an event that has just landed, and take it down after a rewind."""
        session = self._session
        if session.timeline.goal:
            return
        simulation = session.simulation
        landed = simulation.script.landed(simulation.generation)
        told = session.timeline.chapter, len(landed)
        if told == self._told:
            return
        self._told = told
        session.notices.dismiss("event")
        if latest := _latest_words(landed):
            session.notices.post(f"Step {landed[-1].step:,}: {latest}", "note", "event")


def _latest_words(landed: tuple[Event, ...]) -> str:
    return " ".join(event.words for event in landed[-3:] if event.step == landed[-1].step)
