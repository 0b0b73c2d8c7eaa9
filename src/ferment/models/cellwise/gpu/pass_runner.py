"""Draws the shaders of a model file in pieces that are short enough for any driver."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

from ferment.geometry.grid import Box, Size
from ferment.gl.engine import bands
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.cellwise.code.model_code import Code
from ferment.models.cellwise.gpu.bounded_draws import BoundedDraws
from ferment.models.cellwise.gpu.fault_search import TexelSearch
from ferment.models.cellwise.gpu.passes import Shader
from ferment.models.cellwise.language.costs import Cost
from ferment.util.work import Work

PLAIN_COST = 1 / 2  # in the units of `bands`, of a rule with no loop


class PassRunner:
    def __init__(self, shaders: Shaders, code: Code, size: Size, search: TexelSearch) -> None:
        self._shaders = shaders
        self._code = code
        self._size = size
        self._search = search
        self.settings: Sequence[Mapping[str, Any]] = []  # the worlds' parameters, as the code sees them
        self._costs: dict[tuple[str, ...], Cost] = {}  # of some functions, in the world where they cost most
        self._bounded_draws: dict[Hashable, BoundedDraws] = {}  # of each heavy shader

    def configure(self, settings: Sequence[Mapping[str, Any]]) -> None:
        before, self.settings = _largest_numbers(self.settings), settings
        self._costs = {}
        if any(value > 2 * before.get(name, 0) for name, value in _largest_numbers(settings).items()):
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
    ) -> Work:
        """Draw a heavy shader, as `BoundedDraws.draw` does."""
        key = shader.file, shader.functions, shader.is_first
        if key not in self._bounded_draws:
            self._bounded_draws[key] = BoundedDraws(shader, self._shaders, self._search)
        if shader.functions not in self._costs:
            costs = [self._code.cost(shader.functions, {**each, "size": self._size}) for each in self.settings]
            self._costs[shader.functions] = Cost(*map(max, zip(*costs, strict=True)))
        return self._bounded_draws[key].draw(framebuffer, areas, uniforms, self._costs[shader.functions], cuts)


def _largest_numbers(worlds: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    """The largest size of each parameter that is one number."""
    names = [name for world in worlds[:1] for name, value in world.items() if not isinstance(value, tuple)]
    return {name: max(abs(world[name]) for world in worlds) for name in names}
