"""World, the public face of a Simulation. It checks a script's arguments."""

from collections.abc import Callable, Mapping
from contextlib import closing
from functools import wraps
from importlib.util import find_spec
from numbers import Integral
from os import PathLike
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from numpy.typing import ArrayLike, NDArray
from PIL.Image import Image

from ferment.core.model.base import Model
from ferment.core.model.conditions import Condition, means_settled, parse_condition
from ferment.core.model.fields import parse_block
from ferment.core.simulation.edits import Configure, Paint, PaintField
from ferment.core.simulation.painting import Stroke
from ferment.core.simulation.series import run_series
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.formats import files
from ferment.formats.snapshot import pickled
from ferment.geometry.brush_path import DEFAULT_RADIUS, BrushPath, Place
from ferment.geometry.grid import Box, parse_box, parse_size, whole
from ferment.gl.context import exclusive
from ferment.showing import Parcel, show_in_window
from ferment.sources import Options, start
from ferment.util.errors import BadInput, FermentError, at, needs_extra, quoted
from ferment.util.paths import as_path
from ferment.util.progress import DelayedBar
from ferment.view.film import Film, film_run
from ferment.view.palette import Look
from ferment.view.picture import Canvas, moving_picture_size, thumbnail
from ferment.view.video_settings import DEFAULT_FPS, VideoSettings

if TYPE_CHECKING:
    from ferment.notebook.widget import WorldWidget

NOTEBOOK_SIDE = 512
FILM_SIDE = 800
OWN_ATTRIBUTES = ("_open", "_widgets", "_in_window")  # which copies and pickles do not simply take over
Region = tuple[int, int, int, int]
P = ParamSpec("P")
T = TypeVar("T")


def _changing(method: Callable[Concatenate["World", P], T]) -> Callable[Concatenate["World", P], T]:
    """Mark an exclusive method that may change the world, so that its widgets are told."""

    @wraps(method)
    def call(world: "World", /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return method(world, *args, **kwargs)
        finally:
            world._tell_widgets()  # noqa: SLF001

    return exclusive(call)


class World:
    """A grid of cells and the model that steps it. Make one with `life`, `revolution` or `load`.

    Coordinates are (x, y) with y pointing down, sizes are (width, height), and arrays are indexed [y, x].
    A world is a context manager, can be pickled, and shows its picture in Jupyter. Any thread may use it.

    Example:
        >>> with ferment.load("glider") as world:
        ...     world.step(4)
        ...     world.bounds, world.stats()["population"]
        (Box(x=1, y=1, width=3, height=3), 5)
    """

    _widgets: tuple["WorldWidget", ...] = ()
    _in_window = False

    def __init__(self, simulation: Simulation) -> None:
        self._open: Simulation | None = simulation

    @property
    def _simulation(self) -> Simulation:
        if self._open is None:
            raise BadInput("this world has been closed.")
        if self._in_window:
            raise BadInput("this world is in the window. Close that first.")
        return self._open

    @property
    def generation(self) -> int:
        """The number of the present generation. A world from a file may start above 0."""
        return self._simulation.generation

    @property
    @exclusive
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

    @_changing
    def step(self, generations: int = 1) -> None:
        """Advance the world, past any outcome, and apply a scenario's events on the way.

        It may return before the GPU is done. To time it, read a cell afterwards.

        Args:
            generations: How many to take; 0 or more.
        """
        simulation = self._simulation
        steps, start = whole(generations, "the number of generations", 0), simulation.generation
        with DelayedBar("Stepping", steps) as show_progress:
            for _ in simulation.stepping(steps):
                show_progress(simulation.generation - start)
        simulation.counts.check_faults_after_step()

    @_changing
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
        every, condition = whole(every, "every", 1), _condition(until, simulation.model)
        with DelayedBar("Running", steps) as show_progress:
            return run_series(simulation, steps, every, condition, show_progress)

    def cells(self, region: Region | None = None) -> NDArray[Any]:
        """Return a copy of the states, which are the first of `fields`.

        Args:
            region: (x, y, width, height); `bounds` if None. It wraps on a torus, and may not leave a plane.

        Returns:
            An array [y, x]. For Life and Revolution its dtype is uint8.
        """
        return self.field(self.fields[0], region)

    @exclusive
    def field(self, name: str, region: Region | None = None) -> NDArray[Any]:
        """Return a copy of any field, as an array [y, x] of that field's own dtype, or [y, x, n] if it has n numbers.

        Args:
            name: One of `fields`.
            region: (x, y, width, height); `bounds` if None. It wraps on a torus, and may not leave a plane.
        """
        self._simulation.counts.check_faults()
        return self._simulation.reader.read(self.bounds if region is None else parse_box(region, "region"), name)

    @_changing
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

    @_changing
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

    @_changing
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

    @exclusive
    def stats(self) -> dict[str, Any]:
        """Return a dict of the present statistics.

        Every world has `model`, `generation`, `width`, `height`, `seed`, `population` and `density`. Each model adds
        its own, such as Life's `rule` and Revolution's `outcome`.
        """
        return self._simulation.stats()

    @exclusive
    def image(
        self,
        size: tuple[int, int] | int = (800, 800),
        look: str | None = None,
        region: Region | None = None,
        field: str | None = None,
    ) -> Image:
        """Return a picture of the world as the window draws it, as a PIL image in RGB.

        Args:
            size: The picture's (width, height) in pixels, or one number for a square.
            look: The words that `ferment run --look` takes, such as "light no-glow".
            region: The (x, y, width, height) to show; `bounds` if None. It wraps on a torus, and may not leave a plane.
            field: The name of a field to show, in place of the model's own colours.
        """
        simulation = self._simulation
        style = Look.from_arguments(simulation.model, simulation.parameters, look, field)
        simulation.counts.check_faults()
        with closing(Canvas(simulation.shaders, parse_size(size))) as canvas:
            if region is None:
                return canvas.picture(simulation, style)
            return canvas.picture_of_region(simulation, style, parse_box(region, "region"))

    @_changing
    def record(
        self,
        path: str | PathLike[str],
        steps: int = 600,
        every: int = 1,
        size: tuple[int, int] | int | None = None,
        look: str | None = None,
        fps: int = DEFAULT_FPS,
        caption: bool = False,
    ) -> Film:
        """Advance the world as `step` does, and film it. After Ctrl-C the file holds the pictures so far.

        Args:
            path: Its suffix picks the format: .gif, .mp4, or .html for a page with the film, its plots and its story.
                The last two need the `video` extra.
            steps: How many generations to take; 0 or more.
            every: The generations between two pictures. The start and the end always get one.
            size: The pictures' (width, height), or one number for a square. By default they have the grid's shape, and
                are 800 pixels along its longer side.
            look: The words that `ferment run --look` takes, such as "light trails", or the name of a field to show.
            fps: The pictures that are shown in a second.
            caption: Whether to write the generation and the legend on the pictures.

        Returns:
            An object that shows the film in a notebook. It has the file's `path`, and can be used as one.
        """
        simulation = self._simulation
        frame = moving_picture_size(simulation, FILM_SIDE) if size is None else parse_size(size)
        video = VideoSettings(frame, whole(fps, "fps", 1), caption)
        style = Look.from_arguments(simulation.model, simulation.parameters, look)
        return film_run(simulation, as_path(path), whole(steps, "steps", 0), whole(every, "every", 1), video, style)

    @exclusive
    def widget(self, size: tuple[int, int] | int = 600, look: str | None = None) -> "WorldWidget":
        """Return the world, live, for a notebook: to play, to paint and to steer. It needs the `notebook` extra.

        Args:
            size: The picture's (width, height) in pixels, or one number for the longer side of the grid's own shape.
            look: The words that `ferment run --look` takes, such as "light trails", or the name of a field to show.

        Returns:
            An ipywidgets widget. Make it a cell's last line, or pass it to `display`. Its `close()` frees its picture.
        """
        simulation = self._simulation
        if not find_spec("anywidget"):
            raise needs_extra("notebook", "a widget")
        from ferment.notebook.widget import WorldWidget

        frame = parse_size(size)
        frame = moving_picture_size(simulation, frame.width) if isinstance(size, Integral) else frame
        style = Look.from_arguments(simulation.model, simulation.parameters, look)
        widget = WorldWidget(lambda: self._simulation, frame, style, self._tell_widgets, self._forget_widget)
        self._widgets += (widget,)
        return widget

    def _tell_widgets(self, cause: "WorldWidget | None" = None) -> None:
        """Tell them of a change, except for the one that made it."""
        for widget in self._widgets:
            if widget is not cause:
                widget.on_change()

    def _forget_widget(self, widget: "WorldWidget") -> None:
        self._widgets = tuple(each for each in self._widgets if each is not widget)

    def show(self) -> None:
        """Open the window on this world, paused, and return when it is closed. The world is then as it was left."""
        given = self._hand_to_window()
        try:
            show_in_window(given, self._take_from_window)  # meanwhile other threads may use other worlds
        finally:
            self._in_window = False

    @exclusive
    def _hand_to_window(self) -> Parcel:
        parcel = Parcel()
        parcel.hold(self._simulation)
        self._in_window = True
        return parcel

    @_changing
    def _take_from_window(self, spec: WorldSpec) -> None:
        self._in_window = False
        if before := self._open:  # or another thread has closed it
            self._open = start(spec)
            before.close()

    @exclusive
    def copy(self) -> Self:
        """Return an independent world in the same state, on the same engine."""
        return type(self)(self._simulation.copy())

    @exclusive
    def save(self, path: str | PathLike[str]) -> None:
        """Write the world to a file.

        Args:
            path: Its suffix picks the format: .ferment for the whole state, or .rle, .mc, .cells or .lif for the cells.
                For numpy, .npy holds the first field and .npz all stored fields.
        """
        files.save(self._simulation, as_path(path))
        self._simulation.counts.check_faults()

    @exclusive
    def close(self) -> None:
        """Free the grid. Any later use raises FermentError, but closing twice is harmless."""
        if self._open is not None:
            self._open.close()
            self._open = None

    @exclusive
    def _repr_png_(self) -> bytes | None:
        """How Jupyter shows a world. A closed one, or one with no OpenGL to draw it, is shown as text."""
        try:
            return thumbnail(self._simulation, NOTEBOOK_SIDE, Look())
        except FermentError:
            return None

    @exclusive
    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        vars(duplicate).update(self._added(), _open=self._open and self._open.copy())
        return duplicate

    @exclusive
    def __reduce__(self) -> tuple[Any, ...]:
        """Support pickle and deepcopy. A subclass, and any attributes that a script has added, go along."""
        subclass = () if type(self) is World else (type(self),)
        return unpickle, (self._open and pickled.to_state(self._open), *subclass), self._added() or None

    def _added(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in OWN_ATTRIBUTES}

    @exclusive
    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """Restore a pickle's attributes. Pickles of Ferment 0.1 have the world itself among them, as `_open`."""
        vars(self).update(attributes)
        if attributes.get("_open"):
            self._open = pickled.from_state(attributes["_open"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @exclusive
    def __repr__(self) -> str:
        if self._open is None:
            return "<World, closed>"
        world = self._open
        return f"<World {world.model.name} {world.bounds.size} {world.topology}, generation {world.generation}>"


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


@exclusive
def unpickle(state: dict[str, Any] | None, kind: type[World] = World) -> World:
    """Rebuild a pickled world. This is the one name of Ferment's that a pickle holds, so it must stay here."""
    world = object.__new__(kind)
    vars(world)["_open"] = pickled.from_state(state) if state else None
    return world


def simulation_of(world: World) -> Simulation:
    """Return the Simulation inside a user's World, for the public functions that take one."""
    if not isinstance(world, World):
        raise BadInput(f"this takes a World, not {type(world).__name__}. Open one with ferment.load.")
    return world._simulation  # noqa: SLF001
