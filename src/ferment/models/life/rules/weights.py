"""The neighbourhoods of Larger than Life that are spelt out cell by cell: named figures, masks and weights."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

# By the letter after N: its name, and whether the cell at (x, y) is a neighbour.
FIGURES: dict[str, tuple[str, Callable[[Numbers, Numbers], NDArray[Any]]]] = {
    "B": ("checkerboard", lambda x, y: (x + y) % 2 == 1),
    "D": ("aligned checkerboard", lambda x, y: (x + y) % 2 == 0),
    "+": ("cross", lambda x, y: x * y == 0),
    "X": ("saltire", lambda x, y: abs(x) == abs(y)),
    "*": ("star", lambda x, y: (x * y == 0) | (abs(x) == abs(y))),
    "#": ("hash", lambda x, y: (abs(x) == 1) | (abs(y) == 1)),
    "H": ("hexagon", lambda x, y: abs(x - y) <= x.max()),
    "A": ("asterisk", lambda x, y: (x * y == 0) | (x == y)),
    "3": ("tripod", lambda x, y: ((x * y == 0) & (x + y < 0)) | ((x == y) & (x > 0))),
}
ON_HEXAGONS = "HA3"


@dataclass(frozen=True)
class Weights:
    code: str  # as rule text has it after the N. With the rule's range, it decides the rest
    name: str = field(compare=False)
    grid: Numbers = field(compare=False)  # [y, x], with the cell itself in the middle
    of_states: tuple[int, ...] = ()  # if empty, only state 1 counts
    hexagonal: bool = False
    fixes_centre: bool = False  # whether `grid` weighs the cell itself. If not, it has 0 there


def places(reach: int) -> tuple[Numbers, Numbers]:
    """The x and the y of each cell in range."""
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    return x, y


def figure(letter: str, reach: int) -> Weights:
    name, holds = FIGURES[letter]
    grid = holds(*places(reach)).astype(np.int64)
    grid[reach, reach] = 0
    return Weights(letter, name, grid, hexagonal=letter in ON_HEXAGONS)


def gaussian(reach: int) -> Weights:
    x, y = places(reach)
    return Weights("G", "Gaussian", (reach + 1 - abs(x)) * (reach + 1 - abs(y)), fixes_centre=True)
