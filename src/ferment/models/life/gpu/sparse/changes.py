"""Asks the GPU where pages hold anything, and where they have changed. One texel comes back for each piece."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ferment.geometry.grid import Size
from ferment.geometry.pages import PAGE_LEVEL
from ferment.gl.engine import bands
from ferment.gl.pieces import Pieces
from ferment.gl.queue import QUEUE
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target, holding
from ferment.models.life.gpu.bit_grid import plane_uniforms
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import Points, Rects
from ferment.models.life.rules.lookup import AnyRule
from ferment.util.future import Future
from ferment.util.work import Work

COST = 32  # of a piece, in texels of an ordinary shader


class Located(NamedTuple):
    """Rects of whole tiles, and the texels at which they are stored."""

    rects: Rects
    texels: Points

    def table(self, extras: Points | None = None) -> Pieces:
        areas = np.concatenate([self.texels, rects.sizes(self.rects) // rects.TILE_SIZE], axis=1)
        return Pieces(areas, areas[:, :0] if extras is None else extras)


class Survey:
    """Some questions about a table of pieces, each within one page. `begin`, ask, and then take the `answers`."""

    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._target: Target | None = None
        self._asked = 0

    def begin(self, table: Pieces, questions: int) -> None:
        self._target = holding(self._target, Size(table.box.width, table.box.height * questions), "u4")
        self._asked = 0

    def ask_changes(self, table: Pieces, before: Target, after: Target, *, inverted: bool) -> Work:
        uniforms = {"cells": before.texture, "next_cells": after.texture, "inverted": inverted}
        return self._ask(table, uniforms, {"CHANGES": 1})

    def ask_contents(self, table: Pieces, planes: Sequence[Target], rule: AnyRule, *, inverted: bool) -> Work:
        uniforms = plane_uniforms([plane.texture for plane in planes], rule) | {"inverted": inverted}
        return self._ask(table, uniforms, {"FADING": 1} if len(planes) > 1 else {})

    def answers(self, table: Pieces, pieces: Rects) -> Future[list[Rects]]:
        """For each question a rect for each piece, which has no cells if nothing was found."""
        assert self._target
        asked = self._asked
        corners = rects.pages_of(pieces) << PAGE_LEVEL
        found = QUEUE.read(self._target, table.box._replace(height=table.box.height * asked))
        return found.then(lambda texels: list(rects.moved(texels.reshape(asked, -1, 4)[:, : len(pieces)], corners)))

    def release(self) -> None:
        if self._target:
            self._target.release()
        self._target = None

    def _ask(self, table: Pieces, uniforms: dict[str, Any], defines: Defines) -> Work:
        assert self._target
        first_row = self._asked * table.box.height
        uniforms |= {"pieces": table.texture, "first_row": first_row}
        for band in bands(table.box.moved(0, first_row), COST):
            self._shaders.draw("life/sparse/changes.frag", self._target.framebuffer, band, uniforms, defines, COST)
            yield
        self._asked += 1


def all_found(answers: Sequence[Rects]) -> Rects:
    found = np.concatenate(answers)
    return found[rects.has_cells(found)]
