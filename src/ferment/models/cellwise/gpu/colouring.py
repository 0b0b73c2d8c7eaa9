"""Colours the cells of a model file, by its own `colour` function or else by its first field."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box
from ferment.geometry.topology import Topology
from ferment.gl.engine import sampling_cost, sampling_uniforms
from ferment.gl.target import Target
from ferment.models.cellwise.gpu.pass_runner import PassRunner
from ferment.models.cellwise.gpu.passes import Passes
from ferment.util.work import Work

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

COLOURING_COST = 1 / 2  # of each cell


class Colouring:
    def __init__(self, model: "CellModel", passes: Passes, runner: PassRunner, grid: Box) -> None:
        self._model = model
        self._passes = passes
        self._runner = runner
        self._grid = grid
        self._inks: Target | None = None  # made when they are first drawn

    @property
    def uses_totals(self) -> bool:
        return (self._passes.inks or self._passes.colour).uses_totals

    def draw(self, target: Target, blocks: Box, uniforms: Mapping[str, Any], state: Mapping[str, Any]) -> Work:
        """As `GpuEngine.colour`. `state` has the uniforms through which the model's code sees the cells."""
        model = self._model
        values = {**sampling_uniforms(self._grid.size, blocks, uniforms), **state}
        values["ramp_ends"] = model.fields[0].range or (0, 1)
        values["state_inks"] = _packed_inks([uniforms[f"ink_{ink}"] for ink in model.appearance.state_inks])
        if self._passes.inks:
            self._inks = inks = self._inks or Target(self._grid.size, channels=1)
            areas = self._cells_of(blocks, uniforms["level"])
            yield from self._runner.draw_bounded(self._passes.inks, inks.framebuffer, areas, values, (inks, 0))
            values["inks"] = inks.texture
        cost = sampling_cost(uniforms["level"], COLOURING_COST)
        area = Box(0, 0, *blocks.size)
        yield from self._runner.draw_bands(self._passes.colour, target.framebuffer, area, values, cost)

    def release(self) -> None:
        if self._inks:
            self._inks.release()

    def _cells_of(self, blocks: Box, level: int) -> list[Box]:
        """Return the boxes of cells under some blocks, which may cross a torus's seams."""
        pieces = Edges.of(Topology.TORUS, self._grid.coarse(level).size).pieces(blocks)
        return [Box(*(number << level for number in place)).overlap(self._grid) for place, _ in pieces]


def _packed_inks(inks: list[tuple[float, float, float]]) -> list[list[int]]:
    """A word for each of 256 states."""
    channels = np.rint(255 * np.pad(inks, ((0, 256 - len(inks)), (0, 0)))).astype(np.uint32)
    return (channels @ np.array([1, 1 << 8, 1 << 16])).reshape(64, 4).tolist()
