"""Steps the long-range squares and diamonds of Larger than Life by running sums."""

from collections.abc import Iterator, Mapping, Sequence
from math import isqrt
from typing import Any

from ferment.geometry.grid import Box, Size
from ferment.gl.device import device
from ferment.gl.engine import squares
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target, holding
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.steppers.kernel import LONGEST_SHORT_RANGE, fading_defines, interval_uniforms
from ferment.models.life.gpu.tiles import MARGIN, TILE, texels_under
from ferment.models.life.rules.rule import Neighbourhood, Rule

LAYERS = ("above", "entering", "leaving", "sums")
COST = 2  # of each pass, as for `bands`
LARGE_PIECE = 1 << 13  # texels, from which it repays compiling the range in
MIN_TURNED_SIDE = 256  # in cells. Smaller pieces would be mostly rim


def has_running_sums(rule: Rule) -> bool:
    is_straight = rule.neighbourhood in (Neighbourhood.SQUARE, Neighbourhood.DIAMOND)
    return is_straight and not rule.weights and rule.range > LONGEST_SHORT_RANGE


class RunningSums:
    def __init__(self, shaders: Shaders, rule: Rule) -> None:
        self._shaders = shaders
        self._rule = rule
        self._uniforms = {"range": rule.range, **interval_uniforms(rule.counting_centre(True))}
        self._rim = Size(rule.range // TILE.width + 1, rule.range // TILE.height + 1)  # in tiles
        self._range = {"RANGE": rule.range}
        total_bits = (rule.counting_centre(True).most + 2).bit_length()
        self._own = {**self._range, "INTERVAL_COUNT": self._uniforms["interval_count"], "TOTAL_BITS": total_bits}
        self._columns: Target | None = None
        self._turned: Target | None = None
        self._stepped: Target | None = None

    def draw(
        self, planes: Sequence[BitPlane], area: Box, uniforms: Mapping[str, Any], walls: Defines
    ) -> Iterator[None]:
        """The live plane's back."""
        values = {**uniforms, **self._uniforms}
        defines = {**fading_defines(self._rule), **walls}
        is_square = self._rule.neighbourhood is Neighbourhood.SQUARE
        step = self._step_square if is_square else self._step_diamond
        for piece in squares(area, COST) if is_square else _pieces_to_turn(area):
            step(planes[0].back, piece, values, defines)
            yield

    def release(self) -> None:
        for target in filter(None, (self._columns, self._turned, self._stepped)):
            target.release()

    def _step_square(self, into: Target, piece: Box, values: dict[str, Any], defines: Defines) -> None:
        stored = Box(0, 0, piece.width + 2 * self._rim.width, piece.height)
        self._columns = holding(self._columns, stored.size, "u4", len(LAYERS))
        values = values | {"first_tile": (piece.x - MARGIN.width - self._rim.width, piece.y - MARGIN.height)}
        own = {**self._own, **defines}
        compiled = piece.size.area >= LARGE_PIECE and self._shaders.can_afford("life/steppers/square.frag", own)
        columns = self._range if compiled else {}
        self._shaders.draw("life/steppers/columns.frag", self._columns.framebuffer, stored, values, columns, COST)
        values |= zip(LAYERS, self._columns.textures, strict=True)
        self._shaders.draw(
            "life/steppers/square.frag", into.framebuffer, piece, values, own if compiled else defines, COST
        )

    def _step_diamond(self, into: Target, piece: Box, values: dict[str, Any], defines: Defines) -> None:
        x, y = (piece.x - MARGIN.width) * TILE.width, (piece.y - MARGIN.height) * TILE.height
        width, height = piece.width * TILE.width, piece.height * TILE.height
        area = texels_under(Box(0, 0, width + height, width + height))
        size = Size(area.right + MARGIN.width, area.bottom + MARGIN.height)
        self._turned = holding(self._turned, size, "u4")
        self._stepped = holding(self._stepped, size, "u4")
        values = values | {"piece": (x, y, width, height)}
        across, down = self._rim
        with_rim = Box.between(area.x - across, area.y - down, area.right + across, area.bottom + down)
        self._shaders.draw("life/steppers/turn.frag", self._turned.framebuffer, with_rim, values)
        self._step_square(self._stepped, area, values | {"cells": self._turned.texture}, {})
        self._shaders.draw(
            "life/steppers/turn_back.frag", into.framebuffer, piece, values | {"turned": self._stepped.texture}, defines
        )


def _pieces_to_turn(area: Box) -> list[Box]:
    """A piece is turned into a square as wide as its two sides together, so none may be long and thin."""
    shorter = min(area.width * TILE.width, area.height * TILE.height)
    side = min(max(shorter, MIN_TURNED_SIDE), isqrt(device().draw_texels * TILE.area // COST) // 2)
    width, height = (_equal_part(whole, max(1, side // tile)) for whole, tile in zip(area.size, TILE, strict=True))
    return area.cut_into(width, height)


def _equal_part(whole: int, most: int) -> int:
    return -(-whole // -(-whole // most))
