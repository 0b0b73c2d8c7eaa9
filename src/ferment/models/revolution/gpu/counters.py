"""The counts and the world's values on the GPU, in the texels that shaders/revolution/lib/counters.glsl describes."""

from collections.abc import Generator
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from ferment.core.model.fields import Array, Stats, Values
from ferment.geometry.grid import Size
from ferment.gl.batch.engine import StatsOf
from ferment.gl.commands.queue import QUEUE
from ferment.gl.reduce import Reduction
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.revolution.fields import COUNTS, TALLIED, statistics
from ferment.models.revolution.gpu.quads import Words
from ferment.util.future import Future, gather
from ferment.util.work import finish

ROW = Size(12, 1)
FIRST_VALUE = 4  # the first texel after the counts
OUTCOME_WORD = 2  # of that texel
FIRST_TOTAL = 6
LAST_SUMS = 64  # texels, which metrics.frag adds up itself


class Counters:
    """Keeps the counts and stress in a texture, so that a step never waits to read them back."""

    def __init__(self, shaders: Shaders, quads: Size) -> None:
        """`quads` are those of one world."""
        self._shaders = shaders
        self._atlas = shaders.atlas
        with ExitStack() as stack:
            rows = []
            for _ in range(3):
                rows.append(Target(self._atlas.size_of(ROW)))
                stack.callback(rows[-1].release)
            self._sums = Reduction(shaders, quads, layers=4, last_texels=LAST_SUMS)
            stack.callback(self._sums.release)
            self._bold = Reduction(shaders, quads)
            stack.callback(self._bold.release)
            self._cleanup = stack.pop_all()
        self.row, self._pending, self._spare = rows  # `row` is of the last whole generation

    def add_up(self, shader: str, uniforms: dict[str, Any]) -> None:
        """Sum the grid's counts, for `count_step` or `recount`. `shader` makes the first level of the sums."""
        finish(self._sums.draw(shader, uniforms, {}))

    def count_step(self, rules: dict[str, Any]) -> None:
        """Phase 12: work out tension, stress and totals from the sums. Nothing shows until `commit`."""
        self._count(self._pending, rules | {"stepping": True})

    def commit(self, uniforms: dict[str, Any]) -> None:
        """Phase 13: judge the outcome, and publish what `count_step` found. It needs the rules and `this_step`."""
        uniforms = uniforms | {"counters": self._pending.texture}
        self._shaders.draw("revolution/phases/commit.frag", self.row.framebuffer, self.row.box, uniforms)

    def recount(self, rules: dict[str, Any]) -> None:
        """Publish the sums after an edit. The world's values stay as they are."""
        self._count(self._spare, rules | {"stepping": False})
        # Not a swap, as this may come in the middle of a step whose draws are already bound to `row`.
        self._shaders.draw("lib/copy.frag", self.row.framebuffer, self.row.box, {"source": self._spare.texture})

    def counting(self, surveyed: dict[str, Any], generation: int) -> Generator[None, None, Future[StatsOf]]:
        """Count the bold WHITE and return all statistics. `surveyed` holds the uniforms of bold.frag."""
        bold = yield from self._bold.run_each("revolution/io/bold.frag", surveyed, {})

        def as_stats(found: list[Array], world: int) -> Stats:
            rows, bold = found
            return statistics(_counts(rows[world]), int(bold[world, 0]), _values(rows[world]), generation)

        return gather([QUEUE.read(self.row).then(self._atlas.split), bold]).then(lambda found: partial(as_stats, found))

    def quick_counts(self, generation: int) -> Future[Stats]:
        """Return all statistics but `bold` and `afraid`, which take a survey."""

        def as_stats(row: Words) -> Stats:
            stats = statistics(_counts(row), 0, _values(row), generation)
            return {name: value for name, value in stats.items() if name not in ("bold", "afraid")}

        return QUEUE.read(self.row).then(as_stats)

    def ended_worlds(self) -> Future[set[int]]:
        rows = QUEUE.read(self.row).then(self._atlas.split)
        return rows.then(lambda found: set(np.flatnonzero(found[:, 0, FIRST_VALUE, OUTCOME_WORD]).tolist()))

    def values(self, world: int) -> Future[Values]:
        return QUEUE.read(self.row, self._atlas.slot(self.row.size, world)).then(_values)

    def set_values(self, values: Values, world: int) -> None:
        high, low = divmod(values["outcome_step"], 1 << 32)
        words = [values["stress"], values["tension"], values["outcome"], values["peak_red"], low, high, 0, 0]
        highs, lows = zip(*(divmod(values[f"total_{name}"], 1 << 32) for name in TALLIED), strict=True)
        slot = self._atlas.slot(self.row.size, world)
        self.row.write(slot.x + FIRST_VALUE, slot.y, np.array([*words, *lows, *highs], np.uint32).reshape(1, -1, 4))

    def release(self) -> None:
        self._cleanup.close()

    def _count(self, into: Target, uniforms: dict[str, Any]) -> None:
        uniforms = uniforms | self._sums.last_level | {"counters": self.row.texture}
        self._shaders.draw("revolution/phases/metrics.frag", into.framebuffer, into.box, uniforms)


def _counts(row: Words) -> dict[str, int]:
    return dict(zip(COUNTS, row.ravel().tolist(), strict=False))


def _values(row: Words) -> Values:
    stress, tension, outcome, peak_red, low, high, _, _ = row[0, FIRST_VALUE:FIRST_TOTAL].ravel().tolist()
    values = {"stress": stress, "tension": tension, "outcome": outcome, "outcome_step": high << 32 | low}
    lows, highs = row[0, FIRST_TOTAL:].reshape(2, -1).tolist()
    totals = {f"total_{name}": highs[n] << 32 | lows[n] for n, name in enumerate(TALLIED)}
    return values | {"peak_red": peak_red} | totals
