"""How many generations a round takes. Long ones need wide halos, and short ones are planned and read back often."""

from ferment.gl.device import device
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.active_regions import merged
from ferment.models.life.gpu.sparse.rects import Rects
from ferment.models.life.gpu.tiles import TILE

# How far a change can spread in the shortest round. Whatever has a period that divides a round's length is skipped, and
# Life's commonest are 1, 2, 3, 15 and 30.
SPREAD = 30
SHORTEST_ROUND = SPREAD  # in generations, at range 1
MAX_SPREAD = 120  # so that a dense grid's own halo can hold a region's
COPY_COST = 0.4  # what copying and comparing a tile costs, as a share of stepping it through the shortest round
HYSTERESIS = 0.8  # a shorter round steps everything once, so it must be this much cheaper
REVIEW_EVERY = 16  # rounds


class RoundLength:
    def __init__(self, rule_range: int) -> None:
        self._rule_range = rule_range
        shortest = max(2, SPREAD // rule_range // 2 * 2)  # even, so that blinkers are skipped
        self._lengths = [shortest * n for n in (1, 2, 4) if shortest * n * rule_range <= MAX_SPREAD] or [1]
        self.best = self._lengths[0]
        self._rounds = 0

    def review(self, dirty: Rects) -> None:
        """Choose the best length again, now and then. Call it with the dirty regions of each round of full length."""
        self._rounds += 1
        if self._rounds % REVIEW_EVERY == 2:  # not after the first, in which everything was active
            self.best = min(self._lengths, key=lambda length: self._cost(dirty, length))

    def _cost(self, dirty: Rects, length: int) -> float:
        """What a generation costs in rounds of this length, in tiles stepped."""
        spread = length * self._rule_range
        regions = merged(rects.grown(dirty, spread), spread)
        tiles = rects.areas(regions, spread).sum() / TILE.area
        overhead = COPY_COST * tiles + device().round_overhead
        cost = tiles + overhead * self._lengths[0] / length
        return cost / HYSTERESIS if length < self.best else cost
