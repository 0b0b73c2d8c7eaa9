"""Compute shaders that stream down strips of the grid, for two-state and Generations rules of range 1 that count.

A piece of the grid, with a halo as deep as the step has generations, is copied into a buffer. Launches of
life/steppers/strips.comp take it on a few generations each, from one buffer to another, and it is copied back. The
grid's own halo deals with the edges, so any size and topology will do. life/steppers/strips.glsl has the layout.
"""

from collections.abc import Generator, Iterator
from typing import ClassVar, NamedTuple

import moderngl

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box
from ferment.gl.context import may_use_compute
from ferment.gl.device import DeviceProfile, device
from ferment.gl.engine import squares
from ferment.gl.shaders import Defines
from ferment.gl.shading.specialisation import ProgramSet, ProgramSpec
from ferment.gl.target import TEXEL_BYTES, largest_buffer, new_buffer
from ferment.models.life.gpu.bit_grid import BitGrid
from ferment.models.life.gpu.states import age_planes, fading_defines
from ferment.models.life.gpu.steppers.base import PART_OF_STEP, SHORT_PROGRAM, StepRequest, Walls
from ferment.models.life.gpu.steppers.range_one import (
    backgrounds,
    kernel_for,
    runs_in_step_shader,
    specialised_identity,
)
from ferment.models.life.gpu.tiles import HALO, TILE
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import Rule

SHADER = "life/steppers/strips.comp"
TO_STRIPS = "life/steppers/to_strips.comp"
FROM_STRIPS = "life/steppers/from_strips.comp"
CONWAY = Rule(frozenset({3}), frozenset({2, 3}))
OWN_CELLS = 120  # of an element's 128
SPARE_ROWS = 5  # one above a bit plane's first, and those that a strip loads beyond its last
MIN_STRIP_ROWS, MAX_STRIP_ROWS = 16, 256  # shorter strips are mostly halo, and longer ones gain no more
MIN_GENERATIONS = 16  # in a step, to repay the copying
COST = 1 / 2  # of a launch for each bit plane, as for `bands`
MAX_PIECE = 1 << 24  # texels. Copying many more would take more work groups than every driver allows
BUFFER_SHARE = 1 / 2  # of the largest buffer that a piece may fill, which leaves room for its halo


class Layout(NamedTuple):
    """Where a piece and its halo lie in a buffer."""

    piece: Box  # in tiles, as is the next
    with_halo: Box

    @classmethod
    def of(cls, texels: Box, generations: int) -> "Layout":
        piece = texels.moved(-HALO.width, -HALO.height)
        # One more tile at each side takes the rubbish that the outermost elements get as their halo.
        across, down = -(-generations // TILE.width) + 1, -(-generations // TILE.height)
        return cls(piece, Box.between(piece.x - across, piece.y - down, piece.right + across, piece.bottom + down))

    @property
    def elements_across(self) -> int:
        return -(-self.with_halo.width * TILE.width // OWN_CELLS)

    @property
    def plane_elements(self) -> int:
        return self.elements_across * (self.with_halo.height * TILE.height + SPARE_ROWS)

    def rows(self, halo: int) -> range:
        """Those of the piece, and so many more at each end."""
        first = (self.piece.y - self.with_halo.y) * TILE.height
        return range(first - halo, first + self.piece.height * TILE.height + halo)


class Strips:
    name: ClassVar[str] = "strips"

    def __init__(self) -> None:
        self._buffers: list[moderngl.Buffer] = []

    def supports(self, request: StepRequest) -> bool:
        rule = request.rule
        counts = runs_in_step_shader(rule) and not rule.arranged and not rule.marked
        is_plain = request.specialised and not request.shaders_edited and request.walls is not Walls.PLACED
        return counts and is_plain and may_use_compute()

    def pays_off(self, request: StepRequest, device: DeviceProfile) -> bool:
        return request.limit >= MIN_GENERATIONS and request.area.size.area >= device.strips_from

    def generations(self, request: StepRequest) -> int:
        return request.limit - request.limit % _stride(request)

    def program_set(self, request: StepRequest) -> ProgramSet:
        stride = _stride(request)
        copying = [ProgramSpec(shader, {}, SHORT_PROGRAM) for shader in (TO_STRIPS, FROM_STRIPS)]
        return ProgramSet([ProgramSpec(SHADER, _defines(request), stride), *copying], specialised_identity(request))

    def step(self, grid: BitGrid, request: StepRequest) -> Generator[Pass, None, int]:
        generations = self.generations(request)
        request.fill_halo(grid.bit_planes, generations)
        planes = len(grid.bit_planes)
        layouts = [Layout.of(piece, generations) for piece in pieces_of(request.area, planes)]
        self._reserve(planes * max(layout.plane_elements for layout in layouts) * TEXEL_BYTES)
        for layout in layouts:
            yield from self._step_piece(grid, request, layout, generations)
        return generations

    def release(self) -> None:
        while self._buffers:
            self._buffers.pop().release()

    def _reserve(self, size: int) -> None:
        if self._buffers and self._buffers[0].size < size:
            self.release()
        size = max([size, *(buffer.size for buffer in self._buffers)])
        while len(self._buffers) < 2:
            self._buffers.append(new_buffer(size))

    def _step_piece(self, grid: BitGrid, request: StepRequest, layout: Layout, generations: int) -> Iterator[Pass]:
        dispatch = grid.shaders.dispatch
        front, back = self._buffers
        across, tiles = layout.elements_across, layout.with_halo
        values = {"elements_across": across, "plane_elements": layout.plane_elements, "first_tile": tiles[:2]}
        values |= {"tiles_down": tiles.height, "piece": layout.piece, **request.wall_uniforms}
        values["first_cell"] = tiles.x * TILE.width, tiles.y * TILE.height
        work = COST * tiles.size.area

        for number, bit_plane in enumerate(grid.bit_planes):
            source = {"bit_plane": number, "cells": bit_plane.texture}
            dispatch(TO_STRIPS, across * tiles.height, [front], values | source, work=work)
        stride, defines = _stride(request), _defines(request)
        for done in range(0, generations, stride):
            yield PART_OF_STEP
            rows = layout.rows(halo=generations - done - stride)
            strip_rows = _strip_rows(len(rows), across)
            launch = {"first_row": rows.start, "end_row": rows.stop, "strip_rows": strip_rows}
            launch["backgrounds"] = backgrounds(request.rule, request.generation + done, stride)
            strips = across * -(-len(rows) // strip_rows)
            dispatch(SHADER, strips, [front, back], values | launch, defines, work * len(grid.bit_planes))
            front, back = back, front
        yield PART_OF_STEP
        for number, bit_plane in enumerate(grid.bit_planes):
            bound = front, bit_plane.back.texture
            dispatch(FROM_STRIPS, across * layout.piece.height, bound, values | {"bit_plane": number}, work=work)


def pieces_of(area: Box, planes: int) -> list[Box]:
    """As large as a launch may take, and a buffer can hold with all their bit planes."""
    largest = min(MAX_PIECE, BUFFER_SHARE * largest_buffer() / TEXEL_BYTES)
    return squares(area, planes * max(COST, device().draw_texels / largest))


def _stride(request: StepRequest) -> int:
    """The generations in a launch. There are only two lengths for a rule, since each is a program to compile."""
    most = _most_stages(request.rule)
    return most if request.limit >= most else 1


def _most_stages(rule: AnyRule) -> int:
    """Each keeps 20 words in registers, and 4 more for each bit plane of ages. A card has room for about 100."""
    return 4 if age_planes(rule) <= 1 else 2


def _defines(request: StepRequest) -> Defines:
    rule = request.rule
    own = {"GENERATIONS": _stride(request), **({"CONWAY": 1} if rule == CONWAY else {})}
    return {**kernel_for(rule, True, request.walls).defines, **fading_defines(rule, specialised=True), **own}


def _strip_rows(rows: int, across: int) -> int:
    """As many as still leave enough strips to keep the whole card busy. It is an even number."""
    strips_down = max(1, device().strips_at_once // across)
    return min(max(2 * -(-rows // (2 * strips_down)), MIN_STRIP_ROWS), MAX_STRIP_ROWS)
