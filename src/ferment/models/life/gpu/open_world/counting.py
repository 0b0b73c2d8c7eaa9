"""The statistics of an open world, page by page."""

from collections.abc import Generator

import numpy as np

from ferment.core.model.fields import Stats
from ferment.geometry.grid import Box
from ferment.geometry.pages import PAGE
from ferment.gl.commands.queue import QUEUE
from ferment.gl.engine import bands
from ferment.gl.pieces import Pieces
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target, holding
from ferment.models.life import statistics
from ferment.models.life.gpu.open_world.page_store import PageStore
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import Points
from ferment.models.life.gpu.states import bit_plane_uniforms, fading_defines
from ferment.models.life.parameters import LifeParameters
from ferment.util.future import Future, gather, resolved

LAYERS = 4
COST = 64  # of a page, in texels of an ordinary shader
NEXT_PAGES = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])


class PageCounter:
    def __init__(self, shaders: Shaders, store: PageStore) -> None:
        self._shaders = shaders
        self._store = store
        self._counts: Target | None = None

    def run(self, bounds: Box, parameters: LifeParameters) -> Generator[None, None, Future[Stats]]:
        """Count the cells in `bounds`. Call `OpenStore.catch_up` first."""

        def complete(counts: list[int]) -> Stats:
            return statistics.from_counts(counts, bounds, parameters.rule)

        if bounds.empty:
            return resolved(complete([0] * 16))
        rule = parameters.parsed_rule
        odd = bounds.x % 2, bounds.y % 2
        defines = fading_defines(rule) | ({"SHIFTED": 1} if any(odd) else {})
        with self._pieces(statistics.tiled_part(bounds), odd) as pieces:
            target = self._counts = holding(self._counts, pieces.box.size, "u4", LAYERS)
            uniforms = bit_plane_uniforms([bit_plane.texture for bit_plane in self._store.bit_planes], rule)
            uniforms |= {"pieces": pieces.texture, "odd": odd}
            for band in bands(pieces.box, COST):
                if band.y:
                    yield
                self._shaders.draw("life/sparse/count.frag", target.framebuffer, band, uniforms, defines, COST)
            layers = gather(QUEUE.read(target, pieces.box, layer) for layer in range(LAYERS))
        return layers.then(lambda found: complete(np.dstack(found).sum(axis=(0, 1), dtype=np.int64).tolist()))

    def release(self) -> None:
        if self._counts:
            self._counts.release()

    def _pieces(self, tiled: Box, odd: tuple[int, int]) -> Pieces:
        """A piece for each page, as count.frag reads them."""
        store = self._store
        pages = self._pages_with_blocks(odd)
        texels = store.texels(store.find((pages[:, None] + NEXT_PAGES).reshape(-1, 2)))
        places = (texels[:, 0] | texels[:, 1] << 16).reshape(-1, 4)
        return Pieces(places, rects.moved(rects.from_boxes([tiled]) & ~1, -pages * PAGE).clip(0, PAGE))

    def _pages_with_blocks(self, odd: tuple[int, int]) -> Points:
        """A block belongs to the page of its top left cell, which may hold nothing itself."""
        held = self._store.held[self._store.used]
        held[:, :2] -= odd
        pages = rects.pages_of(rects.cut_at_pages(held).rects)
        order, starts = rects.grouped(pages)
        return pages[order[starts]]
