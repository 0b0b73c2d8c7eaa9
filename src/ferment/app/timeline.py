"""Undo, redo and rewind: a log of edits, some checkpoints, and exact replay between them.

History is one line of *segments*. Each begins with an edit or a new world, and runs for some generations:

    segment      0 (new world)    1 (paint)   2 (rule)      3 (new world)
    generation   0 ........ 40    40 ... 90   90 .... 120   0 ...... 15
    checkpoints  x      x             x           x         x

A Moment names a place on that line. To reach one, restore the last checkpoint before it and replay.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ferment.app.trace import Trace
from ferment.core.edits import Configure, Paint
from ferment.core.engine import Setup
from ferment.core.later import Later
from ferment.core.simulation import Edit, Simulation
from ferment.world import World

BUDGET = 256 << 20  # bytes; one world may take a quarter, and what cannot be thinned out half
LEAST_INTERVAL = 0.1  # seconds of work between checkpoints
REST = 50  # and at least this many times as long as the last one took
COPY_SPEED = 2e9  # bytes a second, at best: a checkpoint comes back from the GPU later, where no clock sees it
FOOTHOLD = 12  # a long replay leaves a checkpoint this far before its goal, as more steps back often follow
MOST_CHECKPOINTS = 512
EDIT_BYTES, PLOT_BYTES = 1 << 10, 1 << 20


class Moment(NamedTuple):
    segment: int
    generation: int


class Checkpoint(NamedTuple):
    setup: Setup
    stash: Later[Any]
    bytes: int


@dataclass(eq=False)
class Chapter:
    """One world's part of the history."""

    world: World
    trace: Trace = field(default_factory=Trace)
    opening: list[Edit] = field(default_factory=list)  # made before the first step, so Reset returns to them

    def close(self) -> None:
        self.trace.interrupt()
        self.world.close()


@dataclass
class Segment:
    chapter: Chapter
    edit: Edit | None  # None if it begins at a checkpoint that must be kept
    first: int
    last: int
    joined: bool = False  # to the one before, as one thing to undo
    opening: int = 0  # how many of the chapter's opening edits have been made

    @property
    def bytes(self) -> int:
        painted = self.edit.cells.size * (1 + (self.edit.mask is not None)) if isinstance(self.edit, Paint) else 0
        return painted + (EDIT_BYTES if self.edit else PLOT_BYTES)


class Timeline:
    """Owns the running world. Whoever steps it calls `stepped` before anything else is done to it."""

    def __init__(self, world: World, budget: int = BUDGET) -> None:
        self.budget = budget
        self.goal: Moment | None = None  # where `travel` is heading
        self.too_large = False
        self._segments = [Segment(Chapter(world), None, world.generation, world.generation)]
        self._index = 0
        self._checkpoints: dict[Moment, Checkpoint] = {}
        self._fixed_bytes = 0  # of the segments, and the checkpoints that they begin at
        self._next_checkpoint = 0.0
        self.forget()

    @property
    def chapter(self) -> Chapter:
        return self._segments[self._index].chapter

    @property
    def simulation(self) -> Simulation:
        return self.chapter.world._simulation

    @property
    def now(self) -> Moment:
        return Moment(self._index, self.simulation.generation)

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
        return self._fixed_bytes + sum(self._checkpoints[moment].bytes for moment in self._spare_checkpoints())

    @property
    def span(self) -> tuple[int, int]:
        """The first and last generation of this world that can be reached."""
        own = self._own_segments()
        return own[0][1].first, own[-1][1].last

    @property
    def marks(self) -> list[int]:
        """The generations at which this world's rule or parameters were changed."""
        return sorted({segment.first for _, segment in self._own_segments() if isinstance(segment.edit, Configure)})

    # Recording

    def apply(self, edit: Edit, *, joined: bool = False) -> None:
        began, opening, generation = (
            time.perf_counter(),
            self._segments[self._index].opening,
            self.simulation.generation,
        )
        self.simulation.apply(edit)
        if generation == self.chapter.world._recipe.setup.generation and not isinstance(edit, Configure):
            self.chapter.opening[opening:] = [edit]
            opening += 1
        self._append(Segment(self.chapter, edit, generation, generation, joined, opening))
        self._worked(time.perf_counter() - began)
        self._economise()

    def begin(self, world: World) -> None:
        old = self.chapter
        self._append(Segment(Chapter(world), None, world.generation, world.generation))
        old.close()
        if self.too_large or not self._fits():
            self.forget()
        else:
            self._fixed_bytes += self._keep().bytes
            self._economise()

    def stepped(self, seconds: float) -> None:
        segment, generation = self._segments[self._index], self.simulation.generation
        if generation > segment.last:
            self._cut()  # it has run past an edit that was undone or rewound, so that future is gone
            segment.last = generation
        self._worked(seconds)

    def forget(self) -> None:
        """Let history begin here."""
        here, generation = self._segments[self._index], self.simulation.generation
        self._segments = [Segment(here.chapter, None, generation, generation, opening=here.opening)]
        self._index, self._checkpoints, self.goal = 0, {}, None
        self.too_large = not self._fits()
        self._fixed_bytes = 0 if self.too_large else PLOT_BYTES + self._keep().bytes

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

    def travel(self) -> Iterator[None]:
        """Go to the goal, yielding between short pieces of work. It may be dropped at any of them."""
        if (goal := self.goal) is None:
            return
        self.simulation.drop_step()  # it may be heading past the goal
        nearest = max(moment for moment in self._checkpoints if moment <= goal)
        if not nearest <= self.now <= goal:
            self._restore(nearest)
        while self.now < goal:
            simulation, segment = self.simulation, self._segments[self._index]
            stop = goal.generation if self._index == goal.segment else segment.last
            foothold = goal.generation - FOOTHOLD if self._index == goal.segment else -1
            if simulation.generation == stop:
                edit = self._segments[self._index + 1].edit
                assert edit  # a new world has a checkpoint, and that would have been nearer
                simulation.apply(edit)
                self._index += 1
            else:
                stop = foothold if simulation.generation < foothold else stop
                simulation.advance(stop - simulation.generation)
                if simulation.generation == foothold and not simulation.mid_step and self._fits():
                    self._keep()
                    self._economise()
            yield
        self.goal = None

    def take_back(self, generation: int) -> None:
        """Undo the latest steps for good, if history allows and no edit has come since."""
        segment = self._segments[self._index]
        if self.too_large or not segment.first <= generation < self.simulation.generation:
            return
        had_future = self.rewound
        self.goal = Moment(self._index, generation)
        try:
            for _ in self.travel():
                pass
        finally:
            self.goal = None
        if not had_future:
            self._cut()
            segment.last = generation

    def _restore(self, moment: Moment) -> None:
        checkpoint, world = self._checkpoints[moment], self._segments[moment.segment].chapter.world
        simulation = world._recipe.blank(world._shaders, checkpoint.setup)
        simulation.engine.unstash(checkpoint.stash.get())
        self.chapter.close()
        world._open, self._index = simulation, moment.segment

    # Keeping within the budget

    def _append(self, segment: Segment) -> None:
        self._segments[self._index].last = self.simulation.generation
        self._cut()
        self._segments.append(segment)
        self._index, self.goal, self._fixed_bytes = self._index + 1, None, self._fixed_bytes + segment.bytes

    def _cut(self) -> None:
        """Drop the future."""
        now = self.now
        if len(self._segments) > self._index + 1 or max(self._checkpoints, default=now) > now:
            del self._segments[self._index + 1 :]
            self._checkpoints = {moment: kept for moment, kept in self._checkpoints.items() if moment <= now}
            self._count_fixed_bytes()

    def _worked(self, seconds: float) -> None:
        self._next_checkpoint -= seconds
        if self.too_large or not self._fits():
            self.forget()
        elif self._next_checkpoint <= 0 or self._fixed_bytes > self.budget // 2:
            self._keep()
            self._economise()

    def _fits(self) -> bool:
        return self.simulation.engine.stash_bytes <= self.budget // 4

    def _keep(self) -> Checkpoint:
        began, engine = time.perf_counter(), self.simulation.engine
        checkpoint = Checkpoint(self.simulation.setup, engine.stash(), engine.stash_bytes + EDIT_BYTES)
        seconds = max(time.perf_counter() - began, checkpoint.bytes / COPY_SPEED)
        self._next_checkpoint = max(LEAST_INTERVAL, REST * seconds)
        return self._checkpoints.setdefault(self.now, checkpoint)

    def _economise(self) -> None:
        while self._fixed_bytes > self.budget // 2 and self.goal is None:
            later = [moment for moment in sorted(self._checkpoints)[1:] if moment <= self.now]
            if not later:
                self.forget()
                return
            self._start_at(later[0])
        while (spare := self._spare_checkpoints()) and (self.bytes > self.budget or len(spare) > MOST_CHECKPOINTS):
            # Every other one goes, so the distant past thins out most.
            for moment in spare[::2]:
                del self._checkpoints[moment]

    def _start_at(self, start: Moment) -> None:
        """Drop the past."""
        self._segments = self._segments[start.segment :]
        self._segments[0].edit, self._segments[0].first = None, start.generation
        self._index -= start.segment
        self._checkpoints = {
            Moment(moment.segment - start.segment, moment.generation): kept
            for moment, kept in self._checkpoints.items()
            if moment >= start
        }
        self._count_fixed_bytes()

    def _count_fixed_bytes(self) -> None:
        kept = sum(checkpoint.bytes for moment, checkpoint in self._checkpoints.items() if self._is_beginning(moment))
        self._fixed_bytes = kept + sum(segment.bytes for segment in self._segments)

    def _spare_checkpoints(self) -> list[Moment]:
        return sorted(moment for moment in self._checkpoints if not self._is_beginning(moment))

    def _is_beginning(self, moment: Moment) -> bool:
        segment = self._segments[moment.segment]
        return segment.edit is None and moment.generation == segment.first

    def _end_of(self, index: int) -> Moment:
        return Moment(index, self._segments[index].last)

    def _own_segments(self) -> list[tuple[int, Segment]]:
        chapter = self.chapter
        return [(index, segment) for index, segment in enumerate(self._segments) if segment.chapter is chapter]
