"""A frame's share of a session's work: queued first, and collected after the frame's one wait."""

from collections.abc import Iterator
from contextlib import contextmanager

from ferment.app.state.jobs import run_jobs
from ferment.app.state.session import Session
from ferment.gl.commands.meter import Budget
from ferment.gl.commands.queue import QUEUE
from ferment.util.errors import FermentError


class FrameWork:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._step_seconds = 0.0  # that the timeline has not been told of

    def run(self, budget: Budget, now: float, *, dragging: bool, hold: bool) -> None:
        """Do a frame's jobs, steps and counts. `hold` keeps the world still while its picture is being made."""
        session = self._session
        half = budget.gpu / 2
        session.shaders.may_compile = not dragging
        run_jobs(session.jobs, session.notices, budget.cpu)
        session.playback.continue_seek(budget)
        with session.notices.catching():
            # At full speed, an open world is counted from the report that its next round has to wait for anyway.
            counts_first = session.pacer.behind and session.simulation.is_open
            if session.trace.counting or counts_first:
                self._count(budget, dragging)
            if not session.trace.counting:
                if session.pacer.behind:
                    session.viewpoint.watch(throttled=True, at_full_speed=True)
                if not hold:
                    self._step(budget, now)
                if not (session.pacer.behind and session.simulation.extents.is_pending):
                    self._count(budget, dragging)
        with session.notices.catching():
            session.inspector.ask(session.simulation)
        with session.notices.catching(), self._pausing_on_error():
            # With time to spare, wait for this frame's own work, so that the statistics are those of the picture.
            if budget.gpu > half and not session.busy:
                QUEUE.finish()
            else:
                QUEUE.keep_up()
            self._collect()
            if not session.pacer.behind:
                session.viewpoint.watch(throttled=session.pacer.playing)

    def _step(self, budget: Budget, now: float) -> None:
        session = self._session
        before = session.simulation.generation
        try:
            with self._pausing_on_error():
                self._step_seconds += session.pacer.run(session.simulation, budget, now, session.playback.before_pass)
        finally:
            if session.simulation.generation > before:
                session.timeline.stepped(self._step_seconds)
                self._step_seconds = 0.0

    def _count(self, budget: Budget, dragging: bool) -> None:
        session = self._session
        if session.timeline.goal:
            session.trace.interrupt()
        else:
            throttled = session.pacer.behind or dragging
            timeline = session.timeline
            session.trace.observe(
                session.simulation, timeline.row_key, budget, throttled=throttled, rewound=timeline.rewound
            )

    def _collect(self) -> None:
        session = self._session
        session.trace.collect()
        session.inspector.collect()
        session.playback.stop_at_outcome()
        session.extinction_detector.poll()
        session.story.narrate()
        with session.notices.showing_warnings("invalid"):
            faults = session.simulation.faults
            if faults.report(session.trace.latest) or (faults.poll() and faults.report_earlier()):
                session.pacer.play(False)  # before it spreads. Rewind goes back to where it began.

    @contextmanager
    def _pausing_on_error(self) -> Iterator[None]:
        try:
            yield
        except FermentError:
            self._session.pacer.play(False)
            raise
