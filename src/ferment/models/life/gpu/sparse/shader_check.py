"""Refuses edited shaders that an open world would run wrongly.

An open world steps only the cells near a change, and not at their own coordinates. That is right only for shaders that
leave empty space alone, and treat all places alike.
"""

from collections.abc import Iterator

import numpy as np

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box, Size
from ferment.gl.shaders import Shaders
from ferment.models.life.gpu.bit_grid import BitGrid, StepRequest, to_states
from ferment.models.life.gpu.steppers.kernel import Walls
from ferment.models.life.gpu.steppers.tuning import Tuner
from ferment.models.life.gpu.tiles import TILE, unpack
from ferment.models.life.rules.lookup import AnyRule
from ferment.util.errors import BadInput

SOUP_SIDE = 32


def check_edited_shaders(
    shaders: Shaders, rule: AnyRule, generation: int, length: int, specialise: bool | None
) -> Iterator[Pass]:
    """Try four copies of a soup on a small torus, for one generation and then for `length` more."""
    margin = (1 + length) * rule.range + TILE.width
    side = -(-(SOUP_SIDE + 2 * margin) // TILE.width) * TILE.width
    soup = Box(margin, margin, SOUP_SIDE, SOUP_SIDE)
    quarter = np.full((side, side), rule.background(generation), np.uint8)
    quarter[soup.slices] = np.random.default_rng(0).integers(0, 2, soup.shape)
    board = BitGrid(shaders, Size(2 * side, 2 * side), rule)
    tuner = Tuner(shaders)
    try:
        board.alive.write(Box(0, 0, *board.size), np.tile(quarter, (2, 2)), True)
        done = 0
        for goal in (1, 1 + length):
            while done < goal:
                leg = StepRequest(board.alive.area, generation + done, goal - done, length, specialise, Walls.NONE, {})
                done += yield from board.step(leg, tuner, lambda plane, reach: plane.fill_halo(reach, True, 0))
                board.swap()
            if fault := _fault_in(board, soup.grown(done * rule.range), rule.background(generation + done)):
                raise BadInput(
                    f"the edited shaders {fault}, and an open grid steps only the cells near a change. "
                    "Choose a torus or a plane, or undo the edit."
                )
    finally:
        board.release()


def _fault_in(board: BitGrid, reached: Box, background: int) -> str:
    whole = Box(0, 0, *board.size)
    cells = to_states([unpack(plane.front.read(plane.area), whole) for plane in board.planes], board.rule)
    quarter = cells[: whole.height // 2, : whole.width // 2].copy()
    if not np.array_equal(cells, np.tile(quarter, (2, 2))):
        return "depend on a cell's position"
    quarter[reached.slices] = background
    return "change empty space" if (quarter != background).any() else ""
