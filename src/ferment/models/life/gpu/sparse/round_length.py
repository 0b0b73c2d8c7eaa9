"""How many generations a round takes. Long ones need wide halos, and short ones are planned and read back often."""

from collections.abc import Callable
from functools import cache

from ferment.gl.device import device

# How far a change can spread in the first round. Whatever has a period that divides a round's length is skipped, and
# Life's commonest are 1, 2, 3, 15 and 30.
SPREAD = 30
SHORTEST_ROUND = SPREAD  # in generations, at range 1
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
        self.best = first
        self._lengths = [first << n for n in range(8) if not n or (first << n) * rule_range <= max_spread]
        self._longest_rest = MAX_FIRST_SPREAD // rule_range
        self._rounds = 0  # of this length
        self._next_review = FIRST_REVIEW

    def parts_of(self, rest: int, was_last: Callable[[int], bool]) -> list[int]:
        """The lengths into which the `rest` of a call had better be cut, shortest first, if any."""
        last = next(filter(was_last, self._lengths), None)
        if last is None or rest >= self.best:  # if each call is one round, the last tells what is at rest
            return []
        is_long = rest > (self._longest_rest if last == self.best else self._lengths[0])
        return [length for length in self._lengths if is_long and length <= rest]

    def review(self, round_cost: Callable[[int], float]) -> None:
        """Choose the best length again, now and then. Call it for each round of full length.

        `round_cost` estimates what a round of some length would cost now, in the units of `round_overhead`.
        """
        self._rounds += 1
        if self._rounds < self._next_review:
            return
        cost = cache(lambda length: round_cost(length) / length)
        best = self._cheapest(cost)
        if best != self.best:
            self.best, self._rounds = best, 0
        usual = max(MIN_BETWEEN_REVIEWS, round(REVIEW_EVERY * device().round_overhead / (cost(best) * best)))
        self._next_review = self._rounds + max(FIRST_REVIEW, min(self._rounds, usual))

    def _cheapest(self, cost: Callable[[int], float]) -> int:
        def price(length: int) -> float:
            return cost(length) / (HYSTERESIS if length % self.best else 1)

        best = self.best
        place = self._lengths.index(best)
        for length in self._lengths[place + 1 : place + 3]:  # the pattern would outgrow estimates for longer ones
            if price(length) >= price(best):
                break
            best = length
        if best == self.best:  # all are tried, as regions may come apart only at the shortest
            best = min([best, *self._lengths[:place]], key=price)
        return best
