"""Undo, redo and rewind: a log of edits, some checkpoints, and exact replay between them.

History is one line of *segments*. Each begins with an edit or a new world, and runs for some generations:

    segment      0 (new world)    1 (paint)   2 (rule)      3 (new world)
    generation   0 ........ 40    40 ... 90   90 .... 120   0 ...... 15
    checkpoints  x      x             x           x         x

A Moment names a place on that line. To reach one, restore the last checkpoint before it and replay.
Whenever a part of the line is dropped, `on_drop` is first given each unsaved drawing that only that part holds.
"""

import math
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext

from ferment.app.history.checkpoints import CheckpointStore, Moment
from ferment.app.history.drawings import Unsaved, draws, find_dropped, find_unsaved, replayed
from ferment.app.history.ghosts import Ghost, settings_of, with_ghost
from ferment.app.history.row_log import Place
from ferment.app.history.segments import PLOT_BYTES, Chapter, Drawing, Segment
from ferment.core.simulation.edits import Configure, Resize
from ferment.core.simulation.remodel import Remodel
from ferment.core.simulation.simulation import Edit, Simulation
from ferment.core.world_spec import WorldSpec
from ferment.gl.meter import Budget, Meter
from ferment.gl.shaders import Shaders

BUDGET = 256 << 20  # bytes; one world may take a quarter, and what cannot be thinned out half
FOOTHOLD = 12  # a long replay leaves a checkpoint this far before its goal, as more steps back often follow


class Timeline:
    """Owns the running world. Whoever steps it calls `stepped` before anything else is done to it."""

    def __init__(self, spec: WorldSpec, simulation: Simulation, budget: int = BUDGET) -> None:
        self.budget = budget
        self.goal: Moment | None = None  # where it is travelling to
        self.too_large = False
        self.on_drop: Callable[[Unsaved, AbstractContextManager[Simulation]], None] = lambda unsaved, world: None
        self._segments = [Segment(Chapter(spec, simulation), None, simulation.generation, simulation.generation)]
        self._index = 0
        self._segment_bytes = 0
        self._checkpoints = CheckpointStore()
        self._journey: Iterator[None] = iter(())
        self._meter = Meter()
        self.forget()

    @property
    def chapter(self) -> Chapter:
        return self._segments[self._index].chapter

    @property
    def simulation(self) -> Simulation:
        return self.chapter.simulation

    @property
    def now(self) -> Moment:
        return Moment(self._index, self.simulation.generation)

    @property
    def place(self) -> Place:
        return Place(self.stretch.number, self.simulation.generation)

    @property
    def rewound(self) -> bool:
        """Whether this world has been run further than it now stands."""
        later = self._index + 1 < len(self._segments) or self.now.generation < self._segments[self._index].last
        return later and self.now.generation < self.span[1]

    @property
    def opening_edits(self) -> list[Edit]:
        return self.chapter.opening[: self._segments[self._index].opening]

    @property
    def bytes(self) -> int:
        return self._fixed_bytes + self._checkpoints.spare_bytes

    @property
    def span(self) -> tuple[int, int]:
        """The first and last generation of this world that can be reached."""
        own = self._own_segments()
        return own[0][1].first, own[-1][1].last

    @property
    def marks(self) -> list[int]:
        """The generations at which this world's rule, parameters or text were changed."""
        segments = [segment for _, segment in self._own_segments()]
        return sorted({segment.first for segment in segments if isinstance(segment.edit, Configure | Remodel)})

    @property
    def resized_at(self) -> int | None:
        """The generation at which this world last got another grid."""
        past = [segment for index, segment in self._own_segments() if index <= self._index]
        return max((segment.first for segment in past if isinstance(segment.edit, Resize)), default=None)

    @property
    def stretch(self) -> Segment:
        """The one that the world is in. It has not been edited since this began."""
        return self._segments[self._index]

    # Recording

    def apply(self, edit: Edit, *, joined: bool = False, again: bool = False) -> None:
        """An edit that is made `again`, as by Reset, is no new drawing."""
        began = time.perf_counter()
        segment = self.stretch.followed_by(edit, self.simulation.generation, joined=joined)
        self.simulation.apply(edit)
        if draws(edit) and not again:
            segment.drawing = Drawing()
        if segment.first == self.chapter.spec.setup.generation and not isinstance(edit, Configure):
            self.chapter.opening[segment.opening :] = [edit]
            segment.opening += 1
            segment.opening_drawing = segment.drawing
        self._append(segment)
        self._worked(time.perf_counter() - began)
        self._economise()

    def begin(
        self, spec: WorldSpec, simulation: Simulation, *, restart: bool = False, drawing: Drawing | None = None
    ) -> None:
        """After a `restart` of the same world, the run so far stays on the plots. `drawing` will be made again."""
        old = self.chapter
        ghosts = with_ghost(old.ghosts, Ghost(old.trace, old.log)) if restart else []
        first = simulation.generation
        chapter = Chapter(spec, simulation, ghosts=ghosts)
        self._append(Segment(chapter, None, first, first, drawing=drawing, opening_drawing=drawing))
        old.close()
        if self.too_large or not self._fits():
            self.forget()
        else:
            self._checkpoints.keep(self.now, simulation, pinned=True)
            self._economise()

    def stepped(self, seconds: float) -> None:
        segment = self._segments[self._index]
        generation = self.simulation.generation
        if generation > segment.last:
            if segment.last == segment.first:
                self.chapter.log.note(segment.first, settings_of(self.simulation))
            self._cut()  # it has run past an edit that was undone or rewound, so that future is gone
            segment.last = generation
        self._worked(seconds)

    def forget(self, shaders: Shaders | None = None) -> None:
        """Let history begin here. `shaders` are those that made it, if they have just been replaced."""
        self._announce_drop(self.now, self._index + 1, shaders)
        self.chapter.trace.drop_after(self.place)
        self._segments = [self.stretch.followed_by(None, self.simulation.generation)]
        self._index = 0
        self._checkpoints = CheckpointStore()
        self.goal = None
        self.too_large = not self._fits()
        self._segment_bytes = 0 if self.too_large else PLOT_BYTES
        if not self.too_large:
            self._checkpoints.keep(self.now, self.simulation, pinned=True)

    # Drawings

    def unsaved(self) -> list[Unsaved]:
        found = find_unsaved(self._segments, self.chapter)
        return [each._replace(moment=self.now) for each in found] if self.too_large else found

    def world_at(self, moment: Moment) -> AbstractContextManager[Simulation]:
        if moment == self.now:
            return nullcontext(self.simulation)
        return replayed(self._segments, self._checkpoints, moment, self.simulation.shaders)

    def mark_saved(self, moment: Moment) -> None:
        """The world's earlier drawings are not in that file, which matters once Undo or Reset brings one back."""
        saved = self._segments[moment.segment]
        for segment in self._segments[: moment.segment + 1]:
            if segment.drawing and segment.chapter is saved.chapter:
                segment.drawing.saved = segment.drawing is saved.drawing

    def mark_undone(self, goal: Moment) -> None:
        for segment in self._segments[goal.segment + 1 : (self.goal or self.now).segment + 1]:
            if segment.drawing:
                segment.drawing.undone = True

    # Finding moments. Each starts from the goal, if there is one, so that quick presses add up.

    def before_last_edit(self) -> Moment | None:
        index = (self.goal or self.now).segment
        while index and self._segments[index].joined:
            index -= 1
        return self._end_of(index - 1) if index and not self.too_large else None

    def after_next_edit(self) -> Moment | None:
        index = (self.goal or self.now).segment + 1
        while index + 1 < len(self._segments) and self._segments[index + 1].joined:
            index += 1
        return self._end_of(index) if index < len(self._segments) else None

    def at(self, generation: int) -> Moment | None:
        """This world at a generation, with all that was done to it then."""
        found = [index for index, segment in self._own_segments() if segment.first <= generation <= segment.last]
        return Moment(found[-1], generation) if found and not self.too_large else None

    # Travelling

    def go_to(self, goal: Moment) -> None:
        """Set out. `travel` does the work, and a new goal may be set at any time."""
        self.goal = goal
        for segment in self._segments[: goal.segment + 1]:
            if segment.drawing:
                segment.drawing.undone = False
        self._journey = self._replay(goal)

    def travel(self, budget: Budget | None = None) -> None:
        """Go on toward the goal. With no budget, all the way."""
        if self.goal is None:
            return
        on_the_way = False  # a failure ends the journey too
        try:
            on_the_way = not self._meter.work_on(self._journey, budget or Budget(math.inf, math.inf))
        finally:
            if not on_the_way:
                self.goal = None

    def take_back(self, generation: int) -> None:
        """Undo the latest steps for good, if history allows and no edit has come since."""
        segment = self._segments[self._index]
        if self.too_large or not segment.first <= generation < self.simulation.generation:
            return
        had_future = self.rewound
        self.go_to(Moment(self._index, generation))
        self.travel()
        if not had_future:
            self._cut()
            segment.last = generation

    def first_when(self, holds: Callable[[Simulation], bool], since: int) -> int:
        """The first generation of this stretch, from `since` on, at which something held that has held ever since."""
        now = self.simulation.generation

        def visit(generation: int) -> bool:
            self.go_to(Moment(self._index, generation))
            self.travel()
            return holds(self.simulation)

        found = since + bisect_left(range(since, now), True, key=visit)
        visit(now)
        return found

    def _replay(self, goal: Moment) -> Iterator[None]:
        self.simulation.drop_step()  # it may be heading past the goal
        nearest, saved = self._checkpoints.last_before(goal)
        if not nearest <= self.now <= goal:
            left = self.chapter
            reached = self._segments[nearest.segment].chapter
            saved.restore(reached.simulation)
            if left is not reached:
                left.close()
            self._index = nearest.segment
        while self.now < goal:
            if self._index == goal.segment:
                self._approach(goal.generation)
            elif left_to_run := self._segments[self._index].last - self.simulation.generation:
                self.simulation.advance(left_to_run)
            else:
                edit = self._segments[self._index + 1].edit
                assert edit  # a new world has a checkpoint, and that would have been nearer
                self.simulation.apply(edit)
                self._index += 1
            yield

    def _approach(self, generation: int) -> None:
        """One pass, by way of a foothold."""
        simulation = self.simulation
        foothold = generation - FOOTHOLD
        stop = foothold if simulation.generation < foothold else generation
        simulation.advance(stop - simulation.generation)
        if simulation.generation == foothold and not simulation.mid_step and self._fits():
            self._checkpoints.keep(self.now, simulation)
            self._economise()

    # Keeping within the budget

    @property
    def _fixed_bytes(self) -> int:
        """What cannot be thinned out."""
        return self._segment_bytes + self._checkpoints.pinned_bytes

    def _fits(self) -> bool:
        return self.simulation.reader.state_bytes <= self.budget // 4

    def _append(self, segment: Segment) -> None:
        self._cut()
        self._segments[self._index].last = self.simulation.generation
        self._segments.append(segment)
        self._segment_bytes += segment.bytes
        self._index += 1
        self.goal = None

    def _cut(self) -> None:
        """Drop the future."""
        if self._index + 1 < len(self._segments):
            self._announce_drop(Moment(0, 0), self._index + 1)
        self._segment_bytes -= sum(segment.bytes for segment in self._segments[self._index + 1 :])
        del self._segments[self._index + 1 :]
        self._checkpoints.drop_after(self.now)
        self.chapter.trace.drop_after(self.place)

    def _worked(self, seconds: float) -> None:
        if self.too_large or not self._fits():
            self.forget()
        elif self._checkpoints.is_due_after(seconds) or self._fixed_bytes > self.budget // 2:
            self._checkpoints.keep(self.now, self.simulation)
            self._economise()

    def _economise(self) -> None:
        while self._fixed_bytes > self.budget // 2 and self.goal is None:
            later = [moment for moment in self._checkpoints.moments[1:] if moment <= self.now]
            if not later:
                self.forget()
                return
            self._start_at(later[0])
        self._checkpoints.thin_out(self.budget - self._fixed_bytes)

    def _start_at(self, start: Moment) -> None:
        """Drop the past."""
        self._announce_drop(start, len(self._segments))
        self._segments = self._segments[start.segment :]
        self._segments[0].edit = None
        self._segments[0].first = start.generation
        self._segment_bytes = sum(segment.bytes for segment in self._segments)
        self._index -= start.segment
        self._checkpoints.start_at(start)

    def _announce_drop(self, start: Moment, end: int, shaders: Shaders | None = None) -> None:
        """Only what lies from `start` up to the segment `end` will stay."""
        if not self.too_large:
            for unsaved in find_dropped(self._segments, self.chapter, start, end):
                made_with = shaders or self.simulation.shaders
                self.on_drop(unsaved, replayed(self._segments, self._checkpoints, unsaved.moment, made_with))

    def _end_of(self, index: int) -> Moment:
        return Moment(index, self._segments[index].last)

    def _own_segments(self) -> list[tuple[int, Segment]]:
        chapter = self.chapter
        return [(index, segment) for index, segment in enumerate(self._segments) if segment.chapter is chapter]
