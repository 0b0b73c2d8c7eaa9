"""What the window tells of a run: its narration, its events' notes, how it ended, and how previous runs differed."""

import time
from array import array
from typing import NamedTuple

import numpy as np

from ferment.app.state.notices import Notices
from ferment.app.state.pacer import Pacer
from ferment.app.undo.previous_runs import MAX_PREVIOUS_RUNS, SettingsLog, settings_of
from ferment.app.undo.timeline import Timeline
from ferment.app.undo.trace import Trace
from ferment.core.model.fields import Stats
from ferment.core.model.outcomes import RunSummary
from ferment.util.errors import printable, shortened

# In a run, a line of narration stays for so many seconds, and the next must have been true for so many generations.
MIN_SECONDS_SHOWN = 1.0
MIN_GENERATIONS_TRUE = 3
MAX_NOTE = 500  # characters


class DifferingRun(NamedTuple):
    trace: Trace
    differences: list[str]


class Story:
    def __init__(self, timeline: Timeline, pacer: Pacer, notices: Notices) -> None:
        self._timeline = timeline
        self._pacer = pacer
        self._notices = notices
        self.line = ""  # of the narration
        self._line_since = 0.0
        self._next_line: tuple[str, int] = "", 0  # with the generation since which it has been true
        self._narrated: object = None  # the run
        self._summary: tuple[object, RunSummary | None] = None, None
        self._differing: tuple[object, list[DifferingRun]] = None, []

    @property
    def note(self) -> str:
        """The notes of the latest step that had events."""
        simulation = self._timeline.simulation
        applied = simulation.script.applied(simulation.generation)
        if not applied:
            return ""
        words = " ".join(event.words for event in applied[-3:] if event.step == applied[-1].step)
        return printable(f"Step {applied[-1].step:,}: {shortened(words, MAX_NOTE)}")

    @property
    def has_summary(self) -> bool:
        latest = self._timeline.trace.latest
        return bool(latest) and self._timeline.simulation.model.outcomes.has_summary(latest)

    @property
    def summary(self) -> RunSummary | None:
        """How the run went, if the model can say yet. It uses every generation, so it is the same at any speed."""
        latest = self._timeline.trace.latest
        if self._timeline.goal or not self.has_summary:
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

    def narrate(self) -> None:
        """Bring `line` up to date with the statistics. A paused world always has its own line."""
        timeline = self._timeline
        stats, outcomes = timeline.trace.latest, timeline.simulation.model.outcomes
        if not stats or not outcomes.names:
            self.line = ""
            return
        line = outcomes.verdict(stats) if stats["outcome"] else outcomes.narration(stats, timeline.trace.rows[0])
        if line != self._next_line[0]:
            self._next_line = line, stats["generation"]
        now = time.perf_counter()
        is_due = now - self._line_since >= MIN_SECONDS_SHOWN
        is_steady = stats["generation"] - self._next_line[1] >= MIN_GENERATIONS_TRUE
        is_new_run = self._narrated is not timeline.run or not self.line
        if line != self.line and (is_new_run or not self._pacer.playing or (is_due and is_steady)):
            self.line, self._line_since = line, now
        self._narrated = timeline.run
