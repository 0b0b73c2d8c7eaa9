"""What the window tells of a run: its events' notes, how it ended, and how previous runs differed."""

from array import array
from typing import NamedTuple

import numpy as np

from ferment.app.state.notices import Notices
from ferment.app.undo.previous_runs import MAX_PREVIOUS_RUNS, SettingsLog, settings_of
from ferment.app.undo.timeline import Timeline
from ferment.app.undo.trace import Trace
from ferment.core.model.fields import Stats
from ferment.core.model.outcomes import RunSummary
from ferment.core.simulation.events import Event


class DifferingRun(NamedTuple):
    trace: Trace
    differences: list[str]


class Story:
    def __init__(self, timeline: Timeline, notices: Notices) -> None:
        self._timeline = timeline
        self._notices = notices
        self._noted: object = None  # the world and the event whose note was last shown
        self._dismissed: object = None  # the run whose summary the user has closed
        self._summary: tuple[object, RunSummary | None] = None, None
        self._differing: tuple[object, list[DifferingRun]] = None, []

    @property
    def summary(self) -> RunSummary | None:
        """How the run went, if the model can say yet. It uses every generation, so it is the same at any speed."""
        latest = self._timeline.trace.latest
        if not latest or self._timeline.goal or not self._timeline.simulation.model.outcomes.has_summary(latest):
            return None
        is_past_outcome = latest["outcome"] and latest["outcome_step"] < latest["generation"]
        key = self._timeline.segment.number, latest["outcome_step"] if is_past_outcome else latest
        if key != self._summary[0]:
            self._summary = key, None
            with self._notices.catching("summary"):
                self._summary = key, self._make_summary(latest)
        return self._summary[1]

    def _make_summary(self, latest: Stats) -> RunSummary | None:
        model = self._timeline.simulation.model
        end = latest["outcome_step"] or latest["generation"]
        lines = {name: array("d") for name in ("generation", *model.outcomes.summary_lines)}
        stats = latest
        for row in self._timeline.trace.every_generation.rows(self._timeline.row_key):
            if row["generation"] < end:
                for name, line in lines.items():
                    line.append(row[name])
            elif row["generation"] == end < latest["generation"]:  # the run has gone on past its outcome
                stats = row
        return model.outcomes.summary(stats, lambda name: np.append(lines[name], stats[name]))

    @property
    def is_nearly_over(self) -> bool:
        """Whether there is a summary to offer, though no outcome has stopped the run."""
        latest = self._timeline.trace.latest
        if self._dismissed is self._timeline.run or not latest or latest.get("outcome") or self._timeline.goal:
            return False
        return self._timeline.simulation.model.outcomes.has_summary(latest)

    def dismiss(self) -> None:
        self._dismissed = self._timeline.run

    @property
    def differing_runs(self) -> list[DifferingRun]:
        """The previous runs that had other settings than this one, the latest first."""
        simulation = self._timeline.simulation
        current = self._timeline.run
        key = (
            current,
            simulation.parameters,
            simulation.setup.size,
            len(current.previous_runs),
            current.log.changes[-1:],
        )
        if key != self._differing[0]:
            log = SettingsLog(list(current.log.changes))
            log.note(simulation.generation, settings_of(simulation))
            runs = [DifferingRun(run.trace, run.differences(log)) for run in current.previous_runs]
            self._differing = key, [run for run in runs if run.differences][:MAX_PREVIOUS_RUNS]
        return self._differing[1]

    def show_notes(self) -> None:
        """Post the note of an event that has just been applied, and take it down after a rewind."""
        if self._timeline.goal:
            return
        simulation = self._timeline.simulation
        applied = simulation.script.applied(simulation.generation)
        noted = self._timeline.run, len(applied)
        if noted == self._noted:
            return
        self._noted = noted
        self._notices.dismiss("event")
        if latest := _latest_notes(applied):
            self._notices.post(f"Step {applied[-1].step:,}: {latest}", "note", "event")


def _latest_notes(applied: tuple[Event, ...]) -> str:
    return " ".join(event.words for event in applied[-3:] if event.step == applied[-1].step)
