"""Plans and runs the rounds of sparse stepping, over either kind of store."""

from collections.abc import Callable, Generator
from functools import partial
from typing import ClassVar, NamedTuple, Protocol

from ferment.core.engine.base import Pass, StepperChoice
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.life.gpu.sparse.dirty_regions import DirtyRegions, smallest
from ferment.models.life.gpu.sparse.rects import Rects
from ferment.models.life.gpu.sparse.round_length import MAX_SPREAD, RoundLength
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

    @property
    def bit_planes(self) -> list[Target]:
        """The textures of its bit planes."""

    def catch_up(self) -> None:
        """Wait for what the GPU has to tell of the last round."""

    def find_contents(self, request: RoundRequest) -> Generator[Pass, None, Rects | None]:
        """Boxes around all that is not background, or None if finding them is not worth the time."""

    def plan(self, request: RoundRequest, dirty: Rects) -> Round | None:
        """The round that steps all that can change, or None if it had better step the whole grid."""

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
        self._length = RoundLength(rule.range)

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
            self._length.review(dirty)
        planned = None
        if len(dirty) and not (planned := (yield from self._stage(request, dirty))):
            self.dirty.forget(length)
            self._length = RoundLength(self._rule.range)
            self.staging.release()
            return None
        return SteppedRound(length, partial(self._commit, request, planned))

    def release(self) -> None:
        self.staging.release()

    def _known_dirty(self, generation: int, limit: int) -> tuple[int, Rects | None]:
        """A length for the round, and its dirty regions if they are known.

        Where nothing is known of the usual length, a bounded grid takes the nearest that a known period divides.
        """
        usual = self.usual_length(limit)
        lengths = {usual}
        if self._store.is_bounded:
            longest = min(limit, max(usual, MAX_SPREAD // self._rule.range))
            lengths.update(n for period in self.dirty.periods for n in range(period, longest + 1, period))
        for length in sorted(lengths, key=lambda n: abs(n - usual)):
            if (dirty := self.dirty.for_round(length, generation)) is not None:
                return length, dirty
        return usual, None

    def _stage(self, request: RoundRequest, dirty: Rects) -> Generator[Pass, None, Round | None]:
        try:
            if planned := self._store.plan(request, dirty):
                yield from self.staging.step(planned, self._store.bit_planes)
        except OutOfRoom:
            if not self._store.is_bounded:  # a bounded grid can take a dense step instead
                raise
            return None
        return planned

    def _commit(self, request: RoundRequest, planned: Round | None) -> None:
        changes = self._store.write_back(self.staging, planned)
        if self._rule.keeps_background(request.length):  # else all of space has changed
            self.dirty.learn(request.length, request.generation + request.length, changes)
