"""A pattern that waits to be placed. Its coordinates count from the cell by which it is held."""

from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from ferment.app.input.selection import MAX_SELECTION
from ferment.app.input.turns import turned, turned_within
from ferment.core.engine.base import Setup
from ferment.core.simulation.edits import Paint
from ferment.core.simulation.simulation import Simulation
from ferment.formats.patterns.pattern import Pattern
from ferment.geometry.grid import NOWHERE, Block, Box, Size
from ferment.geometry.topology import Topology
from ferment.util.errors import BadInput

MAX_HELD = 4 * MAX_SELECTION.area  # cells, in all its phases


@dataclass(frozen=True, eq=False)
class PastePreview:
    pattern: Pattern
    phases: tuple[Block, ...]  # as it was read, and then each time it was advanced
    frame: Box  # the file's own box, which may have empty margins
    generations: int = 0  # by which it has been advanced
    mark_states: int = 0  # if it holds its pattern's marks, how many states a world needs for those

    @classmethod
    def of(cls, pattern: Pattern) -> "PastePreview":
        box = pattern.box
        x, y = box.x + box.width // 2, box.y + box.height // 2
        stated = Box(0, 0, *pattern.header) if pattern.header else box
        frame = stated if stated.holds(box) and stated.size.area <= MAX_SELECTION.area else box
        return cls(pattern, (Block(box.x - x, box.y - y, np.vstack(list(pattern.bands()))),), frame.moved(-x, -y))

    @property
    def block(self) -> Block:
        return self.phases[-1]

    def box(self, *, overwrite: bool) -> Box:
        return self.block.box.union(self.frame) if overwrite else self.block.box

    def painted_at(self, x: int, y: int, *, overwrite: bool) -> Paint:
        box = self.box(overwrite=overwrite)
        cells = np.zeros(box.shape, np.uint8)
        cells[self.block.box.moved(-box.x, -box.y).slices] = self.block.cells
        return Paint(
            x + box.x, y + box.y, cells, None if overwrite else cells > 0, is_pattern=True, mark_states=self.mark_states
        )

    def turned(self, how: str, *, hexagonal: bool) -> "PastePreview":
        phases = tuple(turned(block, how, hexagonal=hexagonal) for block in self.phases)
        return replace(self, phases=phases, frame=NOWHERE if hexagonal else turned_within(self.frame, Size(1, 1), how))

    def advanced(self, world: Simulation) -> "PastePreview":
        """Return the preview in its next phase under the world's rule, run alone in empty space."""
        model = world.model
        if Topology.OPEN not in model.grids.topologies:
            raise BadInput(f"A pattern of {model.title} has no phases of its own.")
        if sum(block.cells.size for block in self.phases) > MAX_HELD:
            raise BadInput("The pattern is too large to advance further. Place it, and step the world.")
        flashes = model.background(world.parameters, 1) != model.background(world.parameters, 2)
        generations = 2 if flashes else 1  # so that it still suits the world's background
        setup = Setup(Size(1, 1), Topology.OPEN, 0, world.parameters, world.generation)
        with closing(Simulation(model, setup, "reference", world.shaders)) as alone:
            alone.apply(self.painted_at(0, 0, overwrite=False))
            alone.step(generations)
            if alone.extents.live.empty:
                raise BadInput("The pattern would die out in its next generation.")
            box = alone.extents.occupied if self.mark_states else alone.extents.live
            block = Block(box.x, box.y, (alone.reader.as_saved if self.mark_states else alone.reader.pattern)(box))
        return replace(self, phases=(*self.phases, block), generations=self.generations + generations)

    def taken_back(self) -> "PastePreview":
        if len(self.phases) == 1:
            return self
        each = self.generations // (len(self.phases) - 1)
        return replace(self, phases=self.phases[:-1], generations=self.generations - each)
