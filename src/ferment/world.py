"""World: the public face of a Simulation, for scripts. It checks their arguments, and has no state of its own."""

from collections.abc import Mapping
from contextlib import closing
from os import PathLike
from types import MappingProxyType
from typing import Any, Self

from numpy.typing import ArrayLike, NDArray
from PIL.Image import Image

from ferment.core.model.base import Model
from ferment.core.model.fields import parse_block
from ferment.core.simulation.edits import Configure, Paint, PaintField
from ferment.core.simulation.series import run_series
from ferment.core.simulation.simulation import Simulation
from ferment.formats import files
from ferment.formats.snapshot import pickled
from ferment.geometry.grid import Box, parse_box, parse_size, whole
from ferment.models import MODELS
from ferment.sources import Options, from_model, from_source, start
from ferment.util.errors import BadInput, FermentError, quoted
from ferment.util.paths import as_path
from ferment.view.palette import Look
from ferment.view.picture import Canvas, thumbnail

NOTEBOOK_SIDE = 512
Region = tuple[int, int, int, int]


class World:
    """A grid of cells and the model that steps it. Make one with `life`, `revolution` or `load`."""

    def __init__(self, simulation: Simulation) -> None:
        self._open: Simulation | None = simulation

    @property
    def _simulation(self) -> Simulation:
        if self._open is None:
            raise BadInput("this world has been closed.")
        return self._open

    @property
    def generation(self) -> int:
        return self._simulation.generation

    @property
    def bounds(self) -> Box:
        """(x, y, width, height) of what `cells()` and `stats()` describe."""
        return self._simulation.bounds

    @property
    def parameters(self) -> Mapping[str, Any]:
        return MappingProxyType(self._simulation.parameters.as_dict())

    @property
    def fields(self) -> tuple[str, ...]:
        """The names that `field` takes: the stored ones, and then those worked out from them."""
        return tuple(field.name for field in self._simulation.model.fields)

    def step(self, generations: int = 1) -> None:
        self._simulation.step(whole(generations, "the number of generations", 0))
        self._simulation.counts.check_faults_after_step()

    def run(self, generations: int, every: int = 1) -> dict[str, NDArray[Any]]:
        """Step, and return an array for each statistic: at the start, every so many generations, and at the end."""
        return run_series(
            self._simulation, whole(generations, "the number of generations", 0), whole(every, "every", 1)
        )

    def cells(self, region: Region | None = None) -> NDArray[Any]:
        """A copy of the states [y, x], of `bounds` or of a region (x, y, width, height)."""
        return self.field(self.fields[0], region)

    def field(self, name: str, region: Region | None = None) -> NDArray[Any]:
        """The same for any of `fields`, in its own type."""
        self._simulation.counts.check_faults()
        return self._simulation.reader.read(self.bounds if region is None else parse_box(region, "region"), name)

    def paint(self, x: int, y: int, cells: ArrayLike, mask: ArrayLike | None = None, field: str | None = None) -> None:
        """Write a block of states, zeros too, with its top left at (x, y).

        With a `mask` of the same shape, only where that is true. With a `field`, the block holds values of that
        field, and only cells that carry it change.
        """
        simulation = self._simulation
        declared = simulation.field(field)
        if declared.derived:
            stored = ", ".join(simulation.model.stored_names)
            raise BadInput(f"{field} is worked out from other fields, and cannot be painted. These can: {stored}.")
        x, y = whole(x, "x"), whole(y, "y")
        block, given = parse_block(cells, declared, mask)
        simulation.apply(Paint(x, y, block, given) if field is None else PaintField(x, y, field, block, given))

    def set(self, /, **parameters: Any) -> None:
        """Change parameters from the next generation on: all of them, or none if one is wrong."""
        simulation = self._simulation
        settings = simulation.model.parameters.settings()
        for name in parameters:
            if settings[name].starting if name in settings else name in Options.__dataclass_fields__:
                raise BadInput(f"{name} belongs to the start and cannot be set mid-run. Make a new world with it.")
        simulation.apply(Configure(simulation.model.with_files(parameters, simulation.search_path)))

    def stats(self) -> dict[str, Any]:
        return self._simulation.stats()

    def image(self, size: tuple[int, int] | int = (800, 800), look: str | None = None) -> Image:
        """A picture of `bounds`, as the window draws it. `look` is words such as "light fear"."""
        simulation = self._simulation
        if not isinstance(look, str | None):
            raise BadInput(f'look must be words in one text, such as "light no-glow", not {quoted(look)}.')
        style = Look.parse(look or "", simulation.model.appearance.layers)
        simulation.counts.check_faults()
        with closing(Canvas(simulation.shaders, parse_size(size))) as canvas:
            return canvas.picture(simulation, style)

    def copy(self) -> Self:
        """A world of its own, in the same state and on the same engine."""
        return type(self)(self._simulation.copy())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the world in the format that the suffix names."""
        files.save(self._simulation, as_path(path))
        self._simulation.counts.check_faults()

    def close(self) -> None:
        """Free the grid. Closing twice is harmless."""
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
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _open=self._open and self._open.copy())
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        """For pickle and deepcopy. A subclass, and any attributes that a script has added, go along."""
        subclass = () if type(self) is World else (type(self),)
        added = {name: value for name, value in vars(self).items() if name != "_open"}
        return unpickle, (self._open and pickled.to_state(self._open), *subclass), added or None

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """Pickles of Ferment 0.1 have the world itself among the attributes."""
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


def unpickle(state: dict[str, Any] | None, kind: type[World] = World) -> World:
    """The one name of Ferment's that a pickled world holds, so it must stay here."""
    world = object.__new__(kind)
    vars(world)["_open"] = pickled.from_state(state) if state else None
    return world


def life(rule: str | None = None, *, cells: ArrayLike | None = None, **options: Any) -> World:
    """A world of Life: a random soup, or the given `cells` [y, x].

    Options are `size`, `density`, `seed`, `topology`, `engine`, `shaders` and `rule_folder`.
    """
    return new_world(MODELS["life"], rule=rule, cells=cells, **options)


def revolution(*, cells: ArrayLike | None = None, **options: Any) -> World:
    """A world of the Algorithm of Revolution: a random start, or the given kinds [y, x].

    Options are `size`, `seed`, `topology`, `engine`, `shaders` and any of the model's parameters.
    """
    return new_world(MODELS["revolution"], cells=cells, **options)


def load(source: str | PathLike[str], **options: Any) -> World:
    """The world in a file, or a built-in one by name. Options and parameters override what it says."""
    as_path(source)
    return World(start(from_source(source, Options.parse(options))))


def new_world(model: Model[Any], /, *, cells: ArrayLike | None = None, **options: Any) -> World:
    """A world of any model, listed or not."""
    return World(start(from_model(model, Options.parse(options), cells)))


def simulation_of(world: World) -> Simulation:
    """The one way from a user's World to the inside, for the public functions that take one."""
    if not isinstance(world, World):
        raise BadInput(f"this takes a World, not {type(world).__name__}. Open one with ferment.load.")
    return world._simulation  # noqa: SLF001
