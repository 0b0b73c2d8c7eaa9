"""The neighbourhoods of a table, and the other orders of its neighbours for which each transition also stands."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import permutations
from math import factorial, prod

import numpy as np
from numpy.typing import NDArray

from ferment.models.life.rules.tables.table import NE, NW, SE, SW, C, E, N, Place, S, W

# The cell, and then its neighbours as a transition lists them, which is round a ring.
INPUTS: dict[str, tuple[Place, ...]] = {
    "vonNeumann": (C, N, E, S, W),
    "Moore": (C, N, NE, E, SE, S, SW, W, NW),
    "hexagonal": (C, N, E, SE, S, W, NW),
    "oneDimensional": (C, W, E),
}
PERMUTE = "permute"
# The turns of the ring, and whether each may be mirrored.
GROUPS = {
    "none": (1, False),
    "reflect_horizontal": (1, True),
    "reflect": (2, False),
    "rotate2": (2, False),
    "rotate3": (3, False),
    "rotate4": (4, False),
    "rotate6": (6, False),
    "rotate8": (8, False),
    "rotate4reflect": (4, True),
    "rotate6reflect": (6, True),
    "rotate8reflect": (8, True),
}
OFFERED = {
    "vonNeumann": ("none", "rotate4", "rotate4reflect", "reflect_horizontal", PERMUTE),
    "Moore": ("none", "rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal", PERMUTE),
    "hexagonal": ("none", "rotate2", "rotate3", "rotate6", "rotate6reflect", PERMUTE),
    "oneDimensional": ("none", "reflect", PERMUTE),
}


def count_orders(symmetry: str, neighbours: Sequence[object]) -> int:
    """The length of `orders`, without making them."""
    if symmetry == PERMUTE:
        return factorial(len(neighbours)) // prod(map(factorial, Counter(neighbours).values()))
    return len(orders(symmetry, neighbours))


def orders(symmetry: str, neighbours: Sequence[object]) -> NDArray[np.int8]:
    """[order, neighbour]: whose entry each takes. Orders that only swap equal entries are left out."""
    return _orders(symmetry, tuple(neighbours.index(each) for each in neighbours))


@cache
def _orders(symmetry: str, firsts: tuple[int, ...]) -> NDArray[np.int8]:
    if symmetry == PERMUTE:
        return _permutations(tuple(sorted(firsts)))
    turns, mirrored = GROUPS[symmetry]
    size = len(firsts)
    ways = (1, -1) if mirrored else (1,)
    images = {
        tuple(firsts[(start + way * place) % size] for place in range(size))
        for start in range(0, size, size // turns)
        for way in ways
    }
    return np.array(sorted(images), np.int8)


@cache
def _permutations(entries: tuple[int, ...]) -> NDArray[np.int8]:
    return np.array(sorted(set(permutations(entries))), np.int8)
