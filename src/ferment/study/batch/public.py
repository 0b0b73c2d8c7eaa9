"""Batch, the public face of many worlds, with an array for each answer."""

from base64 import b64encode
from contextlib import closing, nullcontext
from dataclasses import fields, replace
from functools import reduce
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from ferment.core.engine.base import Setup
from ferment.core.model.base import Model
from ferment.core.simulation.series import require_room_for_series
from ferment.geometry.grid import Box, Size, parse_box, parse_size, whole
from ferment.gl.context import exclusive
from ferment.study.batch.worlds import Worlds
from ferment.study.settling.identify import DEFAULT_STEPS
from ferment.study.settling.identity import Identity
from ferment.util.errors import BadInput, FermentError, at, counted
from ferment.util.memory import require_memory
from ferment.util.progress import DelayedBar, ShowProgress
from ferment.util.work import finish
from ferment.view.contact_sheet import contact_sheet
from ferment.view.palette import Look
from ferment.view.picture import Canvas, as_png, scaled
from ferment.world import Region, World

MAX_SHOWN, SHOWN_COLUMNS = 48, 8  # worlds in a notebook
SHOWN_WIDTH, MAX_SHOWN_SIDE = 800, 256  # pixels, of a row and of one world


class Batch:
    """Worlds that step together. Make one with `batch`.

    Each is, bit for bit, as it would be on its own. `len(worlds)` is their number, and a batch is a context manager.
    """

    def __init__(self, worlds: Worlds, model: Model[Any], first: Setup) -> None:
        """`first` is the setup of world 0."""
        self._open: Worlds | None = worlds
        self._model = model.variant(first.parameters, {})
        self._parameters = first.parameters
        self._shape = Size(1, 1) if first.topology.is_open else first.size  # of each world's picture

    @property
    def _worlds(self) -> Worlds:
        if self._open is None:
            raise BadInput("this batch has been closed.")
        return self._open

    def __len__(self) -> int:
        return len(self._worlds)

    @property
    @exclusive
    def bounds(self) -> Box:
        """The named tuple (x, y, width, height) of the grid or, for open worlds, of the box around all their cells."""
        return reduce(Box.union, map(self._worlds.bounds, range(len(self))))

    @property
    def fields(self) -> tuple[str, ...]:
        """The names that `field` takes."""
        return tuple(field.name for field in self._model.fields)

    @exclusive
    def step(self, generations: int = 1) -> None:
        """Advance every world. After Ctrl-C they have all taken the same number of steps.

        Args:
            generations: How many to take; 0 or more.
        """
        steps = whole(generations, "the number of generations", 0)
        with DelayedBar("Stepping", steps) as show_progress:
            self._step(steps, self._worlds.steps_taken, show_progress)

    @exclusive
    def run(self, generations: int, every: int = 1) -> dict[str, NDArray[Any]]:
        """Advance every world as `step` does, and collect their statistics.

        Args:
            generations: How many to take; 0 or more.
            every: The generations between two counts. The start and the end are always counted.

        Returns:
            An array [world, time] for each key of `stats()`.

        Example:
            >>> ferment.batch("life", size=32, seed=range(3)).run(25, every=10)["generation"].tolist()
            [[0, 10, 20, 25], [0, 10, 20, 25], [0, 10, 20, 25]]
        """
        steps, every = whole(generations, "the number of generations", 0), whole(every, "every", 1)
        require_room_for_series(self._model, len(self) * (1 + -(-steps // every)))
        start = self._worlds.steps_taken
        counts = [self.stats()]
        with DelayedBar("Running", steps) as show_progress:
            for done in range(0, steps, every):
                self._step(min(every, steps - done), start, show_progress)
                counts.append(self.stats())
        return {name: np.stack([each[name] for each in counts], axis=1) for name in counts[0]}

    def _step(self, steps: int, start: int, show_progress: ShowProgress) -> None:
        """`start` is the `steps_taken` from which the progress counts."""
        worlds = self._worlds
        try:
            for _ in worlds.stepping(steps):
                show_progress(worlds.steps_taken - start)
        except KeyboardInterrupt:
            finish(worlds.stepping(0))  # which brings the groups that are behind up to the first
            raise

    @exclusive
    def stats(self) -> dict[str, NDArray[Any]]:
        """Return an array [world] for each key of `World.stats()`, of dtype object if it can hold None."""
        rows = [self._worlds.stats(world) for world in range(len(self))]
        types = {each.name: object for each in self._model.all_statistics if each.optional} | {"seed": np.uint64}
        return {name: np.array([row[name] for row in rows], types.get(name)) for name in rows[0]}

    @exclusive
    def identify(self, steps: int = DEFAULT_STEPS) -> dict[str, NDArray[Any]]:
        """Run a copy of each Life world until it repeats, and say what it is. The batch does not change.

        Args:
            steps: The most generations to wait for a repeat.

        Returns:
            An array [world] for each key that `ferment.identify` returns. `kind` holds strings and `activity` floats.
                The others can hold None, and have dtype object.
        """
        found = finish(self._worlds.identifying(whole(steps, "steps", 0)))
        return {
            key.name: np.array([getattr(each, key.name) for each in found], object if key.default is None else None)
            for key in fields(Identity)
        }

    @exclusive
    def cells(self, region: Region | None = None) -> NDArray[Any]:
        """Return a copy of the states of all the worlds.

        Args:
            region: (x, y, width, height); `bounds` if None. It wraps on a torus, and may not leave a plane.

        Returns:
            An array [world, y, x]. For Life and Revolution its dtype is uint8.
        """
        return self.field(self.fields[0], region)

    @exclusive
    def field(self, name: str, region: Region | None = None) -> NDArray[Any]:
        """Return a copy of any field of all the worlds, as an array [world, y, x], or [world, y, x, n] for n numbers.

        Args:
            name: One of `fields`.
            region: (x, y, width, height); `bounds` if None. It wraps on a torus, and may not leave a plane.
        """
        box = self.bounds if region is None else parse_box(region, "region")
        field = self._model.field(name, self._parameters)
        needed = len(self) * box.size.area * field.cell_bytes
        require_memory(needed, f"an array of {counted(len(self), 'world')} of {box.size} cells", "Ask for a region.")
        values = np.empty((len(self), *box.shape, *field.shape), field.dtype)
        for world in range(len(self)):
            with at(f"world {world}") if world else nullcontext():  # only a later one can lack the field
                values[world] = self._worlds.read(world, box, field.name)
        return values

    @exclusive
    def image(
        self,
        size: tuple[int, int] | int = (800, 800),
        look: str | None = None,
        region: Region | None = None,
        field: str | None = None,
    ) -> Image:
        """Return a contact sheet: all the worlds in rows, numbered if there is room, as a PIL image in RGB.

        Args:
            size: The whole picture's (width, height) in pixels, or one number for a square.
            look: The words that `ferment run --look` takes, such as "light no-glow".
            region: The (x, y, width, height) to show of each world. By default each is shown whole.
            field: The name of a field to show, in place of the model's own colours.
        """
        box = None if region is None else parse_box(region, "region")
        style = Look.from_arguments(self._model, self._parameters, look, field)
        return self._sheet(len(self), parse_size(size), style, box)

    def _sheet(self, count: int, size: Size, look: Look, region: Box | None = None) -> Image:
        look = replace(look, contrast=False)  # which would stretch each world's shades by a measure of its own

        def draw(index: int, canvas: Canvas) -> Image:
            with closing(self._worlds.copy_of(index)) as world:
                return canvas.picture_of_region(world, look, region) if region else canvas.picture(world, look)

        shape = region.size if region and not region.empty else self._shape
        return contact_sheet(count, shape, size, self._worlds.shaders, look, draw)

    @exclusive
    def world(self, index: int) -> World:
        """Return a copy of one world, as an independent `World`.

        Args:
            index: Its place in the batch, from 0. A negative one counts from the end.
        """
        return World(self._worlds.copy_of(whole(index, "the world's index", -len(self), len(self) - 1)))

    @exclusive
    def close(self) -> None:
        """Free the grids. Any later use raises FermentError, but closing twice is harmless."""
        if self._open is not None:
            self._open.close()
            self._open = None

    @exclusive
    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        """How Jupyter shows a batch. A closed one, or one with no OpenGL to draw it, is shown as text."""
        try:
            count = min(len(self), MAX_SHOWN)
            columns = min(count, SHOWN_COLUMNS)
            tile = scaled(self._shape, min(MAX_SHOWN_SIDE, SHOWN_WIDTH // columns))
            sheet = as_png(self._sheet(count, Size(columns * tile.width, -(-count // columns) * tile.height), Look()))
        except FermentError:
            return {}
        if count == len(self):
            return {"image/png": sheet}
        picture = f'<img alt="A contact sheet" src="data:image/png;base64,{b64encode(sheet).decode()}">'
        return {"image/png": sheet, "text/html": f"{picture}<p>The first {count} of {len(self):,} worlds.</p>"}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise BadInput("a batch cannot be copied or pickled. Its worlds can: take each with world(index).")

    def __repr__(self) -> str:
        if self._open is None:
            return "<Batch, closed>"
        return f"<Batch of {counted(len(self), 'world')}, {self._model.name}>"
