"""Steps a rule table on the GPU, by walking its tree in a texture."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import new_texture
from ferment.models.life.gpu.bit_plane import BitPlane, backs
from ferment.models.life.gpu.steppers.kernel import fading_defines
from ferment.models.life.rules.tables.table import Table

BRANCHES_ACROSS = 4096  # as table.frag reads them
MAX_JOINED = 1 << 18  # branches, if levels are to be joined. More would fall out of the caches
MATCHED = 1 << 9  # marks a leaf that has a state
MAX_DRAWN = 8  # planes in one draw
LOOKUP_COST = 3  # of one for each cell of a tile


class Flat(NamedTuple):
    """A table's trees as table.frag walks them."""

    branches: NDArray[np.uint32]  # the roots come first. Each holds where its node's own begin, or else a leaf
    joined: int  # the levels that one lookup passes


@lru_cache(maxsize=8)
def flattened(table: Table) -> Flat:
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
    planes = (states == 1) | np.maximum(states - 1, 0) << 1  # a bit for each, as board.py stores a state
    parts.append(np.where(states < 0, 0, MATCHED | planes))
    branches = np.zeros((-(-starts[-1] // BRANCHES_ACROSS), BRANCHES_ACROSS), np.uint32)
    branches.flat[: starts[-1]] = np.concatenate([part.ravel() for part in parts])
    return Flat(branches, joined)


class TableStepper:
    def __init__(self, shaders: Shaders, table: Table) -> None:
        self._shaders = shaders
        flat = flattened(table)
        inputs = table.trees.inputs
        trees = len(table.trees.roots)
        self._branches = new_texture(Box.of(flat.branches).size, data=flat.branches, channels=1)
        self._uniforms = {"branches": self._branches, "tree_count": trees, "fills_space": table.fills_space}
        self._defines = {
            "INPUTS": len(inputs),
            "ORDER": ",".join(str(4 + dx + 3 * dy) for dx, dy in inputs),
            "JOINED": flat.joined,
            **fading_defines(table, compiled=True),
        }
        if trees > 1:
            self._defines["MANY_TREES"] = 1
        self._cost = LOOKUP_COST * (1 + trees * len(inputs) / flat.joined)

    def draw(
        self, planes: Sequence[BitPlane], area: Box, uniforms: Mapping[str, Any], walls: Defines
    ) -> Iterator[None]:
        """All the planes' backs."""
        defines = {**self._defines, **walls}
        for first in range(0, len(planes), MAX_DRAWN):
            values = {**uniforms, **self._uniforms, "first_plane": first}
            with backs(planes[first : first + MAX_DRAWN]) as framebuffer:
                for band in bands(area, self._cost):
                    self._shaders.draw("life/steppers/table.frag", framebuffer, band, values, defines, self._cost)
                    yield

    def release(self) -> None:
        self._branches.release()
