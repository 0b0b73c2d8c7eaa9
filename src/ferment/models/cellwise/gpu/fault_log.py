"""Remembers on the GPU which cells have been invalid, so that no step need wait to find out.

A step's first phase logs the invalid cells that it reads. If it is the only phase, it also logs those that it writes,
and the next step is spared the work. shaders/cellwise/fault_log.glsl says what a cell's entry holds.
"""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import moderngl
import numpy as np

from ferment.core.simulation.faults import EarlierFault
from ferment.geometry.grid import Box, Size
from ferment.gl.batch.atlas import Atlas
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
    def __init__(self, model: "CellModel", atlas: Atlas, size: Size, search: TexelSearch) -> None:
        """`size` is that of all the atlas's cells."""
        self._model = model
        self._atlas = atlas
        self._search = search
        self._steps = 0  # since the log was last known to be blank
        self._found: dict[int, EarlierFault] = {}  # by world, until they are taken
        self._logged: Future[set[int]] | None = None  # the worlds with entries, if asked for since the last step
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
        self._logged = None
        self._steps += 1
        if self._steps == LOGGED_GENERATIONS - 1:
            self._empty(generation)

    def worlds(self) -> Future[set[int]]:
        """Those that have a fault to take."""
        return self._logged_worlds().then(set(self._found).union)

    def take(self, generation: int, world: int) -> EarlierFault | None:
        """Return a world's earliest fault, given the present generation, and forget its later ones."""
        self._empty(generation)
        return self._found.pop(world, None)

    def release(self) -> None:
        self._cleanup.close()

    def _logged_worlds(self) -> Future[set[int]]:
        if not self._steps:
            return resolved(set())
        self._logged = self._logged or self._search.finds(self._kept, 0, 1, CAUSES * LOGGED_GENERATIONS)
        return self._logged

    def _empty(self, generation: int) -> None:
        """Keep each world's earliest fault, and clear the log."""
        if logged := self._logged_worlds().get():
            for world in logged - self._found.keys():
                self._found[world] = self._earliest(generation, self._atlas.slot(self._kept.size, world))
            self._kept.clear()
        self._steps = 0

    def _earliest(self, generation: int, slot: Box) -> EarlierFault:
        oldest, cell, cause = -1, (0, 0), 0
        for band in slot.bands():
            entries = self._kept.read(band)[..., 0].astype(np.int32)
            ages = np.where(entries, (generation % LOGGED_GENERATIONS - entries // CAUSES) % LOGGED_GENERATIONS, -1)
            y, x = np.unravel_index(np.argmax(ages), ages.shape)
            if ages[y, x] > oldest:
                oldest, cell, cause = int(ages[y, x]), (int(x), band.y - slot.y + int(y)), int(entries[y, x]) % CAUSES
        field = None if cause == CAUSE_OF_CUT else self._model.fields[cause - 1]
        return EarlierFault(generation - oldest, cell, field)
