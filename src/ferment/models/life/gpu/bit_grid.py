"""A rectangle of cells on the GPU: a bit plane of the live ones, and more for the ages of the dying."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import moderngl

from ferment.geometry.grid import Box, Size
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Framebuffers, Target
from ferment.models.life.gpu.bit_plane import BitPlane, require_bit_planes
from ferment.models.life.gpu.states import bit_plane_uniforms, extra_bit_planes, fading_defines
from ferment.models.life.rules.lookup import AnyRule

FADE_SHADER = "life/steppers/fade.frag"


class BitGrid:
    """Each bit plane is double-buffered. A stepper reads the fronts and draws the backs, which `swap` shows."""

    def __init__(self, shaders: Shaders, size: Size, rule: AnyRule) -> None:
        require_bit_planes(size, 1 + extra_bit_planes(rule))
        self.shaders = shaders
        self.size = size
        self.rule = rule
        self.alive = BitPlane(shaders, size)
        self._ages: list[BitPlane] = []
        self._framebuffers = Framebuffers()
        with ExitStack() as undo:
            undo.callback(self.alive.release)
            self._add_planes(rule)
            undo.pop_all()

    @property
    def bit_planes(self) -> list[BitPlane]:
        return [self.alive, *self._ages]

    @property
    def fronts(self) -> list[Target]:
        return [bit_plane.front for bit_plane in self.bit_planes]

    @property
    def uniforms(self) -> dict[str, Any]:
        return bit_plane_uniforms([bit_plane.texture for bit_plane in self.bit_planes], self.rule)

    def backs(self, bit_planes: Sequence[BitPlane]) -> moderngl.Framebuffer:
        """For drawing the backs of some of its bit planes at once."""
        return self._framebuffers.of(*(bit_plane.back for bit_plane in bit_planes))

    def change_rule(self, rule: AnyRule) -> None:
        """Dying cells stay if the new rule has their state."""
        self._add_planes(rule)
        if rule.states < self.rule.states:
            for _ in self._fade(self.alive.area, rule, fading_defines(self.rule), ageing=False):
                pass
            for bit_plane in self._ages:
                bit_plane.swap()
        self._framebuffers.release()
        while len(self._ages) > extra_bit_planes(rule):
            self._ages.pop().release()
        self.rule = rule

    def age(self, area: Box, *, specialised: bool = False) -> Iterator[None]:
        """Draw the ages' backs one generation on, for a stepper that has drawn only the live cells' back."""
        if self._ages:
            yield from self._fade(area, self.rule, fading_defines(self.rule, specialised), ageing=True)

    def swap(self) -> None:
        for bit_plane in self.bit_planes:
            bit_plane.swap()

    def release(self) -> None:
        self._framebuffers.release()
        for bit_plane in self.bit_planes:
            bit_plane.release()

    def _add_planes(self, rule: AnyRule) -> None:
        """Add all the bit planes that a rule needs beyond those there are, or none if they do not fit."""
        count = max(0, extra_bit_planes(rule) - len(self._ages))
        require_bit_planes(self.size, count)
        ages = []
        with ExitStack() as undo:
            for _ in range(count):
                ages.append(BitPlane(self.shaders, self.size))
                undo.callback(ages[-1].release)
            undo.pop_all()
        self._ages += ages

    def _fade(self, area: Box, rule: AnyRule, defines: Defines, *, ageing: bool) -> Iterator[None]:
        uniforms = self.uniforms | {"next_cells": self.alive.back.texture, "ageing": ageing, "states": rule.states}
        for band in bands(area):
            self.shaders.draw(FADE_SHADER, self.backs(self._ages), band, uniforms, defines)
            yield
