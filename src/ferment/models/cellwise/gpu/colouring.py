"""Colours the cells of a model file: by its own `colour` function, or by one of its fields."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box
from ferment.geometry.topology import Topology
from ferment.gl.colour_tables import ColourTables
from ferment.gl.engine import sampling_cost, sampling_uniforms
from ferment.gl.target import Target
from ferment.models.cellwise.appearance import colour_rows, shown_numbers, shows_channels
from ferment.models.cellwise.gpu import glsl
from ferment.models.cellwise.gpu.given import GivenValues
from ferment.models.cellwise.gpu.pass_runner import PassRunner
from ferment.models.cellwise.gpu.passes import Passes, Shader
from ferment.util.work import Work

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

COLOURING_COST = 1 / 2  # of each cell


class Colouring:
    def __init__(self, model: "CellModel", passes: Passes, runner: PassRunner, given: GivenValues, grid: Box) -> None:
        self._model = model
        self._passes = passes
        self._runner = runner
        self._given = given
        self._grid = grid
        self._own = passes.inks or passes.colour
        self._rows = colour_rows(model.header)
        self._tables = ColourTables()  # a row for each field
        self._shown_table = ColourTables()  # of the scale that is shown, whose ends the user may have moved
        self._inks: Target | None = None  # made when they are first drawn

    def uses_totals(self, uniforms: Mapping[str, Any]) -> bool:
        return bool(self._own and self._own.uses_totals and not uniforms["view"].name)

    def draw(self, target: Target, blocks: Box, uniforms: Mapping[str, Any], state: Mapping[str, Any]) -> Work:
        """As `GpuEngine.colour`. `state` has the uniforms through which the model's code sees the cells."""
        view = uniforms["view"]
        values = {**sampling_uniforms(self._grid.size, blocks, uniforms), **state}
        values["colour_tables"] = self._tables.texture(self._rows, uniforms)
        if view.name or not self._own:
            shader = self._field_shader(view.name)
            if view.scale:
                values["scale_ends"] = view.scale.least, view.scale.most
                values["colour_tables"] = self._shown_table.texture([view.scale], uniforms)
        else:
            shader = self._own
            values |= yield from self._given.convolving(shader, state)
        if shader is self._passes.inks:
            self._inks = inks = self._inks or Target(self._grid.size, channels=1)
            areas = self._cells_of(blocks, uniforms["level"])
            yield from self._runner.draw_bounded(shader, inks.framebuffer, areas, values, (inks, 0))
            values["inks"] = inks.texture
            shader = self._plain_shader(FROM_INKS=1)
        cost = sampling_cost(uniforms["level"], COLOURING_COST)
        yield from self._runner.draw_bands(shader, target.framebuffer, Box(0, 0, *blocks.size), values, cost)

    def release(self) -> None:
        self._tables.release()
        self._shown_table.release()
        if self._inks:
            self._inks.release()

    def _field_shader(self, view: str) -> Shader:
        fields = self._model.fields
        if not view and shows_channels(self._model.header):
            return self._plain_shader(CHANNELS=f"({glsl.as_vec4(fields[0])}).rgb")
        field, index = shown_numbers(fields)[view or fields[0].name]
        value = glsl.member(field) + ("" if index is None else f"[{index}]")
        if field.states:
            return self._plain_shader(STATE=value, STATE_ROW=fields.index(field))
        return self._plain_shader(AMOUNT=glsl.as_amount(field, value))

    def _plain_shader(self, **defines: object) -> Shader:
        return Shader((), "cellwise/colour.frag", {**self._passes.cell, **defines})

    def _cells_of(self, blocks: Box, level: int) -> list[Box]:
        """Return the boxes of cells under some blocks, which may cross a torus's seams."""
        pieces = Edges.of(Topology.TORUS, self._grid.coarse(level).size).pieces(blocks)
        return [Box(*(number << level for number in place)).overlap(self._grid) for place, _ in pieces]
