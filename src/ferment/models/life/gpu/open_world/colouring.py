"""Colours the blocks of an open world, at a cost that follows the pages in view."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any

import numpy as np

from ferment.geometry.grid import Box
from ferment.geometry.pages import PAGE_LEVEL
from ferment.gl.device import device
from ferment.gl.engine import MIN_COLOURING_COST, bands
from ferment.gl.pieces import Pieces
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target
from ferment.models.life.gpu.colouring import colouring_defines, colouring_uniforms
from ferment.models.life.gpu.open_world.page_store import PageStore
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import TILE_SIZE, Points
from ferment.models.life.gpu.states import bit_plane_uniforms
from ferment.models.life.gpu.tiles import HALO
from ferment.models.life.rules.lookup import AnyRule

PAGE_COST = 64  # of summing one, in texels of an ordinary shader


def colour_pages(
    shaders: Shaders, store: PageStore, rule: AnyRule, target: Target, blocks: Box, uniforms: Mapping[str, Any]
) -> Generator[None, None, None]:
    """As Colouring.colour. The uniforms include `lit`."""
    level = uniforms["level"]
    red, green, blue = uniforms["ink_high"]
    target.clear((red, green, blue, 1.0) if uniforms["lit"] else (0.0, 0.0, 0.0, 0.0))
    slots = store.used
    side = 1 << max(0, PAGE_LEVEL - level)  # of a page, in blocks
    corners = ((store.pages[slots] << PAGE_LEVEL) >> level) - blocks[:2]
    shows = ((corners > -side) & (corners < blocks.size)).all(axis=1)
    if not shows.any():
        return
    corners = corners[shows]
    cells = (store.texels(slots[shows]) - HALO) * TILE_SIZE
    values = {**uniforms, **bit_plane_uniforms([bit_plane.texture for bit_plane in store.bit_planes], rule)}
    values |= colouring_uniforms(rule, uniforms)

    def draw_squares(corners: Points, extras: Points, defines: Defines) -> Iterator[None]:
        cost = max(MIN_COLOURING_COST, PAGE_COST / side**2)
        with Pieces(np.concatenate([corners, np.full_like(corners, side)], axis=1), extras) as pieces:
            for batch in pieces.batches(max(1, int(device().draw_texels / (cost * side**2)))):
                if batch.start:
                    yield
                shaders.draw_pieces("life/sparse/colour.frag", target.framebuffer, pieces, batch, values, defines, cost)

    if level < PAGE_LEVEL:
        yield from draw_squares(corners, cells - (corners << level), colouring_defines(rule))
        return

    # A block is one page or more. Sum each page, with those of one block in a row, and then each block.
    order, starts = rects.grouped(corners)
    with Pieces(np.zeros((len(cells), 4)), cells[order]) as pages:
        sums = Target(pages.box.size)
        try:
            summing = values | {"pieces": pages.texture}
            for band in bands(pages.box, PAGE_COST):
                if band.y:
                    yield
                shaders.draw(
                    "life/sparse/sum.frag", sums.framebuffer, band, summing, colouring_defines(rule), PAGE_COST
                )
            values["sums"] = sums.texture
            spans = np.stack([starts, np.append(starts[1:], len(order))], axis=1)
            yield from draw_squares(corners[order[starts]], spans, {"FAR": 1})
        finally:
            sums.release()
