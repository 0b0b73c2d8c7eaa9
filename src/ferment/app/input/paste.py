"""The pattern that follows the cursor until it is placed."""

from typing import NamedTuple

import numpy as np

from ferment.app.input.selection import LARGEST_PIECE, TURNS
from ferment.app.state.session import Session
from ferment.core.edits import Paint
from ferment.core.errors import BadInput
from ferment.core.grid import Box, Cells
from ferment.formats.pattern import Pattern


class Ghost(NamedTuple):
    cells: Cells
    pattern: Pattern

    def box_at(self, x: int, y: int) -> Box:
        return Box.of(self.cells, x - self.cells.shape[1] // 2, y - self.cells.shape[0] // 2)


class Paste:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.ghost: Ghost | None = None

    def hold(self, pattern: Pattern) -> None:
        """One that cannot lie in this world opens as its own."""
        if not pattern.parts:
            raise BadInput(f"{pattern.name}: the pattern has no live cells.")
        if self._suits(pattern):
            self.ghost = Ghost(np.vstack(list(pattern.bands())), pattern)
        elif self._session.starts.open_pattern(pattern):
            self._session.notices.post(
                "It does not suit this model, rule or grid, so it opened on its own. Ctrl+Z goes back."
            )

    def follow_world(self) -> None:
        if self.ghost and not self._suits(self.ghost.pattern):
            self.ghost = None

    def turn(self, how: str) -> None:
        assert self.ghost
        self.ghost = self.ghost._replace(cells=TURNS[how](self.ghost.cells))

    def place(self, x: int, y: int, *, keep: bool = False) -> None:
        assert self.ghost
        box = self.ghost.box_at(x, y)
        cells = self.ghost.cells
        if self._session.edits.apply(Paint(box.x, box.y, cells, cells > 0, is_pattern=True)) and not keep:
            self.ghost = None

    def open_alone(self) -> None:
        if self.ghost and self._session.starts.open_pattern(self.ghost.pattern):
            self.ghost = None

    def _suits(self, pattern: Pattern) -> bool:
        simulation = self._session.simulation
        box = Box(0, 0, *pattern.box.size)
        takes_any = bool(simulation.model.text)  # what its states mean is the user's to say
        known = (pattern.model == simulation.model or not pattern.rule_line or takes_any) and not pattern.table
        fits = simulation.edges.fits(box) and box.size.area <= LARGEST_PIECE.area
        return known and fits and pattern.highest_state < simulation.states
