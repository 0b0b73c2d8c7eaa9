"""Refuses edited shaders that an open world would run wrongly.

An open world steps only the cells near a change, and not at their own coordinates. That is right only for shaders that
leave empty space alone, and treat all places alike.
"""

from collections.abc import Iterator

import numpy as np

from ferment.core.engine.base import Pass, StepperChoice
from ferment.geometry.grid import Box, Size
from ferment.gl.shaders import Shaders
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.states import to_states
from ferment.models.life.gpu.steppers.base import StepRequest
from ferment.models.life.gpu.steppers.chooser import StepperChooser
from ferment.models.life.gpu.tiles import TILE, unpack
from ferment.models.life.rules.lookup import AnyRule
from ferment.util.errors import BadInput

SOUP_SIDE = 32


def check_edited_shaders(
    shaders: Shaders, rule: AnyRule, generation: int, length: int, choice: StepperChoice
) -> Iterator[Pass]:
    """Try four copies of a soup on a small torus, for one generation and then for `length` more."""
    room = (1 + length) * rule.range + TILE.width
    side = -(-(SOUP_SIDE + 2 * room) // TILE.width) * TILE.width
    soup = Box(room, room, SOUP_SIDE, SOUP_SIDE)
    quarter = np.full((side, side), rule.background(generation), np.uint8)
    quarter[soup.slices] = np.random.default_rng(0).integers(0, 2, soup.shape)
    grid = BitGrid(shaders, Size(2 * side, 2 * side), rule)
    chooser = StepperChooser(shaders)
    try:
        grid.alive.write(Box(0, 0, *grid.size), np.tile(quarter, (2, 2)), True)
        done = 0
        for goal in (1, 1 + length):
            while done < goal:
                request = StepRequest(rule, grid.alive.area, generation + done, goal - done, halo_filler=_wrap)
                done += yield from chooser.step(grid, request, choice, length)
                grid.swap()
            if fault := _fault_in(grid, soup.grown(done * rule.range), rule.background(generation + done)):
                raise BadInput(
                    f"the edited shaders {fault}, and an open grid steps only the cells near a change. "
                    "Choose a torus or a plane, or undo the edit."
                )
    finally:
        chooser.release()
        grid.release()


def _wrap(bit_plane: BitPlane, depth: int) -> None:
    bit_plane.fill_halo(depth, True, 0)


def _fault_in(grid: BitGrid, reached: Box, background: int) -> str:
    whole = Box(0, 0, *grid.size)
    cells = to_states([unpack(bit_plane.front.read(bit_plane.area), whole) for bit_plane in grid.bit_planes], grid.rule)
    quarter = cells[: whole.height // 2, : whole.width // 2].copy()
    if not np.array_equal(cells, np.tile(quarter, (2, 2))):
        return "depend on a cell's position"
    quarter[reached.slices] = background
    return "change empty space" if (quarter != background).any() else ""
