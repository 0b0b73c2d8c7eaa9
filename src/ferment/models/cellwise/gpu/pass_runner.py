"""Draws the shaders of a model file in pieces that are short enough for any driver."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ferment.geometry.grid import Box, Size
from ferment.gl.engine import bands
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.cellwise.code.model_code import Code
from ferment.models.cellwise.gpu.bounded_draws import BoundedDraws
from ferment.models.cellwise.gpu.fault_search import TexelSearch
from ferment.models.cellwise.gpu.passes import Shader

PLAIN_COST = 1 / 2  # in the units of `bands`, of a rule with no loop


class PassRunner:
    def __init__(self, shaders: Shaders, code: Code, size: Size, search: TexelSearch, parameters: Any) -> None:
        self._shaders = shaders
        self._code = code
        self._size = size
        self._search = search
        self._parameters = parameters
        self._bounded_draws: dict[tuple[str, tuple[str, ...]], BoundedDraws] = {}  # of each heavy shader

    def configure(self, parameters: Any) -> None:
        before = self._parameters.as_dict()
        self._parameters = parameters
        if any(abs(value) > 2 * abs(before[name]) for name, value in parameters.as_dict().items()):
            self._bounded_draws.clear()  # it may be a loop's bound

    def draw_bands(
        self, shader: Shader, framebuffer: Any, area: Box, uniforms: Mapping[str, Any], cost: float = PLAIN_COST
    ) -> Iterator[None]:
        """Draw a light shader, and yield between bands."""
        for band in bands(area, cost):
            if band.y:
                yield
            self._shaders.draw(shader.file, framebuffer, band, uniforms, shader.defines, cost)

    def draw_bounded(
        self,
        shader: Shader,
        framebuffer: Any,
        areas: Sequence[Box],
        uniforms: Mapping[str, Any],
        cuts: tuple[Target, int | None],
    ) -> Iterator[None]:
        """Draw a heavy shader, as `BoundedDraws.draw` does."""
        key = shader.file, shader.functions
        if key not in self._bounded_draws:
            self._bounded_draws[key] = BoundedDraws(shader, self._code, self._shaders, self._search)
        settings = {**self._parameters.as_dict(), "size": self._size}
        return self._bounded_draws[key].draw(framebuffer, areas, uniforms, settings, cuts)
