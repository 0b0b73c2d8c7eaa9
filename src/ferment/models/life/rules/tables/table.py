"""What a rule table is once it has been read: decision trees, and how its states look."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.core.model.appearance import Ink
from ferment.util.errors import BadInput

MAX_BRANCHES = 1 << 23  # of a table's trees: their nodes times its states
MAX_TREES = 1024  # so that table.frag stays below llvmpipe's limit on loops

Place = tuple[int, int]
Level = NDArray[np.int32]  # [node, state]
Line = tuple[int, str]  # its number, and its text without the comment

C, N, NE, E, SE, S, SW, W, NW = (0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)


class TableError(BadInput):
    """Whoever knows the file puts its name in front."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line = line
        self.cause = cause


class Trees(NamedTuple):
    """From a root on, the state of one cell picks a node of the next level, and at the last a *leaf*.

    The leaf s + 1 is the new state s, and 0 leaves the cell to the next tree. Most tables need only one.
    """

    inputs: tuple[Place, ...]  # the cell that each level asks about
    levels: tuple[Level, ...]
    roots: tuple[int, ...]
    hexagonal: bool = False
    strays: tuple[Line, ...] = ()  # text that means nothing, and that Golly passes over

    def walk(self, around: Sequence[NDArray[np.uint8]]) -> NDArray[np.uint8]:
        """The new states of some cells, given for each of `inputs` the states there."""
        leaves = np.zeros(around[0].shape, np.int32)
        for root in self.roots:
            nodes = np.full_like(leaves, root)
            for level, states in zip(self.levels, around, strict=True):
                nodes = level[nodes, states]
            leaves = np.where(leaves > 0, leaves, nodes)
        return (leaves - 1).astype(np.uint8)


@dataclass(frozen=True)
class Table:
    """Engines ask it what they ask a Rule."""

    name: str
    text: str
    trees: Trees = field(compare=False)
    about: str = field(compare=False)
    names: tuple[str, ...] = field(compare=False)  # of the states
    inks: tuple[Ink, ...] = field(compare=False)

    range: ClassVar[int] = 1
    larger: ClassVar[bool] = False
    marked: ClassVar[int] = 0

    @property
    def states(self) -> int:
        return len(self.names)

    @property
    def hexagonal(self) -> bool:
        return self.trees.hexagonal

    @cached_property
    def fills_space(self) -> bool:
        return bool(self.trees.walk([np.zeros(1, np.uint8)] * len(self.trees.inputs)).item())

    @property
    def stays_blank(self) -> bool:
        return not self.fills_space

    def background(self, generation: int) -> int:
        return 0

    def keeps_background(self, generations: int) -> bool:
        return True
