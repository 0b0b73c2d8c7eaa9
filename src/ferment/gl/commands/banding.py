"""Cuts up the draws of a shader whose cost nobody knows, so that none comes near a driver's watchdog."""

import math
import sys
from collections.abc import Callable, Iterator
from functools import partial

from ferment.geometry.grid import Box
from ferment.gl.commands.draws import limit_replay
from ferment.gl.commands.queue import QUEUE, Timing
from ferment.gl.device import device

FIRST_TEXELS = 256
MIN_TEXELS = 16
SECONDS = 0.01  # that a piece should take
TIMED_EVERY = 0.1  # seconds, while one piece is the whole area
TRIALS = 6  # first pieces whose timings are waited for, which costs less than many more small pieces would
GROWTH = 4
ROWS = 4  # in the thinnest piece, as drivers shade blocks of texels


class Banding:
    """Its pieces start small, and follow the timings that come back."""

    def __init__(self) -> None:
        self.texels = FIRST_TEXELS
        self._trials = TRIALS  # that are still to come

    def draw(
        self, area: Box, draw: Callable[[Box, float], None], most: int = sys.maxsize, least: int = 0
    ) -> Iterator[None]:
        """Calls `draw` with each piece and its cost, as `bands` means it, and yields between them.

        No piece has more than `most` texels, whatever the timings say. `least` texels are known to take no longer
        than SECONDS, and need no trial.
        """
        if self._trials == TRIALS:
            self.texels = max(self.texels, min(least, device().draw_texels))
        top = area.y
        while top < area.bottom:
            rows = min(max(1, min(self.texels, most) // area.width // ROWS) * ROWS, area.bottom - top)
            left = area.x
            while left < area.right:
                if (left, top) != (area.x, area.y):
                    yield
                texels = max(1, min(self.texels, most))
                piece = Box(left, top, min(max(1, texels // rows), area.right - left), rows)
                limit_replay(TIMED_EVERY if piece == area else 0)  # a replay is not timed
                growth = GROWTH**2 if piece == area else GROWTH  # a whole area cannot grow in turns
                with QUEUE.timed(partial(self._learn, piece.size.area, growth)):
                    draw(piece, device().draw_texels / min(texels, device().draw_texels))
                if self._trials:
                    self._trials -= 1
                    QUEUE.finish()
                left = piece.right
            top += rows

    def _learn(self, texels: int, growth: int, timing: Timing) -> None:
        fitting = texels * SECONDS / timing.seconds if timing.seconds else math.inf
        if timing.seconds > 2 * SECONDS:
            self.texels = max(MIN_TEXELS, int(fitting))
        else:  # a small last piece is no reason to shrink
            self.texels = max(self.texels, int(min(fitting, growth * texels, device().draw_texels)))
