"""The open topology: a plane that is replaced by a larger one, or one elsewhere, as the cells need it."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from ferment.core import growth
from ferment.core.engine import Colouring, Engine, P, Pass, Setup
from ferment.core.errors import BadInput
from ferment.core.fields import Fields, Stats, Values
from ferment.core.grid import NOWHERE, Box, Mask, Topology
from ferment.core.later import Later, at_hand
from ferment.core.model import Model


class OpenEngine(Engine[P]):
    """Speaks the world's coordinates. The dense engine inside it knows only its own plane."""

    def __init__(self, model: Model[P], setup: Setup, make_dense: Callable[[Setup], Engine[P]]) -> None:
        super().__init__(model, setup)
        model.reach(setup.parameters)  # refuses what cannot run here
        self._make_dense = make_dense
        self._dense = self._new_plane(self.grid)
        self._extent: Box | None = None
        self._room_until = 0  # the generation up to which nothing can reach the plane's edge

    def advance(self, limit: int, specialise: bool | None) -> Generator[Pass, None, None]:
        limit = self._make_room(limit)
        with closing(self._dense.advance(limit, specialise)) as passes:
            for done in passes:
                if self._dense.generation != self.generation:
                    self.generation = self._dense.generation
                    self._extent = None
                yield done

    def read(self, box: Box, names: Sequence[str]) -> Fields:
        return self._gather(box, names, lambda inside: at_hand(self._dense.read(inside, names))).get()

    def peek(self, box: Box, unfinished: bool) -> Later[Fields]:
        return self._gather(box, self.model.stored_names, lambda inside: self._dense.peek(inside, unfinished))

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        cells = fields[self.model.stored_names[0]]
        box = Box.of(cells, x, y)
        if not self.grid.holds(box):
            marked = cells != self.background
            self.reserve(Box.around(marked if mask is None else marked & mask).moved(x, y))
        inside = box.overlap(self.grid)
        if not inside.empty:
            part = inside.moved(-x, -y).slices
            place = self._on_plane(inside)
            clipped = {name: values[part] for name, values in fields.items()}
            self._dense.write(place.x, place.y, clipped, None if mask is None else mask[part])
        self._changed()

    def reserve(self, box: Box) -> None:
        if not self.grid.holds(box):
            wanted = self.extent().union(box)
            growth.require_within(wanted, self.max_size)
            self._move_to(growth.grid_around(wanted, 1))

    def randomize(self) -> None:
        self._dense.randomize()
        self._changed()

    def configure(self, parameters: P) -> None:
        self.model.reach(parameters)
        background = self.background
        extent = self.extent()
        self._dense.configure(parameters)
        super().configure(parameters)
        self._changed()
        # If empty space changes state, it does so everywhere outside the pattern and not just off the plane.
        if self.background != background:
            self._move_to(self.grid if extent.empty else extent, keep_cells=not extent.empty)

    def limit_size(self, max_size: int) -> None:
        super().limit_size(max_size)
        self._room_until = 0

    def counting(self, bounds: Box) -> Generator[None, None, Later[Stats]]:
        lit_outside = self.background * (self.size.area - bounds.size.area)
        counted = yield from self._dense.counting(self._on_plane(bounds))
        return counted.then(lambda stats: stats | {"population": stats["population"] - lit_outside})

    def extent(self) -> Box:
        if self._extent is None:
            found = self._dense.extent()
            self._extent = NOWHERE if found.empty else found.moved(self.grid.x, self.grid.y)
        return self._extent

    def copy_to(self, other: Engine[P], dx: int = 0, dy: int = 0) -> None:
        self._dense.copy_to(other, dx + self.grid.x, dy + self.grid.y)

    def adopt(self, other: Engine[P], dx: int, dy: int) -> None:
        self._dense.adopt(other, dx - self.grid.x, dy - self.grid.y)
        self._changed()

    # Passed straight on

    @property
    def colouring(self) -> Colouring | None:
        return self._dense.colouring

    def values(self) -> Later[Values]:
        return self._dense.values()

    def set_values(self, values: Values) -> None:
        self._dense.set_values(values)

    @property
    def stash_bytes(self) -> int:
        return self._dense.stash_bytes

    def stash(self) -> Later[Any]:
        return self._dense.stash()

    def unstash(self, stash: Any) -> None:
        self._dense.unstash(stash)

    def throttle(self) -> None:
        self._dense.throttle()

    def wait(self) -> None:
        self._dense.wait()

    def close(self) -> None:
        self._dense.close()

    # The plane

    def _on_plane(self, box: Box) -> Box:
        return box.moved(-self.grid.x, -self.grid.y)

    def _gather(self, box: Box, names: Sequence[str], fetch: Callable[[Box], Later[Fields]]) -> Later[Fields]:
        """What `fetch` finds on the plane, with empty space around it."""
        if self.grid.holds(box):
            return fetch(self._on_plane(box))
        inside = box.overlap(self.grid)
        blank = self.model.blank(self.parameters, self.generation, box.shape)

        def lay_in(found: Fields) -> Fields:
            for name, values in found.items():
                blank[name][inside.moved(-box.x, -box.y).slices] = values
            return {name: blank[name] for name in names}

        return (at_hand({}) if inside.empty else fetch(self._on_plane(inside))).then(lay_in)

    def _new_plane(self, grid: Box) -> Engine[P]:
        return self._make_dense(replace(self.setup, size=grid.size, topology=Topology.PLANE, origin=(0, 0)))

    def _move_to(self, grid: Box, *, keep_cells: bool = True) -> None:
        """If the new plane cannot be had, the old one stays."""
        plane = self._new_plane(grid)
        try:
            if keep_cells:
                self.copy_to(plane, -grid.x, -grid.y)
        except BadInput:
            plane.close()
            raise
        self._dense.close()
        self._dense = plane
        self.grid = grid

    def _make_room(self, limit: int) -> int:
        """Move to another plane if need be. Returns how many of `limit` generations are sure to fit."""
        if self.generation >= self._room_until:
            extent = self.extent()
            if extent.empty:
                return limit
            reach = self.model.reach(self.parameters)
            allowed = growth.generations_allowed(extent, reach, self.max_size, self.generation)
            roomy = growth.grid_around(extent, reach)
            cramped = growth.clearance(extent, self.grid) < growth.LEAST_RUN * reach
            if cramped or self.size.area > 4 * roomy.size.area:
                try:
                    self._move_to(roomy)
                except BadInput as error:
                    raise growth.SizeLimit(f"stopped at generation {self.generation}, world kept: {error}") from None
            room = growth.clearance(extent, self.grid) // reach
            self._room_until = self.generation + min(allowed, room - room % growth.LEAST_RUN)
        return min(limit, self._room_until - self.generation)

    def _changed(self) -> None:
        self._extent = None
        self._room_until = 0
