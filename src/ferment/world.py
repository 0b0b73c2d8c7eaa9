"""World, the public face of a Simulation, and the functions that make one. They check a script's arguments."""

from collections.abc import Mapping
from contextlib import closing
from os import PathLike
from types import MappingProxyType
from typing import Any, Self

from numpy.typing import ArrayLike, NDArray
from PIL.Image import Image

from ferment.core.model.base import Model
from ferment.core.model.conditions import Condition, means_settled, parse_condition
from ferment.core.model.fields import parse_block
from ferment.core.simulation.edits import Configure, Paint, PaintField
from ferment.core.simulation.painting import Stroke
from ferment.core.simulation.series import run_series
from ferment.core.simulation.simulation import Simulation
from ferment.formats import files
from ferment.formats.snapshot import pickled
from ferment.geometry.brush_path import DEFAULT_RADIUS, BrushPath, Place
from ferment.geometry.grid import Box, parse_box, parse_size, whole
from ferment.models import MODELS
from ferment.sources import Options, from_model, from_source, start
from ferment.util.errors import BadInput, FermentError, at, quoted
from ferment.util.paths import as_path
from ferment.view.palette import Look
from ferment.view.picture import Canvas, thumbnail

NOTEBOOK_SIDE = 512
Region = tuple[int, int, int, int]


class World:
    """A grid of cells and the model that steps it. Make one with `life`, `revolution` or `load`.

    Coordinates are (x, y) with y pointing down, sizes are (width, height), and arrays are indexed [y, x].
    A world is a context manager, can be pickled, and shows its picture in Jupyter.

    Example:
        >>> with ferment.load("glider") as world:
        ...     world.step(4)
        ...     world.bounds, world.stats()["population"]
        (Box(x=1, y=1, width=3, height=3), 5)
    """

    def __init__(self, simulation: Simulation) -> None:
        self._open: Simulation | None = simulation

    @property
    def _simulation(self) -> Simulation:
        if self._open is None:
            raise BadInput("this world has been closed.")
        return self._open

    @property
    def generation(self) -> int:
        """The number of the present generation. A world from a file may start above 0."""
        return self._simulation.generation

    @property
    def bounds(self) -> Box:
        """The named tuple (x, y, width, height) of the grid or, in an open world, of the box around the cells."""
        return self._simulation.bounds

    @property
    def parameters(self) -> Mapping[str, Any]:
        """A read-only mapping of the model's parameters to their present values. `set` changes them."""
        return MappingProxyType(self._simulation.parameters.as_dict())

    @property
    def fields(self) -> tuple[str, ...]:
        """The names that `field` takes: the stored fields, and then those derived from them."""
        return tuple(field.name for field in self._simulation.model.fields)

    def step(self, generations: int = 1) -> None:
        """Advance the world, past any outcome, and apply a scenario's events on the way.

        It may return before the GPU is done. To time it, read a cell afterwards.

        Args:
            generations: How many to take; 0 or more.
        """
        self._simulation.step(whole(generations, "the number of generations", 0))
        self._simulation.counts.check_faults_after_step()

    def run(self, generations: int, every: int = 1, until: str | None = None) -> dict[str, NDArray[Any]]:
        """Advance the world as `step` does, and collect its statistics.

        Args:
            generations: How many to take; 0 or more.
            every: The generations between two rows. The start and the end always get a row.
            until: A condition on a statistic, such as "population < 100". The run stops at the first generation at
                which it holds, which may be the present one.

        Returns:
            A 1-D array for each key of `stats()`, of dtype object if it can hold None. `pandas.DataFrame` takes this.

        Example:
            >>> ferment.load("r-pentomino").run(1000, until="population >= 10")["population"].tolist()
            [5, 6, 7, 9, 8, 9, 12]
        """
        simulation = self._simulation
        steps = whole(generations, "the number of generations", 0)
        return run_series(simulation, steps, whole(every, "every", 1), _condition(until, simulation.model))

    def cells(self, region: Region | None = None) -> NDArray[Any]:
        """Return a copy of the states, which are the first of `fields`.

        Args:
            region: (x, y, width, height); `bounds` if None. It wraps on a torus, and may not leave a plane.

        Returns:
            An array [y, x]. For Life and Revolution its dtype is uint8.
        """
        return self.field(self.fields[0], region)

    def field(self, name: str, region: Region | None = None) -> NDArray[Any]:
        """Return a copy of any field, as an array [y, x] of that field's own dtype, or [y, x, n] if it has n numbers.

        Args:
            name: One of `fields`.
            region: (x, y, width, height); `bounds` if None. It wraps on a torus, and may not leave a plane.
        """
        self._simulation.counts.check_faults()
        return self._simulation.reader.read(self.bounds if region is None else parse_box(region, "region"), name)

    def paint(self, x: int, y: int, cells: ArrayLike, mask: ArrayLike | None = None, field: str | None = None) -> None:
        """Write a block of cells, zeros too. It wraps on a torus, and may not leave a plane or a twisted grid.

        Args:
            x: The column of the block's left edge.
            y: The row of its top edge.
            cells: An array [y, x] of states. The masked places of a masked array are skipped.
            mask: A bool array of the same shape. The places where it is False are skipped.
            field: A stored field. `cells` then holds its values, and only cells that carry it change. Without it, each
                painted cell is new: a RED, say, gets a full timer and energy.
        """
        simulation = self._simulation
        declared = simulation.field(field)
        if declared.derived:
            stored = ", ".join(simulation.model.stored_names)
            raise BadInput(f"{field} is worked out from other fields, and cannot be painted. These can: {stored}.")
        x, y = whole(x, "x"), whole(y, "y")
        block, given = parse_block(cells, declared, mask)
        simulation.apply(Paint(x, y, block, given) if field is None else PaintField(x, y, field, block, given))

    def stroke(
        self, brush: str, start: Place, end: Place, radius: float = DEFAULT_RADIUS, value: ArrayLike | None = None
    ) -> None:
        """Drag a round brush across a model file's world, as the mouse does. It wraps on a torus.

        Args:
            brush: One of the model's `brushes`, or a field, into which `value` is then blended.
            start: The (x, y) at which the stroke begins. It need not be whole.
            end: Where it ends. For a dab, the same.
            radius: The distance from the stroke's line, in cells, at which its weight has fallen from 1 to 0.
            value: What to paint, if `brush` is a field.

        Example:
            >>> world = ferment.load("ink-in-water")
            >>> world.stroke("stir", (20, 30), (26, 30), radius=8)
        """
        self._simulation.apply(Stroke(brush, BrushPath.parse(start, end, radius), value))

    def set(self, /, **parameters: Any) -> None:
        """Change parameters from the next generation on: all of them, or none if one is wrong.

        Args:
            **parameters: New values, such as `rule="B36/S23"`. Those of the start, such as `density`, are refused.
                A model's input takes a path or an array.
        """
        simulation = self._simulation
        settings = simulation.model.parameters.settings()
        for name in parameters:
            if settings[name].starting if name in settings else name in Options.__dataclass_fields__:
                raise BadInput(f"{name} belongs to the start and cannot be set mid-run. Make a new world with it.")
        simulation.apply(Configure(simulation.model.with_files(parameters, simulation.search_path)))

    def stats(self) -> dict[str, Any]:
        """Return a dict of the present statistics.

        Every world has `model`, `generation`, `width`, `height`, `seed`, `population` and `density`. Each model adds
        its own, such as Life's `rule` and Revolution's `outcome`.
        """
        return self._simulation.stats()

    def image(self, size: tuple[int, int] | int = (800, 800), look: str | None = None) -> Image:
        """Return a picture of `bounds` as the window draws it, as a PIL image in RGB.

        Args:
            size: The picture's (width, height) in pixels, or one number for a square.
            look: The words that `ferment run --look` takes, such as "light no-glow", or the name of a field to show.
        """
        simulation = self._simulation
        if not isinstance(look, str | None):
            raise BadInput(f'look must be words in one text, such as "light no-glow", not {quoted(look)}.')
        style = Look.parse(look or "", simulation.model.appearance.views(simulation.parameters))
        simulation.counts.check_faults()
        with closing(Canvas(simulation.shaders, parse_size(size))) as canvas:
            return canvas.picture(simulation, style)

    def copy(self) -> Self:
        """Return an independent world in the same state, on the same engine."""
        return type(self)(self._simulation.copy())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the world to a file.

        Args:
            path: Its suffix picks the format: .ferment for the whole state, or .rle, .mc, .cells or .lif for the cells.
                For numpy, .npy holds the first field and .npz all stored fields.
        """
        files.save(self._simulation, as_path(path))
        self._simulation.counts.check_faults()

    def close(self) -> None:
        """Free the grid. Any later use raises FermentError, but closing twice is harmless."""
        if self._open is not None:
            self._open.close()
            self._open = None

    def _repr_png_(self) -> bytes | None:
        """How Jupyter shows a world. A closed one, or one with no OpenGL to draw it, is shown as text."""
        try:
            return thumbnail(self._simulation, NOTEBOOK_SIDE, Look())
        except FermentError:
            return None

    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self), _open=self._open and self._open.copy())
        return duplicate

    def __reduce__(self) -> tuple[Any, ...]:
        """Support pickle and deepcopy. A subclass, and any attributes that a script has added, go along."""
        subclass = () if type(self) is World else (type(self),)
        added = {name: value for name, value in vars(self).items() if name != "_open"}
        return unpickle, (self._open and pickled.to_state(self._open), *subclass), added or None

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """Restore a pickle's attributes. Pickles of Ferment 0.1 have the world itself among them, as `_open`."""
        vars(self).update(attributes)
        if attributes.get("_open"):
            self._open = pickled.from_state(attributes["_open"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if self._open is None:
            return "<World, closed>"
        return f"<World {self._open.model.name} {self.bounds.size} {self._open.topology}, generation {self.generation}>"


def _condition(until: object, model: Model[Any]) -> Condition | None:
    if until is None:
        return None
    if not isinstance(until, str):
        raise BadInput(f'until must be a condition in one text, such as "population == 0", not {quoted(until)}.')
    if means_settled(until):
        way_out = 'For a lifespan, use ferment.identify, a sweep with "until: settled", or ferment run --until settled.'
        raise BadInput(f'until takes a condition here, such as "population == 0". {way_out}')
    with at("until"):
        return parse_condition(until, model, may_be_settled=False)


def unpickle(state: dict[str, Any] | None, kind: type[World] = World) -> World:
    """Rebuild a pickled world. This is the one name of Ferment's that a pickle holds, so it must stay here."""
    world = object.__new__(kind)
    vars(world)["_open"] = pickled.from_state(state) if state else None
    return world


def life(rule: str | None = None, *, cells: ArrayLike | None = None, **options: Any) -> World:
    """Return a `World` of Life or one of its relatives: a random soup, or the given cells.

    Args:
        rule: Such as "B36/S23", "HighLife", "WireWorld" or the path of a .rule file; "B3/S23" if None.
        cells: An array [y, x] of states, which is put in the middle of the grid.
        size: (width, height), or one number for a square. By default that of `cells`, or else 2048.
        density: The live share of a soup, from 0 to 1; 0.37 by default.
        seed: From 0 to 2**64 - 1. With none, one is drawn, and `stats()` reports it.
        topology: "torus" (the default), "plane", "open" for no edges, or another, such as "klein" or "tube".
        max_size: The longest side that an open world's cells may span. By default only memory limits it.
        engine: "gpu" (the default), or "reference" for numpy, which needs no OpenGL.
        shaders: A folder of edited shader copies, as `ferment shaders DIR` writes.
        rule_folder: A folder in which to look for .rule files.

    Example:
        >>> world = ferment.life("HighLife", cells=[[1, 1, 1]], size=(5, 3))
        >>> world.step()
        >>> world.cells()[:, 2].tolist()
        [1, 1, 1]
    """
    return new_world(MODELS["life"], rule=rule, cells=cells, **options)


def revolution(*, cells: ArrayLike | None = None, **options: Any) -> World:
    """Return a `World` of the Algorithm of Revolution: a random start, or the given cells.

    Args:
        cells: An array [y, x] of kinds (0 EMPTY, 1 RED, 2 WHITE, 3 NEUTRAL), which is put in the middle of the grid.
        size: (width, height), or one number for a square; at least 20. By default that of `cells`, or else 128.
        seed: From 0 to 2**64 - 1. With none, one is drawn, and `stats()` reports it.
        topology: "torus" (the default) or "plane".
        engine: "gpu" (the default), or "reference" for numpy, which needs no OpenGL.
        shaders: A folder of edited shader copies, as `ferment shaders DIR` writes.
        **options: Any of the model's parameters, such as `fear_factor=0`. docs/revolution.md lists them.
    """
    return new_world(MODELS["revolution"], cells=cells, **options)


def load(source: str | PathLike[str], **options: Any) -> World:
    """Return the `World` in a file, or a built-in one. The options override what the source says.

    Args:
        source: The path of a pattern, snapshot, scenario, model or .rule file, of a Shadertoy buffer or of Lenia's
            animals; a name that `ferment list` shows, such as "glider"; or an apgcode, such as "xq4_153".
        size: (width, height), or one number for a square. A Life pattern with no size runs in open space.
        seed: From 0 to 2**64 - 1. With none here or in the source, one is drawn, and `stats()` reports it.
        topology: "torus" or "plane", or for Life "open" or another, such as "klein" or "tube".
        max_size: The longest side that an open world's cells may span. By default only memory limits it.
        engine: "gpu" (the default), or "reference" for numpy, which needs no OpenGL.
        shaders: A folder of edited shader copies, as `ferment shaders DIR` writes.
        rule_folder: A folder in which to look for .rule files that are not beside the source.
        **options: Any of the model's parameters, such as `rule="B36/S23"`.
    """
    as_path(source)
    return World(start(from_source(source, Options.parse(options))))


def new_world(model: Model[Any], /, *, cells: ArrayLike | None = None, **options: Any) -> World:
    """Return a world of any model, listed or not."""
    return World(start(from_model(model, Options.parse(options), cells)))


def simulation_of(world: World) -> Simulation:
    """Return the Simulation inside a user's World, for the public functions that take one."""
    if not isinstance(world, World):
        raise BadInput(f"this takes a World, not {type(world).__name__}. Open one with ferment.load.")
    return world._simulation  # noqa: SLF001
