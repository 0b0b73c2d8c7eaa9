"""A running world: an engine, the walk through its passes, and the one door for changes."""

from collections.abc import Generator, Iterator
from typing import Any, Protocol

import numpy as np

from ferment.core.engine import Engine, Pass, Setup, Stats
from ferment.core.errors import BadInput
from ferment.core.grid import Box, Cells, Mask, Size, Topology, wrapped_pieces
from ferment.core.machine import require_memory
from ferment.core.model import EngineMaker, Model


class Edit(Protocol):
    """A change to cells or parameters. It happens whole or not at all."""

    def apply(self, simulation: "Simulation") -> None: ...


class Simulation:
    def __init__(self, model: Model[Any], make_engine: EngineMaker, setup: Setup) -> None:
        self.model = model
        self.make_engine = make_engine
        self.topology = setup.topology
        self.engine = self._new_engine(setup)
        self.comments: tuple[str, ...] = ()
        self.revision = 0  # rises whenever there is something new to show
        self.specialise: bool | None = None  # see Engine.advance
        self.phase: str | None = None  # the last one run, while a step is being taken a phase at a time
        self._walk: Generator[Pass, None, None] | None = None
        self._stats: Stats | None = None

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
    def bounds(self) -> Box:
        return self.engine.box

    @property
    def outcome(self) -> str | None:
        return self.stats()["outcome"] if self.model.outcomes else None

    @property
    def mid_step(self) -> bool:
        return self._walk is not None

    def advance(self, limit: int) -> Pass:
        """Run one pass on the way to at most `limit` more generations."""
        before = self.generation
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

    def drop_step(self) -> None:
        """Forget an unfinished step. The cells are still those of the last whole generation."""
        if self._walk:
            self._walk.close()
        self._walk = None
        self._show_phase(None)

    def apply(self, edit: Edit) -> None:
        self.drop_step()
        edit.apply(self)
        self._changed()

    def read(self, box: Box) -> Cells:
        pieces = self._pieces(box)
        require_memory(2 * box.size.area, f"A {box.size} array of cells", "Ask for a smaller region.")
        cells = np.empty((box.height, box.width), np.uint8)
        for place, part in pieces:
            for band in place.bands():
                cells[band.moved(part.x - place.x, part.y - place.y).slices] = self.engine.read(band)
        return cells

    def write(self, x: int, y: int, cells: Cells, mask: Mask | None = None) -> None:
        """For edits to call."""
        box = Box.of(cells, x, y)
        if self.topology == Topology.TORUS and not self.bounds.holds(Box.of(cells)):
            raise BadInput(f"a {box.size} block would overlap itself on this {self.bounds.size} torus.")
        for place, part in self._pieces(box):
            self.engine.write(place.x, place.y, cells[part.slices], None if mask is None else mask[part.slices])

    def stats(self) -> Stats:
        if self._stats is None:
            own, size = self.engine.stats(), self.bounds.size
            self._stats = {
                "model": self.model.name,
                "generation": self.generation,
                "width": size.width,
                "height": size.height,
                "seed": self.engine.seed,
                "population": own["population"],
                "density": own["population"] / max(1, size.area),
                **own,
            }
        return dict(self._stats)

    def wrapped(self, x: int, y: int) -> tuple[int, int]:
        """A cell's own coordinates, given those of any of its repeats on a torus."""
        return (x % self.engine.size.width, y % self.engine.size.height) if self.engine.wraps else (x, y)

    def explain(self, x: int, y: int) -> str:
        return self.model.explain(self.engine, *self.wrapped(x, y), self.phase is not None)

    def setup(self, size: Size | None = None, topology: Topology | None = None) -> Setup:
        size, topology = size or self.engine.size, topology or self.topology
        return Setup(size, topology, self.engine.seed, self.parameters, self.generation)

    def regrid(self, size: Size, topology: Topology, dx: int, dy: int) -> None:
        """Move to a new grid. If it cannot be had, the old one stays."""
        engine = self._new_engine(self.setup(size, topology))
        engine.adopt(self.engine, dx, dy)
        self.engine.close()
        self.engine, self.topology = engine, topology

    def copy(self, make_engine: EngineMaker | None = None) -> "Simulation":
        twin = Simulation(self.model, make_engine or self.make_engine, self.setup())
        twin.engine.adopt(self.engine)
        twin.comments = self.comments
        return twin

    def close(self) -> None:
        self.drop_step()
        self.engine.close()

    def _new_engine(self, setup: Setup) -> Engine[Any]:
        self.model.check_grid(setup.size, setup.topology)
        return self.make_engine(setup)

    def _pieces(self, box: Box) -> Iterator[tuple[Box, Box]]:
        if self.topology == Topology.PLANE and not self.bounds.holds(box):
            raise BadInput(f"the {box.size} block at ({box.x}, {box.y}) reaches outside this {self.bounds.size} plane.")
        return wrapped_pieces(box, self.engine.size)

    def _show_phase(self, phase: str | None) -> None:
        self.revision += phase != self.phase
        self.phase = phase

    def _changed(self) -> None:
        self.revision += 1
        self._stats = None
