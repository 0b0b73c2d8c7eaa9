"""Draws a model's code in pieces that are short even if every cell in them does its worst.

The worst case is known from the text. For a loop that the cells decide it is the whole limit of turns, which would
make the pieces tiny. Such code is drawn with a lower limit first, and again with a higher one if any cell meets that.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ferment.geometry.grid import Box
from ferment.gl.calls import raw
from ferment.gl.commands.banding import SECONDS, Banding
from ferment.gl.commands.draws import Draw, submit
from ferment.gl.device import device
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.cellwise.gpu.fault_search import TRY_AGAIN, TexelSearch
from ferment.models.cellwise.gpu.passes import Shader
from ferment.models.cellwise.language.costs import MAX_TURNS, Cost
from ferment.util.work import Work

LOWER_LIMITS = (256, 4096)
WORST_SECONDS = 0.5  # that the device's `draw_operations` take
MIN_GAIN = 4  # how many times fewer pieces a lower limit must give, as it costs a search and a wait


class BoundedDraws:
    """Draws one shader, and remembers its timings and which limits of turns have been too low."""

    def __init__(self, shader: Shader, shaders: Shaders, search: TexelSearch) -> None:
        self._shader = shader
        self._shaders = shaders
        self._search = search
        self._banding = Banding()
        self._limits = list(LOWER_LIMITS) if shader.lowers_limit else []  # those that no cell has met

    def draw(
        self,
        framebuffer: Any,
        areas: Sequence[Box],
        uniforms: Mapping[str, Any],
        cost: Cost,
        cuts: tuple[Target, int | None],
    ) -> Work:
        """Draw some areas, and yield between pieces.

        `cost` is the worst for one cell. `cuts` is the target, and its word that tells of a cut loop.
        """
        target, cut_word = cuts
        operations = device().draw_operations
        always_safe = operations // max(1, cost.work)
        while self._limits and cut_word is not None:
            safe = operations // ((self._limits[0] + 1) * cost.operations)
            useful = min(safe, 2 * self._banding.texels, sum(area.size.area for area in areas))
            if useful < MIN_GAIN * always_safe:
                break
            yield from self._draw(framebuffer, areas, {**uniforms, "turn_limit": self._limits[0]}, safe)
            if not self._search.finds(target, cut_word, TRY_AGAIN, TRY_AGAIN).get():
                return
            del self._limits[:1]
            self._banding = Banding()  # its timings were of lighter work
            yield
        yield from self._draw(framebuffer, areas, {**uniforms, "turn_limit": MAX_TURNS}, always_safe)

    def _draw(self, framebuffer: Any, areas: Sequence[Box], uniforms: Mapping[str, Any], most: int) -> Iterator[None]:
        def draw(piece: Box, cost: float) -> None:
            self._shaders.draw(self._shader.file, framebuffer, piece, uniforms, self._shader.defines, cost)
            if 2 * piece.size.area > most:
                submit(Draw([(raw().glFlush, ())], []))  # a watchdog times all that the driver hands over together

        for area in areas:
            yield from self._banding.draw(area, draw, most, least=int(most * SECONDS / WORST_SECONDS))
