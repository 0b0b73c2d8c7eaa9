"""`ferment.batch`: many worlds from one call, with an array for each answer."""

from base64 import b64encode
from collections.abc import Collection, Iterator, Mapping, Set
from contextlib import closing, nullcontext
from dataclasses import fields, replace
from functools import reduce
from numbers import Real
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL.Image import Image

from ferment.core.engine.base import Setup
from ferment.core.model.base import Capability, Model
from ferment.core.model.parameters import Form, Setting
from ferment.core.simulation.series import require_room_for_series
from ferment.core.world_spec import WorldSpec
from ferment.geometry.grid import Box, Size, parse_box, parse_size, whole
from ferment.gl.context import exclusive
from ferment.gl.shaders import Shaders
from ferment.sources import LoadedFile, Options, final_setup, from_model
from ferment.study.batch.worlds import Worlds
from ferment.study.settling.identify import DEFAULT_STEPS
from ferment.study.settling.identity import Identity
from ferment.util.errors import BadInput, FermentError, at, counted, quoted
from ferment.util.memory import require_memory
from ferment.util.progress import DelayedBar, ShowProgress
from ferment.util.work import finish
from ferment.view.contact_sheet import contact_sheet
from ferment.view.palette import Look
from ferment.view.picture import Canvas, as_png, scaled
from ferment.world import Region, World

MAX_WORLDS = 1_000_000
SHARED = ("size", "topology", "max_size", "engine", "shaders", "rule_folder")
BYTES_PER_WORLD = 2000  # besides its cells
MAX_SHOWN, SHOWN_COLUMNS = 48, 8  # worlds in a notebook
SHOWN_WIDTH, MAX_SHOWN_SIDE = 800, 256  # pixels, of a row and of one world
ATLAS_BITS = 2  # for a cell of Life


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


@exclusive
def batch(source: str | PathLike[str] = "life", *, cells: ArrayLike | None = None, **options: Any) -> Batch:
    """Return a `Batch` of many worlds of one source, which step together.

    `seed` and any parameter may be a sequence with a value for each world, up to a million. The sequences must have one
    length, and are zipped. The other options are shared, and so is a model's input, unless it is a list of paths or of
    numpy arrays. Small worlds share their draws, where docs/exploring.md says so, and the rest run in turn.

    Args:
        source: A file, a built-in name, an apgcode or a file's text, as `load` takes.
        cells: An array [world, y, x] of states. The source then gives only the model and its parameters.
        size: (width, height), or one number for a square. By default that of `cells`, or else the source's.
        seed: From 0 to 2**64 - 1, or a sequence of those. With none here or in the source, each world draws its own.
        topology: "torus" or "plane", or for Life "open" or another, such as "klein" or "tube".
        max_size: The longest side that an open world's cells may span. By default only memory limits it.
        engine: "gpu" (the default), or "reference" for numpy, which needs no OpenGL.
        shaders: A folder of edited shader copies, as `ferment shaders DIR` writes.
        rule_folder: A folder in which to look for .rule files that are not beside the source.
        **options: Any of the model's parameters, such as `rule=["Life", "HighLife"]`.

    Example:
        >>> with ferment.batch("life", size=(64, 32), seed=range(10)) as worlds:
        ...     worlds.step(100)
        ...     worlds.cells().shape, worlds.stats()["population"].shape
        ((10, 32, 64), (10,))
    """
    file = LoadedFile(source, Options.parse({"rule_folder": options.get("rule_folder")}).search_path)
    varied = {name: value for name, value in options.items() if _is_sequence(name, value, file.settings.get(name))}
    if cells is not None:
        varied["cells"] = _as_stack(cells)
    count = _common_length(varied)
    columns = {name: list(values) for name, values in varied.items()}

    def spec_of(world: int) -> WorldSpec:
        own = options | {name: values[world] for name, values in columns.items()}
        with at(f"world {world}") if varied else nullcontext():
            given = own.pop("cells", None)
            parsed = Options.parse(own)
            return file.spec(parsed) if given is None else _with_cells(file, given, parsed)

    first = spec_of(0)
    grid = final_setup(first)
    bits = ATLAS_BITS if first.model.can(Capability.BATCH_ATLAS) else 8 * first.model.bytes_per_cell
    needed = count * (BYTES_PER_WORLD + grid.size.area * bits // 8)
    require_memory(needed, f"a batch of {count:,} {grid.size} grids", "Use fewer worlds, or a smaller size.")

    def specs() -> Iterator[WorldSpec]:
        yield first
        for world in range(1, count):
            spec = spec_of(world)
            own = final_setup(spec)
            if (own.size, own.topology) != (grid.size, grid.topology):
                cause = f"world {world} has a {own.size} {own.topology}, and world 0 a {grid.size} {grid.topology}"
                raise BadInput(f"{cause}. A batch shares its size and topology.")
            yield spec

    return Batch(Worlds(specs(), Shaders(first.shaders)), first.model, grid)


def _is_sequence(name: str, value: Any, setting: Setting | None) -> bool:
    if setting and (setting.is_file or setting.form is Form.MOUSE):  # one value of which may be a sequence itself
        return isinstance(value, list | tuple) and not all(isinstance(each, list | Real) for each in value)
    if isinstance(value, str | bytes) or (isinstance(value, np.ndarray) and not value.ndim):
        return False
    if name == "size" and not (isinstance(value, Collection) and len(value) > 2):
        return False
    if isinstance(value, Set | Mapping | Iterator):
        raise BadInput(f"{name} must be one value or a list of them, not a {type(value).__name__}. Use list(...).")
    if isinstance(value, Collection) and name in SHARED:
        raise BadInput(f"a batch shares its {name}, so give one and not {quoted(value)}.")
    return isinstance(value, Collection)


def _as_stack(cells: Any) -> NDArray[Any]:
    try:
        stack = np.ma.asarray(cells)
    except ValueError:
        raise BadInput("cells must be one array [world, y, x]: its worlds or rows differ in size.") from None
    if stack.ndim not in (3, 4):
        raise BadInput(f"cells must be a 3-D array [world, y, x], or 4-D for vectors, not a {stack.ndim}-D one.")
    return stack


def _common_length(varied: Mapping[str, Any]) -> int:
    lengths = {}
    for name, values in varied.items():
        if (isinstance(values, range) and values[MAX_WORLDS:]) or len(values) > MAX_WORLDS:  # len() can overflow
            raise BadInput(f"{name} has more than {MAX_WORLDS:,} values, which is the limit for a batch.")
        if not len(values):
            raise BadInput(f"{name} has no values, and a batch needs at least one world.")
        lengths[name] = len(values)
    if len(set(lengths.values())) > 1:
        told = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
        raise BadInput(f"each sequence needs a value for every world, but {told}.")
    return max(lengths.values(), default=1)


def _with_cells(file: LoadedFile, cells: Any, options: Options) -> WorldSpec:
    """Return the spec of a world with the given cells. The source gives only the model and its parameters."""
    given = file.spec(replace(options, size=None, max_size=None, topology=None))
    if given.contents or given.events:
        raise BadInput(f'{file.path.name} has cells or events of its own. With cells, name a model, such as "life".')
    values = {**given.setup.parameters.values(starting=False), **options.values}
    return from_model(given.model, replace(options, values=values, seed=given.setup.seed), cells)
