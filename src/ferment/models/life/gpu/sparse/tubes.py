"""Rounds in a tube or a strip. Once anything nears its edges, each region goes all the way across.

Such regions lie end to end in a staging atlas of just the tube's width, whose own halo then stands for what is beyond.
"""

from typing import NamedTuple

import numpy as np

from ferment.geometry.edges import Edges
from ferment.geometry.grid import Size
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.active_regions import Packing
from ferment.models.life.gpu.sparse.rects import TILE_SIZE, Rects


class Tube(NamedTuple):
    along: int  # the endless axis
    width: int
    wraps: bool

    @classmethod
    def of(cls, edges: Edges) -> "Tube | None":
        topology = edges.topology
        return cls(topology.axis, edges.across, topology.has_seams) if topology.is_tube else None

    def holds(self, found: Rects) -> bool:
        across = found[:, [1 - self.along, 3 - self.along]]
        return bool(across.min() >= 0 and across.max() <= self.width)

    def size(self, length: int) -> Size:
        return Size(self.width, length) if self.along else Size(length, self.width)

    def pack_regions(self, dirty: Rects, spread: int) -> tuple[Packing, Rects]:
        """The regions, and each of them with its halo."""
        tile = TILE_SIZE[self.along]
        halo = -(-spread // tile) * tile
        spans = rects.whole_tiles(rects.grown(dirty, spread))[:, [self.along, 2 + self.along]]
        starts, ends = spans[spans[:, 0].argsort()].T
        ends = np.maximum.accumulate(ends)
        apart = starts[1:] - ends[:-1] > 2 * halo
        starts, ends = starts[np.append(True, apart)], ends[np.append(apart, True)]

        lengths = ends - starts + 2 * halo
        shifts = np.zeros((len(starts), 2), np.int64)
        shifts[:, self.along] = lengths.cumsum() - lengths + halo - starts
        tiles = Size(*(-(-np.array(self.size(lengths.sum())) // TILE_SIZE)).tolist())
        return Packing(self._across(starts, ends), shifts, tiles), self._across(starts - halo, ends + halo)

    def _across(self, starts: rects.Numbers, ends: rects.Numbers) -> Rects:
        found = np.stack([starts, np.zeros_like(starts), ends, np.full_like(ends, self.width)], axis=1)
        return rects.whole_tiles(found[:, [1, 0, 3, 2]] if self.along else found)
