"""Asks the GPU where pages hold anything, and where they have changed. One texel comes back for each piece."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ferment.geometry.grid import Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.engine import bands
from ferment.gl.pieces import Pieces
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target, holding
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import Points, Rects
from ferment.models.life.gpu.states import bit_plane_uniforms
from ferment.models.life.rules.lookup import AnyRule
from ferment.util.future import Future
from ferment.util.work import Work

COST = 32  # of a piece, in texels of an ordinary shader


class Located(NamedTuple):
    """Rects of whole tiles, and the texels at which they are stored."""

    rects: Rects
    texels: Points

    @property
    def areas(self) -> Rects:
        """As `Pieces` takes them."""
        return np.concatenate([self.texels, rects.sizes(self.rects) >> rects.TILE_LEVELS], axis=1)

    def uploaded(self, extras: Points | None = None) -> Pieces:
        return Pieces(self.areas, self.texels[:, :0] if extras is None else extras)


class BoundsQuery:
    """Finds boxes of cells in some pieces, each within one page. `begin`, ask, and then take the `answers`."""

    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._target: Target | None = None
        self._questions = self._asked = 0

    def begin(self, pieces: Pieces, questions: int) -> None:
        self._target = holding(self._target, Size(pieces.box.width, pieces.box.height * questions), "u4")
        self._questions, self._asked = questions, 0

    def ask_changes(self, pieces: Pieces, before: Target, after: Target, *, inverted: bool) -> Work:
        uniforms = {"cells": before.texture, "next_cells": after.texture, "inverted": inverted}
        return self._ask(pieces, uniforms, {"CHANGES": 1})

    def ask_contents(self, pieces: Pieces, bit_planes: Sequence[Target], rule: AnyRule, *, inverted: bool) -> Work:
        uniforms = bit_plane_uniforms([bit_plane.texture for bit_plane in bit_planes], rule) | {"inverted": inverted}
        return self._ask(pieces, uniforms, {"FADING": 1} if len(bit_planes) > 1 else {})

    def answers(self, pieces: Pieces, cells: Rects) -> Future[Rects]:
        """For each question a rect for each piece, which has no cells if nothing was found."""
        assert self._target
        asked = self._questions
        corners = rects.page_corners(cells)
        found = QUEUE.read(self._target, pieces.box._replace(height=pieces.box.height * asked))
        return found.then(lambda texels: texels.reshape(asked, -1, 4)[:, : len(cells)] + corners)

    def release(self) -> None:
        if self._target:
            self._target.release()
        self._target = None

    def _ask(self, pieces: Pieces, uniforms: dict[str, Any], defines: Defines) -> Work:
        assert self._target
        first_row = self._asked * pieces.box.height
        uniforms |= {"pieces": pieces.texture, "first_row": first_row}
        for band in bands(pieces.box.moved(0, first_row), COST):
            self._shaders.draw("life/sparse/changes.frag", self._target.framebuffer, band, uniforms, defines, COST)
            yield
        self._asked += 1


def all_found(answers: Rects) -> Rects:
    return rects.with_cells(answers.reshape(-1, 4))
