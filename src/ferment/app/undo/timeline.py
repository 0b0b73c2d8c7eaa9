"""The line of history, and moving along it. The package's docstring has a drawing, and defines the terms."""

import math
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext

from ferment.app.undo import drawings
from ferment.app.undo.checkpoints import CheckpointStore, HistoryPosition
from ferment.app.undo.drawings import UnsavedDrawing
from ferment.app.undo.previous_runs import PreviousRun, settings_of, with_previous_run
from ferment.app.undo.row_log import RowKey
from ferment.app.undo.segments import PLOT_BYTES, Drawing, Segment, WorldRun
from ferment.app.undo.trace import Trace
from ferment.core.simulation.edits import Configure, MovePointer, Resize
from ferment.core.simulation.remodel import Remodel
from ferment.core.simulation.simulation import Edit, Simulation
from ferment.core.world_spec import WorldSpec
from ferment.gl.commands.meter import Budget, Meter
from ferment.gl.shaders import Shaders

BUDGET = 256 << 20  # bytes; one world may take a quarter, and what cannot be thinned out half
CHECKPOINT_LEAD = 12  # a long replay leaves a checkpoint this far before its goal, as more steps back often follow

# It is given each unsaved drawing that history is about to drop, and the means to make that world again.
DropHandler = Callable[[UnsavedDrawing, AbstractContextManager[Simulation]], None]


class Timeline:
    """Owns the running world. Whoever steps it calls `stepped` before anything else is done to it."""

    def __init__(self, spec: WorldSpec, simulation: Simulation, budget: int = BUDGET) -> None:
        self.budget = budget
        self.goal: HistoryPosition | None = None  # of the seek that is under way
        self.too_large = False
        self.on_drop: DropHandler = lambda unsaved, world: None
        self._segments = [Segment(WorldRun(spec, simulation), None, simulation.generation, simulation.generation)]
        self._index = 0
        self._segment_bytes = 0
        self._checkpoints = CheckpointStore()
        self._seek_work: Iterator[None] = iter(())
        self._meter = Meter()
        self.forget()

    @property
    def run(self) -> WorldRun:
        return self._segments[self._index].run

    @property
    def simulation(self) -> Simulation:
        return self.run.simulation

    @property
    def spec(self) -> WorldSpec:
        return self.run.spec

    @property
    def trace(self) -> Trace:
        return self.run.trace

    @property
    def now(self) -> HistoryPosition:
        return HistoryPosition(self._index, self.simulation.generation)

    @property
    def row_key(self) -> RowKey:
        return RowKey(self.segment.number, self.simulation.generation)

    @property
    def rewound(self) -> bool:
        """Whether this world has been run further than it now stands."""
        later = self._index + 1 < len(self._segments) or self.now.generation < self.segment.last
        return later and self.now.generation < self.span[1]

    @property
    def opening_edits(self) -> list[Edit]:
        return self.run.opening[: self.segment.opening]

    @property
    def bytes(self) -> int:
        return self._fixed_bytes + self._checkpoints.optional_bytes

    @property
    def span(self) -> tuple[int, int]:
        """The first and last generation of this run that can be reached."""
        own = self._own_segments()
        return own[0][1].first, own[-1][1].last

    @property
    def rule_changes(self) -> list[int]:
        """The generations at which this world's rule, parameters or text were changed."""
        segments = [segment for _, segment in self._own_segments()]
        return sorted({segment.first for segment in segments if isinstance(segment.edit, Configure | Remodel)})

    @property
    def resized_at(self) -> int | None:
        """The generation at which this world last got another grid."""
        past = [segment for index, segment in self._own_segments() if index <= self._index]
        return max((segment.first for segment in past if isinstance(segment.edit, Resize)), default=None)

    @property
    def segment(self) -> Segment:
        """The segment that the world is in. The world has not been edited since it began."""
        return self._segments[self._index]

    # Recording

    def apply(self, edit: Edit, *, joined: bool = False, again: bool = False) -> None:
        """Apply and log an edit. If `joined`, it is undone with the last. One made `again` is no new drawing."""
        began = time.perf_counter()
        segment = self.segment.followed_by(edit, self.simulation.generation, joined=joined)
        self.simulation.apply(edit)
        if drawings.draws(edit) and not again:
            segment.drawing = Drawing()
        if segment.first == self.spec.setup.generation and not isinstance(edit, Configure | MovePointer):
            self.run.opening[segment.opening :] = [edit]
            segment.opening += 1
            segment.opening_drawing = segment.drawing
        self._append(segment)
        self._count_work(time.perf_counter() - began)
        self._enforce_budget()

    def begin(
        self, spec: WorldSpec, simulation: Simulation, *, restart: bool = False, drawing: Drawing | None = None
    ) -> None:
        """Replace the world. A `restart` keeps the old run on the plots. `drawing` is about to be made again."""
        old = self.run
        previous_runs = with_previous_run(old.previous_runs, PreviousRun(old.trace, old.log)) if restart else []
        first = simulation.generation
        run = WorldRun(spec, simulation, previous_runs=previous_runs)
        self._append(Segment(run, None, first, first, drawing=drawing, opening_drawing=drawing))
        old.close()
        if self.too_large or not self._fits():
            self.forget()
        else:
            self._checkpoints.keep(self.now, simulation, pinned=True)
            self._enforce_budget()

    def stepped(self, seconds: float) -> None:
        segment = self.segment
        generation = self.simulation.generation
        if generation > segment.last:
            if segment.last == segment.first:
                self.run.log.note(segment.first, settings_of(self.simulation))
            self._drop_future()  # it has run past an edit that was undone or rewound, so that future is gone
            segment.last = generation
        self._count_work(seconds)

    def forget(self, shaders: Shaders | None = None) -> None:
        """Drop all history but the present. `shaders` are those that made it, if they have just been replaced."""
        self._announce_drop(self.now, self._index + 1, shaders)
        self.trace.drop_after(self.row_key)
        self._segments = [self.segment.followed_by(None, self.simulation.generation)]
        self._index = 0
        self._checkpoints = CheckpointStore()
        self.goal = None
        self.too_large = not self._fits()
        self._segment_bytes = 0 if self.too_large else PLOT_BYTES
        if not self.too_large:
            self._checkpoints.keep(self.now, self.simulation, pinned=True)

    # Drawings

    def unsaved(self) -> list[UnsavedDrawing]:
        found = drawings.find_unsaved(self._segments, self.run)
        return [each._replace(position=self.now) for each in found] if self.too_large else found

    def world_at(self, position: HistoryPosition) -> AbstractContextManager[Simulation]:
        if position == self.now:
            return nullcontext(self.simulation)
        return drawings.replayed(self._segments, self._checkpoints, position, self.simulation.shaders)

    def mark_saved(self, position: HistoryPosition) -> None:
        """Note that the world at a position has been saved to a file."""
        drawings.mark_last_saved(self._segments[: position.segment + 1])

    def mark_undone(self, goal: HistoryPosition) -> None:
        drawings.set_undone(self._segments[goal.segment + 1 : (self.goal or self.now).segment + 1], True)

    # Finding positions. Each starts from the goal, if there is one, so that quick presses add up.

    def before_last_edit(self) -> HistoryPosition | None:
        index = (self.goal or self.now).segment
        while index and self._segments[index].joined:
            index -= 1
        return self._end_of(index - 1) if index and not self.too_large else None

    def after_next_edit(self) -> HistoryPosition | None:
        index = (self.goal or self.now).segment + 1
        while index + 1 < len(self._segments) and self._segments[index + 1].joined:
            index += 1
        return self._end_of(index) if index < len(self._segments) else None

    def at(self, generation: int) -> HistoryPosition | None:
        """Return this run's position at a generation, after any edits made then, or None if it is out of reach."""
        found = [index for index, segment in self._own_segments() if segment.first <= generation <= segment.last]
        return HistoryPosition(found[-1], generation) if found and not self.too_large else None

    # Seeking

    def go_to(self, goal: HistoryPosition) -> None:
        """Begin a seek. `travel` does the work, and a new goal may be set at any time."""
        self.goal = goal
        drawings.set_undone(self._segments[: goal.segment + 1], False)
        self._seek_work = self._replay(goal)

    def continue_seek(self, budget: Budget | None = None) -> None:
        """Continue the seek for as long as the budget allows, or with no budget to its end."""
        if self.goal is None:
            return
        unfinished = False  # a failure ends the seek too
        try:
            unfinished = not self._meter.work_on(self._seek_work, budget or Budget(math.inf, math.inf))
        finally:
            if not unfinished:
                self.goal = None

    def take_back(self, generation: int) -> None:
        """Undo the latest steps for good, if history allows and no edit has come since."""
        segment = self.segment
        if self.too_large or not segment.first <= generation < self.simulation.generation:
            return
        had_future = self.rewound
        self.go_to(HistoryPosition(self._index, generation))
        self.continue_seek()
        if not had_future:
            self._drop_future()
            segment.last = generation

    def first_when(self, holds: Callable[[Simulation], bool], since: int) -> int:
        """Return the first generation of this segment, from `since` on, since which a condition has been true."""
        now = self.simulation.generation

        def visit(generation: int) -> bool:
            self.go_to(HistoryPosition(self._index, generation))
            self.continue_seek()
            return holds(self.simulation)

        found = since + bisect_left(range(since, now), True, key=visit)
        visit(now)
        return found

    def _replay(self, goal: HistoryPosition) -> Iterator[None]:
        self.simulation.drop_step()  # it may be heading past the goal
        nearest, saved = self._checkpoints.last_before(goal)
        if not nearest <= self.now <= goal:
            left = self.run
            reached = self._segments[nearest.segment].run
            saved.restore(reached.simulation)
            if left is not reached:
                left.close()
            self._index = nearest.segment
        while self.now < goal:
            if self._index == goal.segment:
                self._approach(goal.generation)
            elif left_to_run := self.segment.last - self.simulation.generation:
                self.simulation.advance(left_to_run)
            else:
                edit = self._segments[self._index + 1].edit
                assert edit  # a new world has a checkpoint, and that would have been nearer
                self.simulation.apply(edit)
                self._index += 1
            yield

    def _approach(self, generation: int) -> None:
        """Run one pass toward a generation, and leave a checkpoint shortly before it."""
        simulation = self.simulation
        checkpoint_at = generation - CHECKPOINT_LEAD
        stop = checkpoint_at if simulation.generation < checkpoint_at else generation
        simulation.advance(stop - simulation.generation)
        if simulation.generation == checkpoint_at and not simulation.mid_step and self._fits():
            self._checkpoints.keep(self.now, simulation)
            self._enforce_budget()

    # Keeping within the budget

    @property
    def _fixed_bytes(self) -> int:
        """The memory that thinning out checkpoints cannot free."""
        return self._segment_bytes + self._checkpoints.pinned_bytes

    def _fits(self) -> bool:
        return self.simulation.reader.state_bytes <= self.budget // 4

    def _append(self, segment: Segment) -> None:
        self._drop_future()
        self.segment.last = self.simulation.generation
        self._segments.append(segment)
        self._segment_bytes += segment.bytes
        self._index += 1
        self.goal = None

    def _drop_future(self) -> None:
        if self._index + 1 < len(self._segments):
            self._announce_drop(HistoryPosition(0, 0), self._index + 1)
        self._segment_bytes -= sum(segment.bytes for segment in self._segments[self._index + 1 :])
        del self._segments[self._index + 1 :]
        self._checkpoints.drop_after(self.now)
        self.trace.drop_after(self.row_key)

    def _count_work(self, seconds: float) -> None:
        if self.too_large or not self._fits():
            self.forget()
        elif self._checkpoints.is_due_after(seconds) or self._fixed_bytes > self.budget // 2:
            self._checkpoints.keep(self.now, self.simulation)
            self._enforce_budget()

    def _enforce_budget(self) -> None:
        while self._fixed_bytes > self.budget // 2 and self.goal is None:
            later = [position for position in self._checkpoints.positions[1:] if position <= self.now]
            if not later:
                self.forget()
                return
            self._drop_past(later[0])
        self._checkpoints.thin_out(self.budget - self._fixed_bytes)

    def _drop_past(self, start: HistoryPosition) -> None:
        self._announce_drop(start, len(self._segments))
        self._segments = self._segments[start.segment :]
        self._segments[0].edit = None
        self._segments[0].first = start.generation
        self._segment_bytes = sum(segment.bytes for segment in self._segments)
        self._index -= start.segment
        self._checkpoints.start_at(start)

    def _announce_drop(self, start: HistoryPosition, end: int, shaders: Shaders | None = None) -> None:
        """Call `on_drop` for each drawing that is lost if only the part from `start` up to segment `end` stays."""
        if not self.too_large:
            for unsaved in drawings.find_dropped(self._segments, self.run, start, end):
                made_with = shaders or self.simulation.shaders
                self.on_drop(unsaved, drawings.replayed(self._segments, self._checkpoints, unsaved.position, made_with))

    def _end_of(self, index: int) -> HistoryPosition:
        return HistoryPosition(index, self._segments[index].last)

    def _own_segments(self) -> list[tuple[int, Segment]]:
        run = self.run
        return [(index, segment) for index, segment in enumerate(self._segments) if segment.run is run]
