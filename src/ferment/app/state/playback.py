"""Moving through time: playing, stepping, undoing and rewinding, and stopping at an outcome."""

from ferment.app.history.checkpoints import MIN_INTERVAL, Moment
from ferment.app.history.timeline import BUDGET, Timeline
from ferment.app.state.notices import Notices
from ferment.app.state.pacer import Pacer
from ferment.geometry.size_limits import LAST_GENERATION
from ferment.gl.meter import Budget
from ferment.util.errors import BadInput
from ferment.util.memory import amount

TOO_LARGE = f"This grid is too large for undo and rewind, which need it to fit in {amount(BUDGET // 4)}."


class Playback:
    def __init__(self, timeline: Timeline, pacer: Pacer, notices: Notices) -> None:
        self._timeline = timeline
        self._pacer = pacer
        self._notices = notices
        self.accept_outcome()

    @property
    def at_outcome(self) -> bool:
        """Whether the statistics tell of an outcome that the user has yet to answer."""
        step = self._timeline.chapter.trace.latest.get("outcome_step")
        if (
            self._outcome_known
            or self._timeline.goal
            or step is None
            or not self._timeline.simulation.model.outcomes.names
        ):
            return False
        return step <= self._timeline.simulation.generation  # or they are from before a rewind

    def accept_outcome(self) -> None:
        """If the world has one now, it is no news. This waits for the GPU."""
        self._outcome_known = self._timeline.simulation.counts.outcome is not None

    def stop_at_outcome(self) -> None:
        if self._pacer.playing and not self._pacer.trip and self.at_outcome:
            self._pacer.play(False)
            self._timeline.simulation.drop_step()
            self._timeline.take_back(self._timeline.chapter.trace.latest["outcome_step"])  # the news may be late

    def before_pass(self) -> bool:
        """Returns whether the world may go on. With no history, steps past an outcome could not be taken back."""
        timeline = self._timeline
        simulation = timeline.simulation
        if simulation.mid_step or not simulation.model.outcomes.names:
            return True
        timeline.chapter.trace.note(simulation, timeline.place)
        if timeline.too_large and self._pacer.playing and not (self._pacer.trip or self._outcome_known):
            return not simulation.counts.quick().get()["outcome"]
        return True

    # Forward

    def toggle_play(self) -> None:
        self._interrupt()
        self.accept_outcome()  # playing on is an answer to the banner
        self._pacer.play(not self._pacer.playing)

    def pause(self) -> None:
        if self._pacer.playing:
            self.toggle_play()

    def step(self) -> None:
        self._interrupt()
        pacer = self._pacer
        if pacer.stride == 1:
            pacer.step_once()
        else:  # quick presses add up
            start = pacer.trip.goal if pacer.trip else self._timeline.simulation.generation
            self.go_to_generation(start + pacer.stride, at_once=True)

    def go_to_generation(self, goal: int, *, at_once: bool = False) -> None:
        """Forward as Play would go, or back through history."""
        self._interrupt()
        timeline = self._timeline
        now = timeline.simulation.generation
        if goal > LAST_GENERATION:
            raise BadInput(f"The last generation that a world can have is {LAST_GENERATION:,}.")
        if goal > now:
            self.accept_outcome()
            self._pacer.run_to(now, goal, at_once=at_once)
        elif goal == now:
            self._pacer.play(False)
        elif moment := timeline.at(goal):
            self.go_to(moment)
        else:
            start = timeline.chapter.spec.setup.generation
            if goal < start:
                raise BadInput(f"This world begins at generation {start:,}.")
            cause = TOO_LARGE if timeline.too_large else f"History goes back only to generation {timeline.span[0]:,}."
            raise BadInput(f"{cause} Reset, and go forward from there.")

    def step_phase(self) -> None:
        self.pause()
        self.travel()
        with self._notices.catching():
            self._advance_phase()

    def settle(self) -> None:
        """Finish a rewind, or a step that is being shown by phases: edits land between generations."""
        self.travel()
        while self._timeline.simulation.phase:
            self._advance_phase()

    # Back

    def go_to(self, moment: Moment | None) -> None:
        if moment is not None:
            self._pacer.play(False)
            self._timeline.go_to(moment)
        elif self._timeline.too_large:
            self._notices.post(TOO_LARGE, "warning")

    def undo(self) -> None:
        if moment := self._timeline.before_last_edit():
            self._timeline.mark_undone(moment)
        self.go_to(moment)

    def redo(self) -> None:
        self.go_to(self._timeline.after_next_edit())

    def step_back(self) -> None:
        timeline = self._timeline
        if timeline.simulation.phase:
            timeline.simulation.drop_step()
        else:
            now = (timeline.goal or timeline.now).generation
            self.go_to(timeline.at(min(now - 1, max(now - self._pacer.stride, timeline.span[0]))))

    def travel(self, budget: Budget | None = None) -> None:
        if self._timeline.goal:
            with self._notices.catching():
                self._timeline.travel(budget)
            if not self._timeline.goal:
                self.accept_outcome()

    def _interrupt(self) -> None:
        self.travel()
        if self._pacer.playing:
            self._timeline.simulation.drop_step()  # it may be one of several generations

    def _advance_phase(self) -> None:
        simulation = self._timeline.simulation
        self.before_pass()
        simulation.advance_phase()
        if not simulation.mid_step:
            self._timeline.stepped(MIN_INTERVAL / 10)
