"""Larger than Life in a long square or diamond, by running sums, at nearly the same cost for any range.

A square takes one pass down the columns and one along the rows. shaders/life/steppers/running.glsl has the drawing.
For a diamond the grid is turned by 45 degrees, stepped as for a square, and turned back.
"""

from collections.abc import Generator
from functools import lru_cache
from math import isqrt
from typing import Any, ClassVar

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box, Size
from ferment.gl.device import DeviceProfile, device
from ferment.gl.engine import squares
from ferment.gl.shaders import Shaders
from ferment.gl.shading.specialisation import ProgramSet, ProgramSpec
from ferment.gl.target import Target, holding
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.states import fading_defines
from ferment.models.life.gpu.steppers.base import (
    PART_OF_STEP,
    StepRequest,
    as_passes,
    single_step_defines,
    single_step_uniforms,
)
from ferment.models.life.gpu.steppers.column_sums import LONGEST_SHORT_RANGE
from ferment.models.life.gpu.steppers.intervals import interval_uniforms
from ferment.models.life.gpu.tiles import HALO, TILE, texels_under
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import Neighbourhood, Rule

COLUMNS_SHADER = "life/steppers/columns.frag"
SQUARE_SHADER = "life/steppers/square.frag"
LAYERS = ("above", "entering", "leaving", "sums")
COST = 2  # of each pass, as for `bands`
MIN_TURNED_SIDE = 256  # in cells. Smaller pieces would be mostly halo


def has_running_sums(rule: AnyRule) -> bool:
    if not isinstance(rule, Rule) or rule.weights:
        return False
    return rule.neighbourhood in (Neighbourhood.SQUARE, Neighbourhood.DIAMOND) and rule.range > LONGEST_SHORT_RANGE


class RunningSums:
    name: ClassVar[str] = "running sums"

    def __init__(self) -> None:
        self._columns: Target | None = None
        self._turned: Target | None = None
        self._stepped: Target | None = None

    def supports(self, request: StepRequest) -> bool:
        return has_running_sums(request.rule)

    def pays_off(self, request: StepRequest, device: DeviceProfile) -> bool:
        return True

    def generations(self, request: StepRequest) -> int:
        return 1

    def program_set(self, request: StepRequest) -> ProgramSet:
        rule = request.rule
        columns = {"RANGE": rule.range} if request.specialised else {}
        square = dict(_rule_defines(rule)) if request.specialised else {}
        if _is_square(rule):  # for a diamond, turning back heeds the walls and the dying
            square |= _edge_defines(request)
        programs = [ProgramSpec(COLUMNS_SHADER, columns), ProgramSpec(SQUARE_SHADER, square)]
        passes = 2 if _is_square(rule) else 10  # a turned piece has four times the area
        return ProgramSet(programs, programs, passes * COST / TILE.area)

    def step(self, grid: BitGrid, request: StepRequest) -> Generator[Pass, None, int]:
        request.fill_halo(grid.bit_planes, 1)
        values = single_step_uniforms(grid, request) | _rule_uniforms(request.rule)
        if _is_square(request.rule):
            for piece in squares(request.area, COST):
                self._step_square(grid.shaders, request, grid.alive.back, piece, values)
                yield PART_OF_STEP
        else:
            for piece in _pieces_to_turn(request.area):
                self._step_diamond(grid.shaders, request, grid.alive.back, piece, values)
                yield PART_OF_STEP
        yield from as_passes(grid.age(request.area))
        return 1

    def release(self) -> None:
        for target in filter(None, (self._columns, self._turned, self._stepped)):
            target.release()
        self._columns = self._turned = self._stepped = None

    def _step_square(
        self, shaders: Shaders, request: StepRequest, into: Target, piece: Box, values: dict[str, Any]
    ) -> None:
        columns, square = self.program_set(request).programs
        halo = _halo(request.rule)
        stored = Box(0, 0, piece.width + 2 * halo.width, piece.height)
        self._columns = holding(self._columns, stored.size, "u4", len(LAYERS))
        values = values | {"first_tile": (piece.x - HALO.width - halo.width, piece.y - HALO.height)}
        shaders.draw(columns.shader, self._columns.framebuffer, stored, values, columns.defines, COST)
        values |= zip(LAYERS, self._columns.textures, strict=True)
        shaders.draw(square.shader, into.framebuffer, piece, values, square.defines, COST)

    def _step_diamond(
        self, shaders: Shaders, request: StepRequest, into: Target, piece: Box, values: dict[str, Any]
    ) -> None:
        x, y = (piece.x - HALO.width) * TILE.width, (piece.y - HALO.height) * TILE.height
        width, height = piece.width * TILE.width, piece.height * TILE.height
        area = texels_under(Box(0, 0, width + height, width + height))
        size = Size(area.right + HALO.width, area.bottom + HALO.height)
        self._turned = holding(self._turned, size, "u4")
        self._stepped = holding(self._stepped, size, "u4")
        values = values | {"piece": (x, y, width, height)}
        across, down = _halo(request.rule)
        with_halo = Box.between(area.x - across, area.y - down, area.right + across, area.bottom + down)
        shaders.draw("life/steppers/turn.frag", self._turned.framebuffer, with_halo, values)
        self._step_square(shaders, request, self._stepped, area, values | {"cells": self._turned.texture})
        values["turned"] = self._stepped.texture
        shaders.draw("life/steppers/turn_back.frag", into.framebuffer, piece, values, _edge_defines(request))


def _is_square(rule: AnyRule) -> bool:
    return isinstance(rule, Rule) and rule.neighbourhood is Neighbourhood.SQUARE


def _halo(rule: AnyRule) -> Size:
    """In tiles."""
    return Size(rule.range // TILE.width + 1, rule.range // TILE.height + 1)


def _edge_defines(request: StepRequest) -> dict[str, object]:
    return fading_defines(request.rule) | single_step_defines(request)


@lru_cache(maxsize=16)
def _rule_uniforms(rule: Rule) -> dict[str, Any]:
    return {"range": rule.range, **interval_uniforms(rule.counting_centre(True))}


@lru_cache(maxsize=16)
def _rule_defines(rule: Rule) -> dict[str, object]:
    total_bits = (rule.counting_centre(True).most + 2).bit_length()
    return {"RANGE": rule.range, "INTERVAL_COUNT": _rule_uniforms(rule)["interval_count"], "TOTAL_BITS": total_bits}


def _pieces_to_turn(area: Box) -> list[Box]:
    """A piece is turned into a square as wide as its two sides together, so none may be long and thin."""
    shorter = min(area.width * TILE.width, area.height * TILE.height)
    side = min(max(shorter, MIN_TURNED_SIDE), isqrt(device().draw_texels * TILE.area // COST) // 2)
    width, height = (_equal_part(whole, max(1, side // tile)) for whole, tile in zip(area.size, TILE, strict=True))
    return area.cut_into(width, height)


def _equal_part(whole: int, most: int) -> int:
    return -(-whole // -(-whole // most))
