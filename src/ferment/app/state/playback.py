"""Moving through time: playing, stepping, undoing and rewinding, and stopping at an outcome."""

from ferment.app.state.notices import Notices
from ferment.app.state.pacer import Pacer
from ferment.app.undo.checkpoints import MIN_INTERVAL, HistoryPosition
from ferment.app.undo.timeline import BUDGET, Timeline
from ferment.geometry.size_limits import LAST_GENERATION
from ferment.gl.commands.meter import Budget
from ferment.util.errors import BadInput
from ferment.util.memory import amount

TOO_LARGE = f"This grid is too large for undo and rewind, which need it to fit in {amount(BUDGET // 4)}."


class Playback:
    def __init__(self, timeline: Timeline, pacer: Pacer, notices: Notices) -> None:
        self._timeline = timeline
        self.pacer = pacer
        self._notices = notices
        self.accept_outcome()

    @property
    def at_outcome(self) -> bool:
        """Whether the statistics tell of an outcome that the user has yet to answer."""
        step = self._timeline.trace.latest.get("outcome_step")
        if (
            self._outcome_known
            or self._timeline.goal
            or step is None
            or not self._timeline.simulation.model.outcomes.names
        ):
            return False
        return step <= self._timeline.simulation.generation  # or they are from before a rewind

    def accept_outcome(self) -> None:
        """Take any outcome that the world has now as known, so that it stops no run. This waits for the GPU."""
        self._outcome_known = self._timeline.simulation.counts.outcome is not None

    def stop_at_outcome(self) -> None:
        if self.pacer.playing and not self.pacer.fast_forward and self.at_outcome:
            self.pacer.play(False)
            self._timeline.simulation.drop_step()
            self._timeline.take_back(self._timeline.trace.latest["outcome_step"])  # the statistics may be late

    def before_pass(self) -> bool:
        """Log the generation, and return whether the world may step on.

        With no history, steps past an outcome could not be taken back, so each step first waits for the last one's
        count.
        """
        timeline = self._timeline
        simulation = timeline.simulation
        if simulation.mid_step or not simulation.model.outcomes.names:
            return True
        timeline.trace.log_generation(simulation, timeline.row_key)
        if timeline.too_large and self.pacer.playing and not (self.pacer.fast_forward or self._outcome_known):
            return not simulation.counts.quick().get()["outcome"]
        return True

    # Forward

    def toggle_play(self) -> None:
        self._interrupt()
        self.accept_outcome()  # playing on is an answer to the banner
        self.pacer.play(not self.pacer.playing)

    def pause(self) -> None:
        if self.pacer.playing:
            self.toggle_play()

    def step(self) -> None:
        self._interrupt()
        pacer = self.pacer
        if pacer.stride == 1:
            pacer.step_once()
        else:  # quick presses add up
            start = pacer.fast_forward.goal if pacer.fast_forward else self._timeline.simulation.generation
            self.go_to_generation(start + pacer.stride, at_once=True)

    def go_to_generation(self, goal: int, *, at_once: bool = False) -> None:
        """Fast-forward to a later generation, or seek an earlier one. Raises BadInput if it is out of reach."""
        self._interrupt()
        timeline = self._timeline
        now = timeline.simulation.generation
        if goal > LAST_GENERATION:
            raise BadInput(f"The last generation that a world can have is {LAST_GENERATION:,}.")
        if goal > now:
            self.accept_outcome()
            self.pacer.run_to(now, goal, at_once=at_once)
        elif goal == now:
            self.pacer.play(False)
        elif position := timeline.at(goal):
            self.go_to(position)
        else:
            start = timeline.spec.setup.generation
            if goal < start:
                raise BadInput(f"This world begins at generation {start:,}.")
            cause = TOO_LARGE if timeline.too_large else f"History goes back only to generation {timeline.span[0]:,}."
            raise BadInput(f"{cause} Reset, and go forward from there.")

    def step_phase(self) -> None:
        self.pause()
        self.continue_seek()
        with self._notices.catching():
            self._advance_phase()

    def finish_pending(self) -> None:
        """Finish a seek, or a step that is being shown by phases, since edits come between generations."""
        self.continue_seek()
        while self._timeline.simulation.phase:
            self._advance_phase()

    # Back

    def go_to(self, position: HistoryPosition | None) -> None:
        if position is not None:
            self.pacer.play(False)
            self._timeline.go_to(position)
        elif self._timeline.too_large:
            self._notices.post(TOO_LARGE, "warning")

    def undo(self) -> None:
        if position := self._timeline.before_last_edit():
            self._timeline.mark_undone(position)
        self.go_to(position)

    def redo(self) -> None:
        self.go_to(self._timeline.after_next_edit())

    def step_back(self) -> None:
        timeline = self._timeline
        if timeline.simulation.phase:
            timeline.simulation.drop_step()
        else:
            now = (timeline.goal or timeline.now).generation
            self.go_to(timeline.at(min(now - 1, max(now - self.pacer.stride, timeline.span[0]))))

    def continue_seek(self, budget: Budget | None = None) -> None:
        """Work on any seek for as long as the budget allows, or with no budget to its end."""
        if self._timeline.goal:
            with self._notices.catching():
                self._timeline.continue_seek(budget)
            if not self._timeline.goal:
                self.accept_outcome()

    def _interrupt(self) -> None:
        self.continue_seek()
        if self.pacer.playing:
            self._timeline.simulation.drop_step()  # it may be one of several generations

    def _advance_phase(self) -> None:
        simulation = self._timeline.simulation
        self.before_pass()
        simulation.advance_phase()
        if not simulation.mid_step:
            self._timeline.stepped(MIN_INTERVAL / 10)
