"""What may change in the next round. All else sleeps.

Suppose that the cells differ from those of p generations ago only inside some rects. Then what lies farther from
those than light travels in p generations has the same surroundings as it had then, and will come out the same again.
That holds for any multiple of p too, so still lifes and blinkers sleep alike. It also holds later on, and after
edits, if the rects grow at the speed of light and the edits are added to them.
"""

from dataclasses import dataclass, field

import numpy as np

from ferment.geometry.grid import Box
from ferment.gl.shaders import Shaders
from ferment.models.life.gpu.sparse import rects
from ferment.models.life.gpu.sparse.rects import Rects
from ferment.util.future import Future

MAX_SLACK = 256  # cells by which a finding may have grown before it is dropped
MAX_EDITS = 256  # the same for edits
MAX_FINDINGS = 6


@dataclass
class Finding:
    changes: Future[Rects]
    generation: int
    revision: int  # of the shaders
    edits: list[Box] = field(default_factory=list)


class Unrest:
    """For one rule, whose range is `reach`. An edited shader counts as another rule."""

    def __init__(self, shaders: Shaders, reach: int) -> None:
        self._shaders = shaders
        self._reach = reach
        self._findings: dict[int, Finding] = {}  # by period, oldest first

    @property
    def periods(self) -> list[int]:
        return list(self._findings)

    def learn(self, period: int, generation: int, changes: Future[Rects]) -> None:
        self._findings.pop(period, None)
        self._findings[period] = Finding(changes, generation, self._shaders.revision)
        if len(self._findings) > MAX_FINDINGS:
            del self._findings[next(iter(self._findings))]

    def edited(self, box: Box) -> None:
        for period, finding in list(self._findings.items()):
            finding.edits.append(box)
            if len(finding.edits) > MAX_EDITS:
                del self._findings[period]

    def forget(self, length: int) -> None:
        """What bears on rounds of this length."""
        self._findings = {period: finding for period, finding in self._findings.items() if length % period}

    def is_fresh(self, length: int, generation: int) -> bool:
        """Whether the last round was of this length."""
        return length in self._findings and self._findings[length].generation == generation

    def restless(self, length: int, generation: int) -> Rects | None:
        """Rects from which all changes in a round of this length spread, by the best finding that has come back."""
        options = []
        for period, finding in list(self._findings.items()):
            slack = (generation - finding.generation) * self._reach
            if slack > MAX_SLACK or finding.revision != self._shaders.revision:
                del self._findings[period]
            elif length % period == 0 and finding.changes.ready():
                found = finding.changes.get()
                if finding.edits:
                    found = np.concatenate([found, rects.cut_at_pages(rects.from_boxes(finding.edits)).rects])
                options.append(rects.grown(found, slack))
        return smallest(options, length * self._reach) if options else None


def smallest(options: list[Rects], spread: int) -> Rects:
    """The one that promises the least work."""
    return options[0] if len(options) == 1 else min(options, key=lambda found: rects.areas(found, spread).sum())
