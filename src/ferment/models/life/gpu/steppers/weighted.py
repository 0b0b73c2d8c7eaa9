"""Steps the rules of Larger than Life whose neighbourhood is spelt out cell by cell."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ferment.geometry.grid import Box, Size
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target, new_texture
from ferment.models.life.gpu.bit_plane import BitPlane
from ferment.models.life.gpu.steppers.kernel import fading_defines, interval_uniforms
from ferment.models.life.gpu.tiles import MARGIN
from ferment.models.life.rules.rule import Rule

TERMS_ACROSS = 256  # as weighted.frag reads them
SHARES = 4  # bits of a state's weight
TERM_COST = 1 / 4


class Weigher:
    def __init__(self, shaders: Shaders, rule: Rule, texels: Size) -> None:
        self._shaders = shaders
        rule = rule.counting_centre(True)
        y, x = np.nonzero(rule.grid)
        terms = np.zeros((len(x) // TERMS_ACROSS + 1, TERMS_ACROSS, 4), np.int32)
        terms.reshape(-1, 4)[: len(x), :3] = np.stack([x - rule.range, y - rule.range, rule.grid[y, x]], axis=1)
        self._terms = new_texture(Box.of(terms).size, data=terms)
        start = -int(rule.grid.clip(max=0).sum()) * max(rule.state_weights)
        self._uniforms = {"terms": self._terms, "term_count": len(x), "start": start, **interval_uniforms(rule, start)}
        bits = -(-(start + rule.most + 2).bit_length() // 4) * 4  # few lengths, since each is a program to compile
        self._fading = fading_defines(rule)
        self._defines = {"TOTAL_BITS": max(8, bits), **self._fading}
        self._cost = 1 + TERM_COST * len(x)
        self._shares: Target | None = None
        if rule.weights and rule.weights.of_states:
            self._shares = Target(texels, SHARES)
            self._defines["SHARES"] = 1
            self._cost *= SHARES
            self._uniforms |= {"state_weights": _packed(rule.state_weights), "state_count": rule.states}

    def draw(
        self, planes: Sequence[BitPlane], area: Box, uniforms: Mapping[str, Any], walls: Defines
    ) -> Iterator[None]:
        """The live plane's back."""
        values = {**uniforms, **self._uniforms}
        if self._shares:
            with_rim = Box(0, 0, area.right + MARGIN.width, area.bottom + MARGIN.height)
            for band in bands(with_rim, cost=SHARES):
                self._shaders.draw(
                    "life/steppers/shares.frag", self._shares.framebuffer, band, values, self._fading, SHARES
                )
                yield
            values |= {f"share{bit}": texture for bit, texture in enumerate(self._shares.textures)}
        defines = {**self._defines, **walls}
        for band in bands(area, self._cost):
            self._shaders.draw(
                "life/steppers/weighted.frag", planes[0].back.framebuffer, band, values, defines, self._cost
            )
            yield

    def release(self) -> None:
        self._terms.release()
        if self._shares:
            self._shares.release()


def _packed(weights: tuple[int, ...]) -> list[tuple[int, ...]]:
    """As shares.frag reads them."""
    digits = np.zeros(256, np.uint8)
    digits[: len(weights)] = weights
    return list(map(tuple, (digits[::2] | digits[1::2] << 4).view("<u4").reshape(-1, 4).tolist()))
