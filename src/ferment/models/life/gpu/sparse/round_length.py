"""How many generations a round takes. Long ones need wide halos, and short ones are planned and read back often."""

import math
from collections.abc import Callable
from functools import cache

from ferment.gl.device import device

# How far a change can spread in the first round. Whatever has a period that divides a round's length is skipped, and
# Life's commonest are 1, 2, 3, 15 and 30.
SPREAD = 30
SHORTEST_ROUND = SPREAD  # in generations, at range 1, but for SHORT_ROUND
SHORT_ROUND = 16  # for many small regions at range 1, which are mostly halo. It skips little but blinkers
LONG_CALL = 240  # generations. Shorter calls would be cut into rounds of two lengths, each of which spoils the other
COSTLY = 4  # overheads. A round that costs less gains too little from SHORT_ROUND
MAX_FIRST_SPREAD = 120
HYSTERESIS = 0.85  # a length that is no multiple of the last steps everything once, so it must be this much cheaper
REVIEW_EVERY = 64  # rounds that cost only their overhead. A costly one counts as several
MIN_BETWEEN_REVIEWS = 3  # rounds
FIRST_REVIEW = 2  # of the rounds of a new length. In the first, everything may be active


class RoundLength:
    def __init__(self, rule_range: int, max_spread: int) -> None:
        first = max(2, SPREAD // rule_range // 2 * 2)  # even, so that blinkers are skipped
        if first * rule_range > MAX_FIRST_SPREAD:
            first = 1
        self.best = self._first = first
        self._lengths = [first << n for n in range(8) if not n or (first << n) * rule_range <= max_spread]
        if rule_range == 1:
            self._lengths.insert(0, SHORT_ROUND)
        self._rounds = 0  # of this length
        self._next_review = FIRST_REVIEW
        self._before_short = self.best, math.inf  # the length before SHORT_ROUND, and its cost
        self._has_disappointed = False  # if so, SHORT_ROUND is not tried again

    def review(self, round_cost: Callable[[int], float], ahead: int) -> None:
        """Choose the best length again, now and then. Call it for each round of full length.

        `round_cost` estimates what a round of some length would cost now, in the units of `round_overhead`. So many
        generations are `ahead` in all.
        """
        self._rounds += 1
        if self._rounds < self._next_review:
            return
        cost = cache(lambda length: round_cost(length) / length)
        if self.best < self._first and cost(self.best) > self._before_short[1]:
            # Oscillators that the longer rounds skipped may be active now. No estimate could know of them.
            best, self._has_disappointed = self._before_short[0], True
        else:
            is_costly = cost(self.best) * self.best >= COSTLY * device().round_overhead
            best = self._cheapest(cost, may_be_short=is_costly and ahead >= LONG_CALL and not self._has_disappointed)
        if best < self._first <= self.best:
            self._before_short = self.best, cost(self.best)
        if best != self.best:
            self.best, self._rounds = best, 0
        usual = max(MIN_BETWEEN_REVIEWS, round(REVIEW_EVERY * device().round_overhead / (cost(best) * best)))
        self._next_review = self._rounds + max(FIRST_REVIEW, min(self._rounds, usual))

    def _cheapest(self, cost: Callable[[int], float], *, may_be_short: bool) -> int:
        def price(length: int) -> float:
            return cost(length) / (HYSTERESIS if length % self.best else 1)

        best = self.best
        place = self._lengths.index(best)
        for length in self._lengths[place + 1 : place + 3]:  # the pattern would outgrow estimates for longer ones
            if price(length) >= price(best):
                break
            best = length
        if best == self.best:  # all are tried, as regions may come apart only at the shortest
            shorter = [length for length in self._lengths[:place] if length >= self._first or may_be_short]
            best = min([best, *shorter], key=price)
        return best
