"""How many generations a round takes. Long ones need wide rims, and short ones are planned and read back often."""

from ferment.gl.device import device
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.active_regions import merged
from ferment.models.life.gpu.sparse.rects import Rects
from ferment.models.life.gpu.tiles import TILE

# How far light travels in the shortest round. Whatever has a period that divides a round's length sleeps, and
# Life's commonest are 1, 2, 3, 15 and 30.
SPREAD = 30
FARTHEST_SPREAD = 120  # so that a dense grid's margin can hold the rim
MOVING = 0.4  # what copying and comparing a tile costs, as a share of that
STICKING = 0.8  # a shorter round wakes all once, so it must be this much cheaper
REVIEW_EVERY = 16  # rounds


class Pace:
    def __init__(self, reach: int) -> None:
        self._reach = reach
        shortest = max(2, SPREAD // reach // 2 * 2)  # even, so that blinkers sleep
        self._lengths = [shortest * n for n in (1, 2, 4) if shortest * n * reach <= FARTHEST_SPREAD] or [1]
        self.length = self._lengths[0]
        self._rounds = 0

    def review(self, restless: Rects) -> None:
        """Call it with what each round of the full length starts from."""
        self._rounds += 1
        if self._rounds % REVIEW_EVERY == 2:  # not after the first, in which all was awake
            self.length = min(self._lengths, key=lambda length: self._cost(restless, length))

    def _cost(self, restless: Rects, length: int) -> float:
        """For each generation."""
        spread = length * self._reach
        windows = merged(rects.grown(restless, spread), spread)
        tiles = rects.areas(windows, spread).sum() / TILE.area
        overhead = MOVING * tiles + device().round_overhead
        cost = tiles + overhead * self._lengths[0] / length
        return cost / STICKING if length < self.length else cost
