"""Draws Revolution's own colours, or one of its fields along a scale."""

from collections.abc import Mapping
from typing import Any

from ferment.geometry.grid import Box
from ferment.gl.colour_tables import ColourTables
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target
from ferment.models.revolution.fields import CARRIED
from ferment.models.revolution.gpu.passes import COLOUR
from ferment.models.revolution.terms import Kind

VARIANTS: dict[str, Defines] = {
    "": {},
    "fear": {"SURVEYED": "FEAR", "LESS": 0, "CARRIER": "EMPTY"},
    "allies": {"SURVEYED": "CROWD", "LESS": 1, "CARRIER": "WHITE"},
    **{each.name: {"CARRIED": each.name.upper(), "CARRIER": Kind(*each.carriers or ()).name} for each in CARRIED},
}


class Colouring:
    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._tables = ColourTables()

    def draw(self, target: Target, area: Box, uniforms: Mapping[str, Any], cost: float) -> None:
        view = uniforms["view"]
        if scale := view.scale:
            tables = self._tables.texture([scale], uniforms)
            uniforms = {**uniforms, "colour_tables": tables, "scale_ends": (scale.least, scale.most)}
        self._shaders.draw(COLOUR.shader, target.framebuffer, area, uniforms, VARIANTS[view.name], cost)

    def release(self) -> None:
        self._tables.release()
