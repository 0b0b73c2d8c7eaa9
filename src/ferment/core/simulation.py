"""A running world: an engine, the walk through its passes, and the one door for changes."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from ferment.core import growth
from ferment.core.engine import Engine, Pass, Setup, Stats
from ferment.core.errors import BadInput
from ferment.core.grid import NOWHERE, Box, Cells, Mask, Topology, wrapped_pieces
from ferment.core.later import Later
from ferment.core.machine import require_memory
from ferment.core.model import EngineMaker, Model
from ferment.core.patch import patch_around
from ferment.core.work import finish


class Edit(Protocol):
    """A change to cells or parameters. It happens whole or not at all."""

    def apply(self, simulation: "Simulation") -> None: ...


class Simulation:
    """Speaks the world's coordinates. They are the engine's too, unless the topology is open."""

    def __init__(self, model: Model[Any], make_engine: EngineMaker, setup: Setup) -> None:
        self.model = model
        self.make_engine = make_engine
        self.engine = self._new_engine(setup)
        self.topology, self.origin, self.max_size = setup.topology, setup.origin, setup.max_size
        self.comments: tuple[str, ...] = ()
        self.revision = 0  # rises whenever there is something new to show
        self.specialise: bool | None = None  # set only to test one kind of shader; see Engine.advance
        self.phase: str | None = None  # the last one run, while a step is being taken a phase at a time
        self.last_extent = NOWHERE  # as last measured, for those who would rather not wait for the GPU
        self._walk: Generator[Pass, None, None] | None = None
        self._stats: Later[Stats] | None = None
        self._extent: Box | None = None
        self._room_until = 0  # the generation up to which nothing can reach an open grid's edge

    @property
    def generation(self) -> int:
        return self.engine.generation

    @property
    def parameters(self) -> Any:
        return self.engine.parameters

    @property
    def states(self) -> int:
        return self.model.states(self.parameters)

    @property
    def is_open(self) -> bool:
        return self.topology == Topology.OPEN

    @property
    def grid(self) -> Box:
        return self.engine.box.moved(*self.origin)

    @property
    def extent(self) -> Box:
        """The tightest box around all that is not background."""
        if self._extent is None:
            found = self.engine.extent()
            self._extent = self.last_extent = NOWHERE if found.empty else found.moved(*self.origin)
        return self._extent

    @property
    def bounds(self) -> Box:
        return self.extent if self.is_open else self.grid

    @property
    def outcome(self) -> str | None:
        return self.stats()["outcome"] if self.model.outcomes else None

    @property
    def mid_step(self) -> bool:
        return self._walk is not None

    @property
    def setup(self) -> Setup:
        engine = self.engine
        return Setup(
            engine.size, self.topology, engine.seed, self.parameters, self.generation, self.origin, self.max_size
        )

    def advance(self, limit: int) -> Pass:
        """Run one pass on the way to at most `limit` more generations."""
        before = self.generation
        if not (limit := min(limit, growth.LAST_GENERATION - before)):
            raise growth.SizeLimit(f"stopped at generation {before}, the last that a file can hold. The world is kept.")
        if self.is_open and not self._walk:
            limit = self._make_room(limit)
        walk, self._walk = self._walk or self.engine.advance(limit, self.specialise), None
        self._show_phase(None)
        done = next(walk)
        if self.generation == before:
            self._walk = walk
        else:
            walk.close()
            self._changed()
        return done

    def advance_phase(self) -> str:
        """Run to the end of the next phase, and name it."""
        while not (done := self.advance(1)).ends_phase:
            pass
        self._show_phase(done.phase if self.mid_step else None)
        return done.phase

    def step(self, generations: int) -> None:
        self.drop_step()
        goal = self.generation + generations
        while self.generation < goal:
            self.advance(goal - self.generation)
            self.engine.throttle()

    def drop_step(self) -> None:
        """Forget an unfinished step. The cells are still those of the last whole generation."""
        if self._walk:
            self._walk.close()
        self._walk = None
        self._show_phase(None)

    def apply(self, edit: Edit) -> None:
        self.drop_step()
        edit.apply(self)
        self._room_until = 0
        self._changed()

    def read(self, box: Box) -> Cells:
        pieces = self._pieces(box)
        require_memory(2 * box.size.area, f"a {box.size} array of cells", "Ask for a smaller region.")
        cells = np.full((box.height, box.width), self.engine.background, np.uint8)
        for place, part in pieces:
            for band in place.bands():
                cells[band.moved(part.x - place.x, part.y - place.y).slices] = self.engine.read(band)
        return cells

    def stats(self) -> Stats:
        return dict(finish(self.counting()).get())

    def counting(self) -> Generator[None, None, Later[Stats]]:
        """`stats` in short pieces of work. Drop it if `revision` changes."""
        if self._stats is None:
            size = self.bounds.size
            counted = yield from self.engine.counting(self.bounds.moved(-self.origin[0], -self.origin[1]))
            lit_outside = self.engine.background * (self.engine.size.area - size.area)
            about = {
                "model": self.model.name,
                "generation": self.generation,
                "width": size.width,
                "height": size.height,
                "seed": self.engine.seed,
            }

            def complete(own: Stats) -> Stats:
                population = own["population"] - lit_outside
                others = {name: value for name, value in own.items() if name != "population"}
                return {**about, "population": population, "density": population / max(1, size.area), **others}

            self._stats = counted.then(complete)
        return self._stats

    def wrapped(self, x: int, y: int) -> tuple[int, int]:
        """A cell's own coordinates, given those of any of its repeats on a torus."""
        return (x % self.engine.size.width, y % self.engine.size.height) if self.engine.wraps else (x, y)

    def explain(self, x: int, y: int) -> str:
        return self.explanation(x, y).get()

    def explanation(self, x: int, y: int) -> Later[str]:
        x, y = self.wrapped(x - self.origin[0], y - self.origin[1])
        radius = self.model.explain_radius(self.parameters)
        return patch_around(self.engine, x, y, radius, unfinished=self.phase is not None).then(self.model.explain)

    def copy(self, make_engine: EngineMaker | None = None) -> "Simulation":
        twin = Simulation(self.model, make_engine or self.make_engine, self.setup)
        twin.engine.adopt(self.engine)
        twin.comments = self.comments
        return twin

    def close(self) -> None:
        self.drop_step()
        self.engine.close()

    # For edits to call

    def write(self, x: int, y: int, cells: Cells, mask: Mask | None = None) -> None:
        box = Box.of(cells, x, y)
        if self.engine.wraps and not self.bounds.holds(Box.of(cells)):
            raise BadInput(f"a {box.size} block would overlap itself on this {self.bounds.size} torus.")
        if self.is_open and not self.grid.holds(box):
            marked = cells != self.engine.background
            self.reserve(Box.around(marked if mask is None else marked & mask).moved(x, y))
        for place, part in self._pieces(box):
            self.engine.write(place.x, place.y, cells[part.slices], None if mask is None else mask[part.slices])
        self._changed()

    def reserve(self, box: Box) -> None:
        """Make an open grid hold a box."""
        if not self.grid.holds(box):
            wanted = self.extent.union(box)
            growth.require_within(wanted, self.max_size)
            self._move_to(growth.grid_around(wanted, 1))

    def configure(self, parameters: Any) -> None:
        if not self.is_open:
            self.engine.configure(parameters)
            return
        self.model.reach(parameters)  # refuses what cannot run here
        background, extent = self.engine.background, self.extent
        self.engine.configure(parameters)
        # If empty space changes state, it does so everywhere outside the pattern and not just off the grid.
        if self.engine.background != background:
            if extent.empty:
                self.engine.clear()
            else:
                self._move_to(extent)

    def regrid(self, setup: Setup, dx: int, dy: int) -> None:
        """Move the cells to a new grid, and (dx, dy) across it. If it cannot be had, the old one stays."""
        engine = self._new_engine(setup)
        try:
            engine.adopt(self.engine, dx, dy)
        except BadInput:
            engine.close()
            raise
        self.engine.close()
        self.engine, self.topology, self.origin = engine, setup.topology, setup.origin
        self.revision += 1

    def _new_engine(self, setup: Setup) -> Engine[Any]:
        self.model.check_grid(setup.size, setup.topology)
        if setup.topology == Topology.OPEN:
            self.model.reach(setup.parameters)
        return self.make_engine(setup)

    def _move_to(self, grid: Box) -> None:
        self.regrid(
            replace(self.setup, size=grid.size, origin=(grid.x, grid.y)),
            self.origin[0] - grid.x,
            self.origin[1] - grid.y,
        )

    def _make_room(self, limit: int) -> int:
        """Grow an open grid if need be. Returns how many of `limit` generations are sure to fit."""
        if self.generation >= self._room_until:
            if self.extent.empty:
                return limit
            reach = self.model.reach(self.parameters)
            allowed = growth.generations_allowed(self.extent, reach, self.max_size, self.generation)
            roomy = growth.grid_around(self.extent, reach)
            cramped = growth.clearance(self.extent, self.grid) < growth.LEAST_RUN * reach
            if cramped or self.grid.size.area > 4 * roomy.size.area:
                try:
                    self._move_to(roomy)
                except BadInput as error:
                    raise growth.SizeLimit(f"stopped at generation {self.generation}, world kept: {error}") from None
            room = growth.clearance(self.extent, self.grid) // reach
            self._room_until = self.generation + min(allowed, room - room % growth.LEAST_RUN)
        return min(limit, self._room_until - self.generation)

    def _pieces(self, box: Box) -> Iterator[tuple[Box, Box]]:
        """The parts of a box that are on the grid, as (place on the engine, place within the box)."""
        if self.is_open:
            inside = box.overlap(self.grid)
            on_engine = inside.moved(-self.origin[0], -self.origin[1])
            return iter([] if inside.empty else [(on_engine, inside.moved(-box.x, -box.y))])
        if not self.engine.wraps and not self.grid.holds(box):
            raise BadInput(f"the {box.size} block at ({box.x}, {box.y}) reaches outside this {self.grid.size} plane.")
        return wrapped_pieces(box, self.engine.size)

    def _show_phase(self, phase: str | None) -> None:
        self.revision += phase != self.phase
        self.phase = phase

    def _changed(self) -> None:
        self.revision += 1
        self._stats = self._extent = None
