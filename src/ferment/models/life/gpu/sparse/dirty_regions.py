"""What may change in the next round.

A change spreads at most `range` cells a generation. Suppose that the cells differ from those of p generations ago only
inside some rects. A cell farther from those than a change can spread in p generations then has the surroundings that it
had p generations ago, and will come out the same again. That holds for any multiple of p too, so still lifes and
blinkers are skipped alike. It also holds later on, and after edits, if the rects grow as a change would, and the edits
are added to them.
"""

from dataclasses import dataclass, field

import numpy as np

from ferment.geometry.grid import Box
from ferment.gl.shaders import Shaders
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import Rects
from ferment.util.future import Future

MAX_SLACK = 256  # cells by which a comparison's rects may have grown before it is dropped
MAX_EDITS = 256  # after which it is dropped too
MAX_COMPARISONS = 6


@dataclass
class Comparison:
    """Where the cells of a generation differed from those of one period before."""

    changes: Future[Rects]
    generation: int
    revision: int  # of the shaders
    edits: list[Box] = field(default_factory=list)


class DirtyRegions:
    """For one rule, whose range is `rule_range`. An edited shader counts as another rule."""

    def __init__(self, shaders: Shaders, rule_range: int) -> None:
        self._shaders = shaders
        self._rule_range = rule_range
        self._comparisons: dict[int, Comparison] = {}  # by period, oldest first
        self.edits = 0  # so far

    @property
    def periods(self) -> list[int]:
        return list(self._comparisons)

    def learn(self, period: int, generation: int, changes: Future[Rects]) -> None:
        self._comparisons.pop(period, None)
        self._comparisons[period] = Comparison(changes, generation, self._shaders.revision)
        if len(self._comparisons) > MAX_COMPARISONS:
            del self._comparisons[next(iter(self._comparisons))]

    def edited(self, box: Box) -> None:
        self.edits += 1
        for period, comparison in list(self._comparisons.items()):
            comparison.edits.append(box)
            if len(comparison.edits) > MAX_EDITS:
                del self._comparisons[period]

    def forget(self, length: int) -> None:
        """Drop all that bears on rounds of this length."""
        self._comparisons = {period: comparison for period, comparison in self._comparisons.items() if length % period}

    def is_fresh(self, length: int, generation: int) -> bool:
        """Whether the last round was of this length."""
        return length in self._comparisons and self._comparisons[length].generation == generation

    def for_round(self, length: int, generation: int) -> Rects | None:
        """Rects from which all changes in a round of this length spread, by the best comparison that has come back."""
        options = []
        for period, comparison in list(self._comparisons.items()):
            slack = (generation - comparison.generation) * self._rule_range
            if slack > MAX_SLACK or comparison.revision != self._shaders.revision:
                del self._comparisons[period]
            elif length % period == 0 and comparison.changes.ready():
                found = comparison.changes.get()
                if comparison.edits:
                    found = np.concatenate([found, rects.cut_at_pages(rects.from_boxes(comparison.edits)).rects])
                options.append(rects.grown(found, slack) if slack else found)
        return smallest(options, length * self._rule_range) if options else None


def smallest(options: list[Rects], spread: int) -> Rects:
    """The one that promises the least work."""
    return options[0] if len(options) == 1 else min(options, key=lambda found: rects.areas(found, spread).sum())
