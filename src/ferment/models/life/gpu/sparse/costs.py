"""What rounds cost. The unit is that of `round_overhead`: a tile of Life, stepped through 30 generations."""

from collections.abc import Generator
from contextlib import closing
from typing import NamedTuple

from ferment.core.engine.base import Pass
from ferment.gl.commands.queue import QUEUE
from ferment.gl.device import device
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.merging import merged
from ferment.models.life.gpu.sparse.rects import Rects
from ferment.models.life.gpu.tiles import TILE

UNIT_WORK = 8  # as the queue counts it
COPY_COST = 0.4  # of copying and comparing a tile
REGIONS_TO_AN_OVERHEAD = 190  # handling so many costs as much as a round's overhead. Both are the host's work


def regions_cost(count: int) -> float:
    return count * device().round_overhead / REGIONS_TO_AN_OVERHEAD


class Extent(NamedTuple):
    """Of what a round steps."""

    tiles: float
    regions: int


def extent_with_halos(dirty: Rects, spread: int) -> Extent:
    regions = merged(rects.whole_tiles(rects.grown(dirty, spread)), spread)
    return Extent(rects.areas(regions, spread).sum() / TILE.area, len(regions))


class Costs:
    """For one rule. Some take a hundred times as long as Life, so it goes by the work of the last round."""

    def __init__(self, rule_range: int) -> None:
        self._of_generation = rule_range / 30  # for one tile

    def of_tile(self, length: int) -> float:
        return self._of_generation * length + COPY_COST

    def of_round(self, extent: Extent, length: int) -> float:
        return extent.tiles * self.of_tile(length) + regions_cost(extent.regions) + device().round_overhead

    def metered(self, passes: Generator[Pass, None, int], length: int) -> Generator[Pass, None, None]:
        """Learn from a round's passes, which return how many tiles they stepped. Others may draw between them."""
        work = 0.0
        with closing(passes):
            while True:
                work -= QUEUE.work
                try:
                    done = next(passes)
                except StopIteration as end:
                    self._of_generation = (work + QUEUE.work) / UNIT_WORK / (end.value * length)
                    return
                work += QUEUE.work
                yield done
