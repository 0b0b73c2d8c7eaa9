"""What pattern files hold, whatever their format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from ferment.core.errors import BadInput, at
from ferment.core.grid import NOWHERE, Block, Box, Cells, Size
from ferment.core.model import Model
from ferment.formats.bounds import Bounds, split_bounds
from ferment.formats.runs import Runs
from ferment.models import DEFAULT_MODEL, model_for_rule


@dataclass
class Pattern:
    """A reader fills this in. Coordinates are Golly's, and under B0 the cells are those unlike the background."""

    name: str  # of the file, for messages
    format: str = ""
    rule_override: str | None = None
    model: Model[Any] = DEFAULT_MODEL
    values: dict[str, Any] = field(default_factory=dict)  # the parameters that the rule stands for
    bounds: Bounds | None = None
    rule_line: int = 1
    runs: list[Runs] = field(default_factory=list)
    position: tuple[int, int] | None = None  # of the runs' (0, 0); None if the file does not say
    header: Size | None = None
    generation: int = 0
    comments: list[str] = field(default_factory=list)  # as RLE lines, such as "#N Glider"

    def error(self, line: int, cause: str) -> BadInput:
        return BadInput(f"{self.name}, line {line}: {cause}")

    def set_rule(self, text: str, line: int) -> None:
        self.rule_line = line
        with at(f"{self.name}, line {line}", "Fix the header or pass --rule."):
            try:
                rule, self.bounds = split_bounds(text)
                model = model_for_rule(rule)
                model.parameters.checked(model.read_rule(rule))
                self.model, self.values = model, model.read_rule(rule)
            except BadInput:
                if self.rule_override is None:
                    raise

    @property
    def parameters(self) -> Any:
        return self.model.parameters.checked(self.values)

    @property
    def rule(self) -> str:
        return self.model.rule_text(self.parameters) + (self.bounds.text if self.bounds else "")

    @property
    def population(self) -> int:
        return sum(runs.population for runs in self.runs)

    @property
    def highest_state(self) -> int:
        return max((int(runs.state.max()) for runs in self.runs), default=0)

    @property
    def box(self) -> Box:
        """Around the runs, in their own coordinates."""
        return reduce(Box.union, (runs.box for runs in self.runs), NOWHERE)

    def blocks(self) -> Iterator[Block]:
        for runs in self.runs:
            yield from runs.blocks()

    def bands(self) -> Iterator[Cells]:
        """The cells of `box`, in bands of whole rows."""
        for band in self.box.bands():
            cells = np.zeros((band.height, band.width), np.uint8)
            for runs in (runs for runs in self.runs if not runs.box.overlap(band).empty):
                for x, y, block in runs.blocks():
                    if not (part := Box.of(block, x, y).overlap(band)).empty:
                        cells[part.moved(-band.x, -band.y).slices] |= block[part.moved(-x, -y).slices]
            yield cells

    def check_states(self, states: int) -> None:
        if self.highest_state >= states:
            cause = f"the pattern has cells in state {self.highest_state}, but the rule has only {states} states."
            raise self.error(self.rule_line, f"{cause} Fix the header or pass --rule.")

    def check(self) -> None:
        """Refuse a file that contradicts itself."""
        self.check_states(self.model.states(self.parameters))
        if self.bounds and self.bounds.topology:
            self.place_on(self.bounds.size)

    def place_on(self, grid: Size) -> tuple[int, int]:
        """Where the runs' (0, 0) falls on a bounded grid."""
        box, whole, middle = self.box, Box(0, 0, *grid), (grid.width // 2, grid.height // 2)
        if box.width > grid.width or box.height > grid.height:
            cause = f"the pattern is {box.size} cells and does not fit on a {grid} grid."
            raise self.error(self.rule_line, f"{cause} Pass a larger --size.")
        if self.position and self.bounds and self.bounds.topology:
            x, y = middle[0] + self.position[0], middle[1] + self.position[1]
            if not whole.holds(box.moved(x, y)):
                cause = f"the pattern's position puts cells outside the {grid} grid."
                raise self.error(self.rule_line, f"{cause} Pass a larger --size.")
            return x, y
        # With no position that means anything on this grid, it goes in the middle, as in Golly.
        places = [(middle[0] + self.position[0], middle[1] + self.position[1])] if self.position else []
        if self.header:
            places.append((middle[0] - self.header.width // 2, middle[1] - self.header.height // 2))
        centred = middle[0] - box.width // 2 - box.x, middle[1] - box.height // 2 - box.y
        return next((place for place in places if whole.holds(box.moved(*place))), centred)


@dataclass(frozen=True)
class Export:
    """What a writer is given: the same facts, with the cells as bands of whole rows from the top."""

    rule: str
    states: int
    box: Box
    generation: int
    comments: tuple[str, ...]
    bands: Iterator[Cells]
