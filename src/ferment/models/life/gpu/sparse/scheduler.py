"""Plans and runs the rounds of sparse stepping, over either kind of store."""

from collections.abc import Callable, Generator
from functools import partial
from typing import ClassVar, NamedTuple, Protocol

from ferment.core.engine.base import Pass, StepperChoice
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.life.gpu.sparse.costs import Costs, Extent, extent_with_halos
from ferment.models.life.gpu.sparse.dirty_regions import DirtyRegions, smallest
from ferment.models.life.gpu.sparse.kept_plan import KeptPlan, is_worth_keeping, margin_for
from ferment.models.life.gpu.sparse.rects import Rects
from ferment.models.life.gpu.sparse.round_length import SHORTEST_ROUND, RoundLength
from ferment.models.life.gpu.sparse.staging import Round, RoundRequest, StagingAtlas
from ferment.models.life.rules.lookup import AnyRule
from ferment.util.errors import OutOfRoom
from ferment.util.future import Future, resolved


class SteppedRound(NamedTuple):
    """A round whose cells are still in the staging atlas."""

    generations: int
    commit: Callable[[], None]  # writes them to the store


class Store(Protocol):
    """Where a world's cells are kept between rounds: in a bounded grid, or in an open world's pages."""

    # A bounded grid can be stepped whole instead, and has to be searched to find what it holds.
    is_bounded: ClassVar[bool]
    max_spread: ClassVar[int]  # of a change in one round

    @property
    def bit_planes(self) -> list[Target]:
        """The textures of its bit planes."""

    def catch_up(self) -> None:
        """Wait for what the GPU has to tell of the last round."""

    def find_contents(self, request: RoundRequest) -> Generator[Pass, None, Rects | None]:
        """Boxes around all that is not background, or None if finding them is not worth the time."""

    def reached(self, dirty: Rects, spread: int) -> Rects:
        """The cells that lie near some boxes."""

    def extent_of(self, dirty: Rects, spread: int) -> Extent:
        """About what a round would step."""

    def plan(self, request: RoundRequest, dirty: Rects, margin: int) -> Round | None:
        """The round that steps all that can change, or None if it had better step the whole grid."""

    def prepare(self, planned: Round) -> bool:
        """Get ready for a round's cells to be gathered. False if the plan is an old one that no longer finds them."""

    def write_back(self, staging: StagingAtlas, planned: Round | None) -> Future[Rects]:
        """Take a round's cells, and give the boxes in which they changed. With no round, nothing was active."""


class SparseScheduler:
    def __init__(self, shaders: Shaders, store: Store, rule: AnyRule) -> None:
        self._shaders = shaders
        self._store = store
        self.staging = StagingAtlas(shaders)
        self.start_afresh(rule)

    def start_afresh(self, rule: AnyRule) -> None:
        """Forget what is known of the cells, as after a change of rule."""
        self._rule = rule
        self.dirty = DirtyRegions(self._shaders, rule.range)
        self._length = RoundLength(rule.range, self._store.max_spread)
        self._costs = Costs(rule.range)
        self._kept: KeptPlan | None = None

    def forget_plan(self) -> None:
        self._kept = None

    def usual_length(self, limit: int) -> int:
        """How many generations the next round takes, unless more is known of another length."""
        return min(limit, self._length.best)

    def step_active_regions(
        self, generation: int, limit: int, choice: StepperChoice
    ) -> Generator[Pass, None, SteppedRound | None]:
        """Step only the regions that can change, in the staging atlas, for at most `limit` generations.

        Returns the round, which has still to be committed, or None if a dense step would be cheaper.
        """
        store = self._store
        kept, self._kept = self._kept, None  # until the round is committed
        request = RoundRequest(self._rule, generation, self.usual_length(limit), limit, choice)
        if kept and kept.is_safe(request, self._state) and (planned := self._again(kept, request)):
            return (yield from self._stage(request, planned, kept.safe_until))
        store.catch_up()
        length, dirty = self._known_dirty(generation, limit)
        request = RoundRequest(self._rule, generation, length, limit, choice)
        if dirty is None or not (store.is_bounded or self.dirty.is_fresh(length, generation)):
            contents = yield from store.find_contents(request)
            if contents is None:
                return None
            if store.is_bounded:  # the search was costly, so keep it. Empty space has the period of the background
                self.dirty.learn(1 if self._rule.keeps_background(1) else 2, generation, resolved(contents))
            dirty = contents if dirty is None else smallest([dirty, contents], request.spread)
        if limit >= self._length.best:
            self._length.review(partial(self._round_cost, dirty))
        if not len(dirty):
            return SteppedRound(length, partial(self._commit, request, None, generation))
        end = generation + length
        covered = kept and kept.covers(store.reached(dirty, request.spread + kept.lookahead))
        if kept and covered and (planned := self._again(kept, request)):
            return (yield from self._stage(request, planned, end + kept.lookahead))
        is_small = is_worth_keeping(dirty, request.spread, self._costs.of_tile(length))
        margin = margin_for(request.spread) if is_small else 0
        if not (planned := store.plan(request, dirty, margin)):
            self._turn_dense(length)
            return None
        store.prepare(planned)
        return (yield from self._stage(request, planned, end + margin))

    def release(self) -> None:
        self.staging.release()

    def _known_dirty(self, generation: int, limit: int) -> tuple[int, Rects | None]:
        """A length for the round, and its dirty regions if they are known.

        Where nothing is known of the usual length, a bounded grid takes the nearest that a known period divides.
        So does the long end of a call, which would else step all that is at rest for its whole length.
        """
        usual = self.usual_length(limit)
        lengths = {usual}
        if parts := self._length.parts_of(usual, lambda length: self.dirty.is_fresh(length, generation)):
            usual, lengths = parts[0], set(parts)
        if self._store.is_bounded:
            longest = min(limit, max(usual, self._store.max_spread // self._rule.range))
            lengths.update(n for period in self.dirty.periods for n in range(period, longest + 1, period))
        for length in sorted(lengths, key=lambda n: abs(n - self.usual_length(limit))):
            if (dirty := self.dirty.for_round(length, generation)) is not None:
                return length, dirty
        return usual, None

    def _round_cost(self, dirty: Rects, length: int) -> float:
        spread = length * self._rule.range
        # What is isolated now may not be so after rounds that are longer still.
        is_longer = length > max(self._length.best, SHORTEST_ROUND)
        return self._costs.of_round((extent_with_halos if is_longer else self._store.extent_of)(dirty, spread), length)

    @property
    def _state(self) -> object:
        """It is the same at the start of a round as at the end of the last, unless something else touched the cells."""
        return self.dirty.edits, self._shaders.revision

    def _again(self, kept: KeptPlan, request: RoundRequest) -> Round | None:
        """The kept plan for a new round, if its halos suit that and the cells are still where it looks for them."""
        planned = kept.planned._replace(request=request)
        return planned if request.length == kept.planned.request.length and self._store.prepare(planned) else None

    def _stage(
        self, request: RoundRequest, planned: Round, safe_until: int
    ) -> Generator[Pass, None, SteppedRound | None]:
        try:
            yield from self._costs.metered(self.staging.step(planned, self._store.bit_planes), request.length)
        except OutOfRoom:
            if not self._store.is_bounded:  # a bounded grid can take a dense step instead
                raise
            self._turn_dense(request.length)
            return None
        return SteppedRound(request.length, partial(self._commit, request, planned, safe_until))

    def _turn_dense(self, length: int) -> None:
        self.dirty.forget(length)
        self._length = RoundLength(self._rule.range, self._store.max_spread)
        self.staging.release()

    def _commit(self, request: RoundRequest, planned: Round | None, safe_until: int) -> None:
        changes = self._store.write_back(self.staging, planned)
        end = request.generation + request.length
        if self._rule.keeps_background(request.length):  # else all of space has changed
            self.dirty.learn(request.length, end, changes)
        if planned and planned.margin:
            self._kept = KeptPlan(planned, safe_until, self._state)
