"""The cells of many worlds on the GPU, as shaders/life/batch/tiles.glsl lays them out."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from ferment.models.life.batch.lists import Pool, TexelList
from ferment.models.life.batch.tiles import Tiles
from ferment.models.life.batch.tiling import TILE, Numbers, Words, find

LAYERS = 4


class Store(NamedTuple):
    """A set of tiles, and then one blank tile. Nothing draws to it again, so atlases may share it."""

    keys: Numbers  # sorted
    cells: TexelList
    bit_planes: int

    @classmethod
    def of(cls, tiles: Tiles, pool: Pool) -> "Store":
        words = np.concatenate([tiles.words, np.zeros((1, tiles.bit_planes, TILE.height), np.uint32)])
        texels = words.reshape(len(words), tiles.bit_planes, -1, 4).swapaxes(1, 2)  # [tile, quarter, bit plane, row]
        return cls(tiles.keys, pool.uploaded(texels.reshape(-1, LAYERS, 4).swapaxes(0, 1)), tiles.bit_planes)

    def read(self) -> Tiles:
        """Wait for the GPU, and return all the tiles."""
        parts = self.cells.read(range(LAYERS)).get().swapaxes(0, 1)
        words = parts.reshape(len(self.keys) + 1, -1, self.bit_planes, 4).swapaxes(1, 2)
        return Tiles(self.keys, words.reshape(-1, self.bit_planes, TILE.height)[:-1])

    def outlining(self) -> Generator[None, None, tuple[Words, Words]]:
        """Wait for the GPU, and return for each tile a bit for each column that holds anything, and each such row."""
        outlines = self.cells.pool.new_list(len(self.keys) + 1)
        defines = {"BIT_PLANES": self.bit_planes}
        yield from outlines.drawing("outline.frag", self.cells.samplers("cells"), defines, self.bit_planes)
        texels = outlines.read().get()[0, :-1]
        return texels[:, 0], texels[:, 1]

    def gathering(self, keys: Numbers, newer: "Store | None" = None) -> Generator[None, None, "Store"]:
        """Return the tiles with some keys: from `newer` where it has them, else from this store, or else blank."""
        if not newer and np.array_equal(keys, self.keys):
            return self
        parts = np.arange(self.bit_planes)
        sources = np.append(find(self.keys, keys), len(self.keys))[:, None] * self.bit_planes + parts
        if newer:
            sources[find(keys, newer.keys)] = ~(np.arange(len(newer.keys))[:, None] * self.bit_planes + parts)
        pool = self.cells.pool
        listed = pool.uploaded(np.resize(sources, (-(-sources.size // 4), 4)))
        uniforms = self.cells.samplers("cells") | (newer or self).cells.samplers("others")
        cells = pool.new_list(sources.size, LAYERS)
        yield from cells.drawing("gather.frag", {**uniforms, "sources": listed.target.texture})
        return Store(keys, cells, self.bit_planes)
