"""The population, hash and outline of an atlas's worlds in each generation, read without their cells."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.core.hash_rng import mix64
from ferment.geometry.grid import Size
from ferment.models.life.batch.tiles import PLACE_BITS, SIDE, Numbers, Tiles, Words, tiles_across

POPULATION_BITS = 11  # as in shaders/life/batch/read.frag
FAR = 1 << 40


class Readings(NamedTuple):
    """Arrays whose first two axes are [generation, world]."""

    populations: Numbers  # of the cells that differ from empty space
    hashes: NDArray[np.uint64]  # of the cells, where they are
    # If asked for. In an open world the left, top, right and bottom of the cells. On a fixed grid a bit for each
    # column that holds any, in words, and then the same for rows.
    outlines: NDArray[Any]

    @classmethod
    def of(cls, tiles: Tiles, texels: Words, grid: Size | None, *, outlined: bool) -> "Readings":
        """Combine the texels that read.frag drew for each tile into readings for each world."""
        firsts = np.flatnonzero(np.diff(tiles.worlds, prepend=-1))
        populations = np.add.reduceat(texels[..., 0] & (1 << POPULATION_BITS) - 1, firsts, axis=1, dtype=np.int64)
        own = texels[..., 0].astype(np.uint64) << 32 | texels[..., 3]
        places = (tiles.keys & (1 << 2 * PLACE_BITS) - 1).astype(np.uint64)
        hashes = np.add.reduceat(own * (mix64(places) | 1), firsts, axis=1)  # to which a blank tile adds nothing
        if not outlined:
            return cls(populations, hashes, np.empty((*populations.shape, 0)))
        return cls(populations, hashes, _projections(texels, grid) if grid else _boxes(tiles, texels, firsts))

    @classmethod
    def merged(cls, parts: list["Readings"]) -> "Readings":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def _projections(texels: Words, grid: Size) -> Words:
    """Return the outlines on a fixed grid: a bit for each occupied column, and then one for each occupied row."""
    tiled = texels.reshape(len(texels), -1, tiles_across(grid.height), tiles_across(grid.width), 4)
    return np.dstack([np.bitwise_or.reduce(tiled[..., 1], axis=2), np.bitwise_or.reduce(tiled[..., 2], axis=3)])


def _boxes(tiles: Tiles, texels: Words, firsts: Numbers) -> Numbers:
    """Return the outlines of open worlds: their bounding boxes. `firsts` indexes each world's first tile."""
    starts, ends = [], []
    for used, corner in ((texels[..., 1], SIDE * tiles.x), (texels[..., 2], SIDE * tiles.y)):
        lowest = np.bitwise_count(~used & used - 1)
        past_highest = np.frexp(used)[1]
        starts.append(np.minimum.reduceat(np.where(used, corner + lowest, FAR), firsts, axis=1))
        ends.append(np.maximum.reduceat(np.where(used, corner + past_highest, -FAR), firsts, axis=1))
    return np.dstack([*starts, *ends])
