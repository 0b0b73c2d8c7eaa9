"""What the window tells of a run: its events' notes, how it ended, and how earlier runs differed."""

from array import array
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ferment.app.history.ghosts import MAX_GHOSTS, SettingsLog, settings_of
from ferment.app.history.trace import Trace
from ferment.core.model.fields import Stats
from ferment.core.model.outcomes import RunSummary
from ferment.core.simulation.events import Event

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
        self._account: tuple[object, RunSummary | None] = None, None
        self._earlier: tuple[object, list[EarlierRun]] = None, []

    @property
    def account(self) -> RunSummary | None:
        """Made from every generation, so that it is the same at any speed."""
        session = self._session
        latest = session.trace.latest
        if not latest or session.timeline.goal or not session.simulation.model.outcomes.has_summary(latest):
            return None
        is_past_outcome = latest["outcome"] and latest["outcome_step"] < latest["generation"]
        key = session.timeline.stretch.number, latest["outcome_step"] if is_past_outcome else latest
        if key != self._account[0]:
            self._account = key, None
            with session.notices.catching("account"):
                self._account = key, self._work_out_account(latest)
        return self._account[1]

    def _work_out_account(self, latest: Stats) -> RunSummary | None:
        session = self._session
        model = session.simulation.model
        end = latest["outcome_step"] or latest["generation"]
        lines = {name: array("d") for name in ("generation", *model.outcomes.summary_lines)}
        stats = latest
        for row in session.trace.course.rows(session.timeline.place):
            if row["generation"] < end:
                for name, line in lines.items():
                    line.append(row[name])
            elif row["generation"] == end < latest["generation"]:  # the run has gone on past its outcome
                stats = row
        return model.outcomes.summary(stats, lambda name: np.append(lines[name], stats[name]))

    @property
    def is_all_but_over(self) -> bool:
        """Whether there is an account to offer, though no outcome has stopped the run."""
        session = self._session
        latest = session.trace.latest
        if self._put_away is session.timeline.chapter or not latest or latest.get("outcome") or session.timeline.goal:
            return False
        return session.simulation.model.outcomes.has_summary(latest)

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
            self._earlier = key, [run for run in runs if run.differences][:MAX_GHOSTS]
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
