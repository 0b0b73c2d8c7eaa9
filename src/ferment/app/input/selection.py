"""The selected box of cells, and what can be done to it."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import numpy as np

from ferment.app.state.session import Session
from ferment.core.dice import checked_seed
from ferment.core.edits import Paint
from ferment.core.errors import BadInput
from ferment.core.fields import Array
from ferment.core.grid import Box, Mask, Size, Topology
from ferment.core.recipe import Recipe
from ferment.formats import rle
from ferment.formats.files import export_box

LARGEST_PIECE = Size(4096, 4096)  # by area: selections and pasted patterns are held at a byte per cell
TURNS: dict[str, Callable[[Array], Array]] = {
    "clockwise": lambda cells: np.rot90(cells, -1),
    "anticlockwise": np.rot90,
    "left to right": np.fliplr,
    "top to bottom": np.flipud,
}


class Selection:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._simulation = session.simulation
        self.box: Box | None = None

    def set(self, box: Box) -> None:
        box = self._session.simulation.edges.clip(box)
        self.box = None if box.empty else box

    def follow_world(self) -> None:
        simulation = self._session.simulation
        if self.box and (simulation is not self._simulation or not simulation.edges.fits(self.box)):
            self.box = None
        self._simulation = simulation

    def as_rle(self) -> str:
        box = self._settled_box()
        return b"".join(rle.write(export_box(self._session.simulation, box))).decode()

    def clear(self) -> None:
        box = self._settled_box()
        self._paint(box, np.zeros(box.shape, self._session.simulation.field().dtype))

    def fill(self) -> None:
        """With a piece of a new random start."""
        session = self._session
        box = self._settled_box()
        model = session.simulation.model
        size = Size(*(max(side, model.smallest_side) for side in box.size))
        setup = replace(session.simulation.setup, size=size, topology=Topology.TORUS, origin=(0, 0))
        setup = replace(setup, seed=checked_seed(None), parameters=session.starts.next_parameters)
        with closing(Recipe(model, setup, engine=session.recipe.engine).build(session.shaders)) as soup:
            self._paint(box, soup.read(Box(0, 0, *box.size)))

    def turn(self, how: str) -> None:
        """Rotate or flip it about its middle."""
        old = self._settled_box()
        simulation = self._session.simulation
        turned = TURNS[how](simulation.read_pattern(old))
        height, width = turned.shape
        # Rounding toward zero brings four turns back to the same place.
        new = Box(old.x + int((old.width - width) / 2), old.y + int((old.height - height) / 2), width, height)
        both = old.union(new)
        if not simulation.edges.fits(both):
            raise BadInput("Turned, the selection would not fit on the grid.")
        _require_small(both)

        was, becomes = (box.moved(-both.x, -both.y).slices for box in (old, new))
        cells = np.zeros(both.shape, turned.dtype)
        cells[becomes] = turned
        mask = np.zeros(both.shape, np.bool_)
        mask[was] = mask[becomes] = True
        covered = simulation.read_pattern(both) != 0
        covered[was] = False
        if self._paint(both, cells, mask):
            self.box = new
            if lost := np.count_nonzero(covered & mask):
                self._session.notices.post(f"The turn covered cells outside the selection: {lost:,}. Ctrl+Z undoes it.")

    def _settled_box(self) -> Box:
        if self.box is None:
            raise BadInput("Nothing is selected. Press S and drag, or Ctrl+A.")
        _require_small(self.box)
        self._session.playback.settle()
        return self.box

    def _paint(self, box: Box, cells: Array, mask: Mask | None = None) -> bool:
        return self._session.edits.apply(Paint(box.x, box.y, cells, mask, is_pattern=True))


def _require_small(box: Box) -> None:
    if box.size.area > LARGEST_PIECE.area:
        raise BadInput(f"The selection covers {box.size} cells. The limit is the area of {LARGEST_PIECE}.")
