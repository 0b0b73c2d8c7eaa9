"""The editing tools, apart from the mouse: the brush, the selection, and the pattern that waits to be placed."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from ferment.app.session import Session
from ferment.core.dice import checked_seed
from ferment.core.edits import Paint
from ferment.core.errors import BadInput
from ferment.core.grid import Box, Cells, Size, Topology
from ferment.core.model import Brush
from ferment.core.recipe import Recipe
from ferment.formats import rle
from ferment.formats.pattern import Export, Pattern

Tool = Literal["draw", "erase", "select"]
LARGEST_BRUSH = 64
LARGEST_PIECE = Size(4096, 4096)  # by area: selections and pasted patterns are held at a byte per cell

TURNS: dict[str, Callable[[Cells], Cells]] = {
    "clockwise": lambda cells: np.rot90(cells, -1),
    "anticlockwise": np.rot90,
    "left to right": np.fliplr,
    "top to bottom": np.flipud,
}


class Ghost(NamedTuple):
    cells: Cells
    pattern: Pattern

    def box_at(self, x: int, y: int) -> Box:
        return Box.of(self.cells, x - self.cells.shape[1] // 2, y - self.cells.shape[0] // 2)


class Editor:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.tool: Tool = "draw"
        self.size = 1
        self.brush_number = 0  # among the model's brushes
        self.selection: Box | None = None
        self.ghost: Ghost | None = None
        self._world = session.world

    @property
    def brush(self) -> Brush:
        """With the eraser and the size taken into account."""
        simulation = self.session.simulation
        brushes = simulation.model.brushes(simulation.parameters)
        brush = Brush("Eraser", 0) if self.tool == "erase" else brushes[self.brush_number % len(brushes)]
        return brush._replace(size=max(brush.size, self.size))

    def use(self, tool: Tool) -> None:
        self.tool, self.ghost = tool, None
        self.selection = self.selection if tool == "select" else None

    def resize_brush(self, by: int) -> None:
        self.size = min(max(self.size + by * (1 + self.size // 8), 1), LARGEST_BRUSH)

    def follow_world(self) -> None:
        """Let go of what a new, resized or restored world has no place for."""
        if self.selection and (
            self._on_grid(self.selection) != self.selection or self.session.world is not self._world
        ):
            self.selection = None
        self._world = self.session.world
        if self.ghost and not self._suits(self.ghost.pattern):
            self.ghost = None

    # The selection

    def select(self, box: Box) -> None:
        self.use("select")
        box = self._on_grid(box)
        self.selection = None if box.empty else box

    def select_all(self) -> None:
        self.select(self.session.simulation.bounds)

    def copy(self) -> str:
        """The selection as RLE."""
        simulation, cells = self.session.simulation, self._selected()
        rule = simulation.model.rule_text(simulation.parameters)
        return b"".join(rle.write(Export(rule, simulation.states, Box.of(cells), 0, (), iter([cells])))).decode()

    def clear(self) -> None:
        box = self._box()
        self._paint(box, np.zeros((box.height, box.width), np.uint8))

    def fill(self) -> None:
        """With a piece of a new random start."""
        session, box = self.session, self._box()
        model = session.simulation.model
        size = Size(*(max(side, model.smallest_side) for side in box.size))
        setup = replace(session.simulation.setup, size=size, topology=Topology.TORUS, origin=(0, 0))
        setup = replace(setup, seed=checked_seed(None), parameters=session.next_parameters)
        with closing(Recipe(model, setup, engine=session.recipe.engine).build(session.shaders)) as soup:
            self._paint(box, soup.read(Box(0, 0, *box.size)))

    def turn(self, how: str) -> None:
        """Rotate or flip the waiting pattern, or else the selection about its middle."""
        if self.ghost:
            self.ghost = self.ghost._replace(cells=TURNS[how](self.ghost.cells))
            return
        old, turned = self._box(), TURNS[how](self._selected())
        # Rounding toward zero brings four turns back to the same place.
        new = Box.of(
            turned, old.x + int((old.width - turned.shape[1]) / 2), old.y + int((old.height - len(turned)) / 2)
        )
        both = old.union(new)
        if self._on_grid(both) != both:
            raise BadInput("Turned, the selection would not fit on the grid.")
        _require_small(both)
        cells, mask = np.zeros((both.height, both.width), np.uint8), np.zeros((both.height, both.width), np.bool_)
        for box in (old, new):
            mask[box.moved(-both.x, -both.y).slices] = True
        cells[new.moved(-both.x, -both.y).slices] = turned
        covered = self.session.simulation.read(both) != self.session.simulation.engine.background
        covered[old.moved(-both.x, -both.y).slices] = False
        if self._paint(both, cells, mask):
            self.selection = new
            if lost := np.count_nonzero(covered & mask):
                self.session.notices.post(f"The turn covered cells outside the selection: {lost:,}. Ctrl+Z undoes it.")

    # The ghost

    def hold(self, pattern: Pattern) -> None:
        """Let a pattern follow the cursor. One that cannot lie in this world opens as its own."""
        if not pattern.parts:
            raise BadInput(f"{pattern.name}: the pattern has no live cells.")
        if self._suits(pattern):
            self.ghost = Ghost(np.vstack(list(pattern.bands())), pattern)
        elif self.session.open_pattern(pattern):
            self.session.notices.post(
                "It does not suit this model, rule or grid, so it opened on its own. Ctrl+Z goes back."
            )

    def place(self, x: int, y: int, *, keep: bool = False) -> None:
        assert self.ghost
        if self._paint(self.ghost.box_at(x, y), self.ghost.cells, self.ghost.cells > 0) and not keep:
            self.ghost = None

    def open_ghost(self) -> None:
        if self.ghost and self.session.open_pattern(self.ghost.pattern):
            self.ghost = None

    def _suits(self, pattern: Pattern) -> bool:
        simulation, box = self.session.simulation, Box(0, 0, *pattern.box.size)
        known = (pattern.model is simulation.model or not pattern.rule_line) and not pattern.table
        fits = self._on_grid(box) == box and box.size.area <= LARGEST_PIECE.area
        return known and fits and pattern.highest_state < simulation.states

    def _on_grid(self, box: Box) -> Box:
        simulation = self.session.simulation
        if simulation.is_open:
            return box
        return box.overlap(simulation.grid.moved(box.x, box.y) if simulation.engine.wraps else simulation.grid)

    def _box(self) -> Box:
        if self.selection is None:
            raise BadInput("Nothing is selected. Press S and drag, or Ctrl+A.")
        _require_small(self.selection)
        self.session.settle()
        return self.selection

    def _selected(self) -> Cells:
        box = self._box()
        return self.session.simulation.read(box) ^ np.uint8(self.session.simulation.engine.background)

    def _paint(self, box: Box, cells: Cells, mask: np.ndarray | None = None) -> bool:
        """`cells` are relative to the background, as in pattern files."""
        self.session.settle()
        return self.session.edit(Paint(box.x, box.y, cells ^ np.uint8(self.session.simulation.engine.background), mask))


def _require_small(box: Box) -> None:
    if box.size.area > LARGEST_PIECE.area:
        raise BadInput(f"The selection covers {box.size} cells. The limit is the area of {LARGEST_PIECE}.")
