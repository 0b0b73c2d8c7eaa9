"""An object's apgcode, by which Catagolue and LifeWiki know it."""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Cells
from ferment.models.life.rules.rule import Rule, is_symmetric
from ferment.study.census.shapes import EmptySpace, Orbit, Shape

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
DIGIT_BYTES = np.frombuffer(DIGITS.encode(), np.uint8)
ZEROS = re.compile("0{2,39}")
STRIP = 5  # rows, of which a column is one digit
# The least turn of the lattice, as it acts on a row (x, y), and how many make a whole one.
SQUARE_TURN = np.array([[0, 1], [-1, 0]]), 4
HEXAGONAL_TURN = np.array([[1, 1], [-1, 0]]), 6


def apgcode(orbit: Orbit, space: EmptySpace) -> str:
    """Return an object's apgcode. Of all phases and orientations it takes the shortest text, and of those the first."""
    rule = space.rule
    assert isinstance(rule, Rule)
    bit_planes = (rule.states - 1).bit_length()
    phases = [
        shape
        for generation, shape in enumerate(orbit.phases, space.generation)
        if rule.background(generation) == rule.background(0)
    ]
    texts = (
        "_".join(_wechsler(cells >> bit & 1) for bit in range(bit_planes))
        for shape in phases
        for cells in _orientations(shape, rule)
    )
    text = min(texts, key=lambda text: (len(text), text))
    if orbit.dx or orbit.dy:
        return f"xq{len(orbit.phases)}_{text}"
    if len(orbit.phases) > 1:
        return f"xp{len(orbit.phases)}_{text}"
    return f"xs{np.count_nonzero(orbit.phases[0].cells)}_{text}"


def growth_code(populations: NDArray[np.int64]) -> str:
    """Return Catagolue's name for a gun or a puffer, from its populations over three periods.

    The name holds the least period after which they gain the same again, the period of the gains, and sums of those.
    """

    def least_period(series: NDArray[np.int64], order: int) -> int:
        whole = len(populations) // 3
        for period in (period for period in range(1, whole) if whole % period == 0):
            if not np.diff(series.reshape(-1, period), order, axis=0).any():
                return period
        return whole

    period = least_period(populations, 2)
    gain_period = least_period(populations[period:] - populations[:-period], 1)
    gains = (populations[gain_period:] - populations[:-gain_period])[:period].tolist()
    total, squares, cubes = (sum(gain**power for gain in gains) for power in (1, 2, 3))
    digest = hashlib.md5(f"{squares}#{cubes}".encode(), usedforsecurity=False).hexdigest()
    return f"yl{period}_{gain_period}_{total}_{digest}"


def _orientations(shape: Shape, rule: Rule) -> Iterator[Cells]:
    points = shape.points
    for turn in _symmetries(rule):
        yield Shape.of(np.column_stack([points[:, :2] @ turn, points[:, 2]])).cells


@lru_cache(maxsize=16)
def _symmetries(rule: Rule) -> list[NDArray[Any]]:
    """Return the rotations and reflections that leave the rule the same. Any other makes a different object."""
    least, count = HEXAGONAL_TURN if rule.hexagonal else SQUARE_TURN
    rotations = [np.linalg.matrix_power(least, times) for times in range(count)]
    turns = [*rotations, *(rotation[:, ::-1] for rotation in rotations)]
    return [turn for turn in turns if is_symmetric(rule, (tuple(turn[0].tolist()), tuple(turn[1].tolist())))]


def _wechsler(bits: NDArray[Any]) -> str:
    """Encode bits in the extended Wechsler format: z separates strips, and w, x and y stand for runs of zeros."""
    columns = np.add.reduceat(bits << (np.arange(len(bits)) % STRIP)[:, None], np.arange(0, len(bits), STRIP))
    strips = (digits.tobytes().decode().rstrip("0") for digits in DIGIT_BYTES[columns])
    return ZEROS.sub(_zeros, "z".join(strips)).rstrip("z") or "0"


def _zeros(run: re.Match[str]) -> str:
    return {2: "w", 3: "x"}.get(len(run[0])) or "y" + DIGITS[len(run[0]) - 4]
