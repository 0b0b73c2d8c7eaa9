"""The selected box of cells, and what can be done to it."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import numpy as np

from ferment.app.state.session import Session
from ferment.core.dice import checked_seed
from ferment.core.edits import Paint, Paints
from ferment.core.errors import BadInput
from ferment.core.fields import Array
from ferment.core.grid import NOWHERE, Box, Size, Topology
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


def turned_within(part: Box, size: Size, how: str) -> Box:
    """Where a part of a box of this size goes when the box is turned."""
    from_right = size.width - part.right
    from_bottom = size.height - part.bottom
    return {
        "clockwise": Box(from_bottom, part.x, part.height, part.width),
        "anticlockwise": Box(part.y, from_right, part.height, part.width),
        "left to right": Box(from_right, part.y, *part.size),
        "top to bottom": Box(part.x, from_bottom, *part.size),
    }[how]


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
        self._held_parts(box)
        return b"".join(rle.write(export_box(self._session.simulation, box))).decode()

    def clear(self) -> None:
        box = self._settled_box()
        self._session.edits.apply(Paints(NOWHERE, self._erasures(self._held_parts(box))))

    def fill(self) -> None:
        """With a piece of a new random start."""
        session = self._session
        box = self._settled_box()
        if box.size.area > LARGEST_PIECE.area:
            raise BadInput(f"The selection covers {box.size} cells. The limit is the area of {LARGEST_PIECE}.")
        model = session.simulation.model
        size = model.fitting(box.size)
        setup = replace(session.simulation.setup, size=size, topology=Topology.TORUS, origin=(0, 0))
        setup = replace(setup, seed=checked_seed(None), parameters=session.starts.next_parameters)
        with closing(Recipe(model, setup, engine=session.recipe.engine).build(session.shaders)) as soup:
            session.edits.apply(Paint(box.x, box.y, soup.read(Box(0, 0, *box.size)), is_pattern=True))

    def turn(self, how: str) -> None:
        """Rotate or flip it about its middle."""
        old = self._settled_box()
        simulation = self._session.simulation
        width, height = turned_within(Box(0, 0, *old.size), old.size, how).size
        # Rounding toward zero brings four turns back to the same place.
        new = Box(old.x + int((old.width - width) / 2), old.y + int((old.height - height) / 2), width, height)
        if not simulation.edges.fits(old.union(new)):
            raise BadInput("Turned, the selection would not fit on the grid.")

        moving = self._held_parts(old)
        covered = self._held_parts(new)
        paints = list(self._erasures(moving + covered))
        reached = NOWHERE
        for part in moving:
            place = turned_within(part.moved(-old.x, -old.y), old.size, how).moved(new.x, new.y)
            cells = TURNS[how](simulation.read_pattern(part))
            paints.append(Paint(place.x, place.y, cells, is_pattern=True))
            reached = reached.union(Box.around(cells).moved(place.x, place.y))
        lost = self._population(covered) - self._population([part.overlap(old) for part in covered])
        if self._session.edits.apply(Paints(reached, tuple(paints))):
            self.box = new
            if lost:
                self._session.notices.post(f"The turn covered cells outside the selection: {lost:,}. Ctrl+Z undoes it.")

    def _settled_box(self) -> Box:
        if self.box is None:
            raise BadInput("Nothing is selected. Press S and drag, or Ctrl+A.")
        self._session.playback.settle()
        return self.box

    def _held_parts(self, box: Box) -> list[Box]:
        """Outside which it is empty. In an open world only those count toward the limit."""
        simulation = self._session.simulation
        parts = simulation.boxes_in(box)
        area = sum(part.size.area for part in parts)
        if area > LARGEST_PIECE.area:
            covers = f"holds {area:,} cells' worth of pages" if simulation.is_open else f"covers {box.size} cells"
            raise BadInput(f"The selection {covers}. The limit is the area of {LARGEST_PIECE}.")
        return parts

    def _erasures(self, parts: list[Box]) -> tuple[Paint, ...]:
        zero = self._session.simulation.field().dtype.type(0)
        return tuple(Paint(part.x, part.y, np.broadcast_to(zero, part.shape), is_pattern=True) for part in parts)

    def _population(self, parts: list[Box]) -> int:
        return sum(
            int(np.count_nonzero(self._session.simulation.read_pattern(part))) for part in parts if not part.empty
        )
