"""Remembers on the GPU which cells have been invalid, so that no step need wait to find out.

A step's first phase logs the invalid cells that it reads. If it is the only phase, it also logs those that it writes,
and the next step is spared the work. shaders/cellwise/fault_log.glsl says what a cell's entry holds.
"""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import moderngl
import numpy as np

from ferment.core.simulation.faults import EarlierFault
from ferment.geometry.grid import Size
from ferment.gl.target import Framebuffers, Target
from ferment.models.cellwise.gpu.fault_search import TexelSearch
from ferment.util.future import Future, resolved

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

CAUSES = 32
CAUSE_OF_CUT = 31
LOGGED_GENERATIONS = (1 << 16) // CAUSES  # that entries can tell apart
LOG_BYTES = 2 * 2  # for each cell


class FaultLog:
    def __init__(self, model: "CellModel", size: Size, search: TexelSearch) -> None:
        self._model = model
        self._search = search
        self._steps = 0  # since the log was last known to be blank
        self._found: EarlierFault | None = None  # and not yet taken
        self._framebuffers = Framebuffers()
        with ExitStack() as stack:
            self._kept = Target(size, dtype="u2", channels=1)
            stack.callback(self._kept.release)
            self.next = Target(size, dtype="u2", channels=1)
            stack.callback(self.next.release)
            stack.callback(self._framebuffers.release)
            self._cleanup = stack.pop_all()

    @property
    def texture(self) -> moderngl.Texture:
        """The log so far."""
        return self._kept.texture

    def beside(self, cells: Target) -> moderngl.Framebuffer:
        """Return a framebuffer that draws the cells' layers, and then the next log."""
        return self._framebuffers.of(cells, self.next)

    def commit(self, generation: int, *, are_drawn: bool) -> None:
        """Note that the step which made this generation is whole. `are_drawn` says whether it wrote the next log."""
        if are_drawn:
            self._kept, self.next = self.next, self._kept
        self._steps += 1
        if self._steps == LOGGED_GENERATIONS - 1:
            self._found = self.take(generation)

    def any(self) -> Future[bool]:
        if self._found or not self._steps:
            return resolved(bool(self._found))
        return self._search.finds(self._kept, 0, 1, CAUSES * LOGGED_GENERATIONS)

    def take(self, generation: int) -> EarlierFault | None:
        """Return the earliest fault, given the present generation, and empty the log."""
        found = self._found or (self._earliest(generation) if self.any().get() else None)
        if found:
            self._kept.clear()
        self._found = None
        self._steps = 0
        return found

    def release(self) -> None:
        self._cleanup.close()

    def _earliest(self, generation: int) -> EarlierFault:
        oldest, cell, cause = -1, (0, 0), 0
        for band in self._kept.box.bands():
            entries = self._kept.read(band)[..., 0].astype(np.int32)
            ages = np.where(entries, (generation % LOGGED_GENERATIONS - entries // CAUSES) % LOGGED_GENERATIONS, -1)
            y, x = np.unravel_index(np.argmax(ages), ages.shape)
            if ages[y, x] > oldest:
                oldest, cell, cause = int(ages[y, x]), (int(x), band.y + int(y)), int(entries[y, x]) % CAUSES
        field = None if cause == CAUSE_OF_CUT else self._model.fields[cause - 1]
        return EarlierFault(generation - oldest, cell, field)
