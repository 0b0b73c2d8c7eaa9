"""A world as the writers of pattern files see it."""

from collections.abc import Callable
from dataclasses import dataclass

from ferment.geometry.grid import Box, Cells
from ferment.util.errors import BadInput


@dataclass(frozen=True)
class Export:
    """What a writer is given: what a pattern file holds, and a way to read the cells a part at a time."""

    rule: str
    states: int
    box: Box
    parts: list[Box]  # outside which all is empty. They count from the top left of `box`, as `read` does.
    read: Callable[[Box], Cells]
    generation: int = 0
    comments: tuple[str, ...] = ()
    appendix: str = ""  # the rule's own text, if its name is not enough, and any notes


class Unfit(BadInput):
    """A writer raises it if its format cannot hold the world, and RLE can."""
