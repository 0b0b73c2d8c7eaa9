"""Steps a rule table on the GPU, by walking its tree in a texture."""

from collections.abc import Generator
from functools import lru_cache
from typing import ClassVar, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box
from ferment.gl.device import DeviceProfile
from ferment.gl.engine import bands
from ferment.gl.shading.specialisation import ProgramSet, ProgramSpec
from ferment.gl.target import new_texture
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.states import fading_defines
from ferment.models.life.gpu.steppers.base import (
    PART_OF_STEP,
    StepRequest,
    single_step_defines,
    single_step_uniforms,
)
from ferment.models.life.gpu.tiles import TILE
from ferment.models.life.rules.tables.table import Table

SHADER = "life/steppers/table.frag"
BRANCHES_ACROSS = 4096  # as table.frag reads them
MAX_JOINED = 1 << 18  # branches, if levels are to be joined. More would fall out of the caches
MATCHED = 1 << 9  # marks a leaf that has a state
MAX_DRAWN = 8  # planes in one draw
LOOKUP_COST = 3  # of one for each cell of a tile


class FlatTrees(NamedTuple):
    """A table's trees as table.frag walks them."""

    branches: NDArray[np.uint32]  # the roots come first. Each holds where its node's own begin, or else a leaf
    joined: int  # the levels that one lookup passes


@lru_cache(maxsize=8)
def flattened(table: Table) -> FlatTrees:
    levels = table.trees.levels

    def size(joined: int) -> int:
        return sum(len(levels[n]) * table.states ** len(levels[n : n + joined]) for n in range(0, len(levels), joined))

    joined = next((count for count in (9, 5, 3, 2) if size(count) <= MAX_JOINED), 1)
    groups = [np.array([table.trees.roots], np.int32)]
    for first in range(0, len(levels), joined):
        group = levels[first]
        for level in levels[first + 1 : first + joined]:
            group = level[group].reshape(len(group), -1)
        groups.append(group)
    starts = np.cumsum([0, *(group.size for group in groups)])
    parts = [starts[n + 1] + groups[n] * groups[n + 1].shape[1] for n in range(len(groups) - 1)]
    states = groups[-1] - 1
    bit_planes = (states == 1) | np.maximum(states - 1, 0) << 1  # a bit for each, as states.py stores a state
    parts.append(np.where(states < 0, 0, MATCHED | bit_planes))
    branches = np.zeros((-(-starts[-1] // BRANCHES_ACROSS), BRANCHES_ACROSS), np.uint32)
    branches.flat[: starts[-1]] = np.concatenate([part.ravel() for part in parts])
    return FlatTrees(branches, joined)


class RuleTable:
    name: ClassVar[str] = "rule table"

    def __init__(self) -> None:
        self._branches: moderngl.Texture | None = None

    def supports(self, request: StepRequest) -> bool:
        return isinstance(request.rule, Table) and not request.specialised

    def pays_off(self, request: StepRequest, device: DeviceProfile) -> bool:
        return True

    def generations(self, request: StepRequest) -> int:
        return 1

    def program_set(self, request: StepRequest) -> ProgramSet:
        program = ProgramSpec(SHADER, _defines(request.rule) | single_step_defines(request))
        return ProgramSet([program], program, _cost(request.rule) / TILE.area)

    def step(self, grid: BitGrid, request: StepRequest) -> Generator[Pass, None, int]:
        table = request.rule
        assert isinstance(table, Table)
        branches = flattened(table).branches
        self._branches = self._branches or new_texture(Box.of(branches).size, data=branches, channels=1)
        request.fill_halo(grid.bit_planes, 1)
        uniforms = single_step_uniforms(grid, request)
        uniforms |= {"branches": self._branches, "tree_count": len(table.trees.roots), "fills_space": table.fills_space}
        defines, cost = self.program_set(request).programs[0].defines, _cost(table)
        for first in range(0, len(grid.bit_planes), MAX_DRAWN):
            framebuffer = grid.backs(grid.bit_planes[first : first + MAX_DRAWN])
            for band in bands(request.area, cost):
                grid.shaders.draw(SHADER, framebuffer, band, uniforms | {"first_plane": first}, defines, cost)
                yield PART_OF_STEP
        return 1

    def release(self) -> None:
        if self._branches:
            self._branches.release()
        self._branches = None


@lru_cache(maxsize=8)
def _defines(table: Table) -> dict[str, object]:
    inputs = table.trees.inputs
    defines = {
        "INPUTS": len(inputs),
        "ORDER": ",".join(str(4 + dx + 3 * dy) for dx, dy in inputs),
        "JOINED": flattened(table).joined,
        **fading_defines(table, specialised=True),
    }
    return defines | ({"MANY_TREES": 1} if len(table.trees.roots) > 1 else {})


@lru_cache(maxsize=8)
def _cost(table: Table) -> float:
    return LOOKUP_COST * (1 + len(table.trees.roots) * len(table.trees.inputs) / flattened(table).joined)
