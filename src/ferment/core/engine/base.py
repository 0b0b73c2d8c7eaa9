"""What an engine is: the keeper of a world's cells, which it advances in named, bounded passes."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from ferment.core.model.fields import Array, Fields, Stats, Values, any_number
from ferment.core.model.parameters import Parameters
from ferment.core.simulation.faults import EarlierFault
from ferment.geometry.brush_path import BrushPath
from ferment.geometry.edges import Edges
from ferment.geometry.grid import NOWHERE, Box, Mask, Size, bands_of
from ferment.geometry.pages import PagedCells
from ferment.geometry.topology import Topology
from ferment.util.future import Future, resolved
from ferment.util.signals import uninterrupted
from ferment.util.work import Work, finish, map_yields

if TYPE_CHECKING:
    from ferment.core.model.base import Model

ACTIVE_REGIONS = "active regions"  # what messages call sparse stepping

P = TypeVar("P", bound=Parameters)
T = TypeVar("T")


@dataclass(frozen=True)
class Setup:
    """All of a world but its model and its state."""

    size: Size
    topology: Topology
    seed: int
    parameters: Any
    generation: int = 0
    origin: tuple[int, int] = (0, 0)  # the grid's top left, which is (0, 0) unless the world is open
    max_size: int | None = None  # the longest side that an open world's cells may span, if the user has chosen

    @property
    def grid(self) -> Box:
        return Box(*self.origin, *self.size)

    @property
    def edges(self) -> Edges:
        return Edges.of(self.topology, self.size)


class Soup(NamedTuple):
    """A random start, to be laid on a world with its top left at (x, y). Both are even."""

    setup: Setup
    x: int
    y: int


class Pass(NamedTuple):
    """What an engine yields after each short piece of a step."""

    phase: str
    ends_phase: bool


def in_phase(phase: str, draws: Generator[None, None, T]) -> Generator[Pass, None, T]:
    """Run some work as passes of a phase, which they do not end."""
    return map_yields(draws, lambda _: Pass(phase, False))


class StepperChoice(NamedTuple):
    """How an engine on the GPU is to step. Where a part is None, it takes the fastest. Only checks choose."""

    name: str | None = None  # of the stepper. Steps that it does not support go to the usual one
    specialised: bool | None = None  # whether the parameters are compiled into the shaders, or given as uniforms
    sparse: bool | None = None  # whether a bounded grid is stepped only in its active regions

    def __str__(self) -> str:
        shader = {None: "", True: " (specialised)", False: " (generic)"}[self.specialised]
        return f"{self.name or 'the fastest'}{shader}{f' in {ACTIVE_REGIONS}' if self.sparse else ''}"


class Colouring(Protocol):
    """All that the view may ask of an engine on the GPU."""

    @property
    def colouring_needs_step(self) -> bool:
        """Whether `colour` would first have to do work that the next step is about to do anyway."""

    def colour(self, target: Any, blocks: Box, uniforms: Mapping[str, Any]) -> Work:
        """Draw a texel for each of some blocks, whose side is 2^`level` cells. See shaders/view/sample.glsl.

        Besides a look's inks, `uniforms` have the `view` to draw.
        """


class Engine(ABC, Generic[P]):
    """Starts blank. Arrays are [y, x], each in its field's type.

    Only a Simulation and its parts call it. They give it no box that crosses a seam or a wall.
    """

    def __init__(self, model: "Model[P]", setup: Setup) -> None:
        self.model = model
        self.grid = setup.grid
        self.topology = setup.topology
        self.edges = setup.edges
        self.seed = setup.seed
        self.parameters: P = setup.parameters
        self.generation = setup.generation
        self.max_size = setup.max_size
        self.stepper = StepperChoice()

    @property
    def size(self) -> Size:
        return self.grid.size

    @property
    def setup(self) -> Setup:
        origin = self.grid.x, self.grid.y
        return Setup(self.size, self.topology, self.seed, self.parameters, self.generation, origin, self.max_size)

    @property
    def background(self) -> int:
        return self.model.background(self.parameters, self.generation)

    def as_pattern(self, cells: Array) -> Array:
        """Cells as files and tools hold them, where 0 is the background whatever its state. It also converts back."""
        return cells ^ np.uint8(1) if self.background else cells

    @contextmanager
    def _committing(self, generations: int = 1) -> Iterator[None]:
        """Change the cells inside this. It then moves `generation` on, and Ctrl-C cannot part the two."""
        with uninterrupted():
            yield
            self.generation += generations

    # What every engine writes

    @abstractmethod
    def advance(self, limit: int) -> Generator[Pass, None, None]:
        """Move on by at least one generation and at most `limit`, yielding after each pass.

        Only the last pass changes the cells, inside `_committing`, so the generator may be dropped at any point.
        """

    def advance_by_phase(self, limit: int) -> Generator[Pass, None, None]:
        """The same with no shortcut, so that `peek` shows all that each phase has done."""
        return self.advance(limit)

    @abstractmethod
    def read(self, box: Box, names: Sequence[str]) -> Fields:
        """Copies of some stored fields, as of the last whole generation."""

    @abstractmethod
    def peek(self, box: Box, unfinished: bool) -> Future[Fields]:
        """All stored fields, without waiting for the GPU.

        With `unfinished` they are as the last phase left them, and any working values of the step come too.
        """

    @abstractmethod
    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        """Write a block, or the places that `mask` marks. A field that is left out stays as it is.

        Only a model file's engines can do without any field but one that is `of_place`.
        """

    @abstractmethod
    def randomize(self) -> None:
        """Fill a new grid from the seed and the starting parameters."""

    @abstractmethod
    def counting(self, bounds: Box) -> Generator[None, None, Future[Stats]]:
        """The model's statistics, and the `population` of `bounds`. Outside it there is only background.

        It yields between short pieces of work, during which the cells must not change, and never waits for the GPU.
        """

    # What has a default

    def stepper_choices(self) -> list[StepperChoice]:
        """Every way in which it can take whole steps of this world. The plainest comes first."""
        return [StepperChoice("all passes")]

    def quick_counts(self) -> Future[Stats]:
        """Those of the statistics that cost little enough to ask for at every generation. It never waits."""
        return finish(self.counting(self.grid))

    @property
    def boxes(self) -> list[Box]:
        """Parts of the world that do not overlap, outside which all is blank."""
        return [self.grid]

    @property
    def colouring(self) -> Colouring | None:
        """None if the cells are not on the GPU."""
        return None

    def configure(self, parameters: P) -> None:
        self.parameters = parameters

    def limit_size(self, max_size: int | None) -> None:
        self.max_size = max_size

    def reserve(self, box: Box, pages: int = 0) -> None:
        """Make room at once for what is about to be written there piece by piece, in so many pages or more."""

    def check_room(self, pages: int) -> None:
        """Raise OutOfRoom if an open world could not have so many more pages. It allocates nothing."""

    def write_pages(self, paged: PagedCells) -> None:
        """Paint the cells that are not 0, where 0 is the background. `reserve` their box first."""
        raise NotImplementedError("only an open world has pages.")

    def fill(self, box: Box, state: float) -> None:
        """Paint a box with one state, where 0 is the background."""
        for band in box.bands():
            self.write(band.x, band.y, self._painted_with(state, band.shape))

    def scatter(self, box: Box, soup: Soup) -> None:
        """Replace a box with the part of a soup that lies on it."""
        first = self.model.stored_names[0]
        with closing(self.model.reference(soup.setup)) as start:
            start.randomize()
            for band in box.bands():
                fields = start.read(band.moved(-soup.x, -soup.y), self.model.movable_names)
                self.write(band.x, band.y, fields | {first: self.as_pattern(fields[first])})

    def run_brush(self, name: str, path: BrushPath) -> None:
        """Run one of the model's `brush_functions` on the cells near a path."""
        raise NotImplementedError(f"{self.model.title} declares the brush {name}, and must run it.")

    def _painted_with(self, state: float, shape: tuple[int, int]) -> Fields:
        first = self.model.fields[0]
        cells = np.full((*shape, *first.shape), state, first.dtype)
        return self.model.painted(self.as_pattern(cells), self.parameters)

    def values(self) -> Future[Values]:
        """The model's `world_values`."""
        return resolved({})

    def set_values(self, values: Values) -> None:
        """Restore all that `values` gave."""

    def state_hash(self) -> Future[bytes]:
        """A hash of the saved fields, of 128 bits or more. Only those from one kind of engine can be compared."""
        digest = hashlib.sha256()
        for band in bands_of(self.boxes):
            for values in self.read(band, [field.name for field in self.model.saved]).values():
                digest.update(values.tobytes())
        return resolved(digest.digest())

    @property
    def extent_is_pending(self) -> bool:
        """Whether the GPU is about to report the extent unasked, so that asking now would be a needless wait."""
        return False

    def extent(self) -> Box:
        """The tightest box around all that is not background."""
        return self._box_around_field(self.model.stored_names[0])

    def occupied(self) -> Box:
        """The same around all that a pattern file would hold."""
        return self._box_around_field(self.model.pattern_field) if self.model.pattern_field else self.extent()

    def _box_around_field(self, name: str) -> Box:
        found = NOWHERE
        for band in bands_of(self.boxes):
            nonzero = any_number(self.read(band, [name])[name] != self.background)
            found = found.union(Box.around(nonzero).moved(band.x, band.y))
        return NOWHERE if found.empty else found

    def cut_loop(self) -> str:
        """Which loop of the model's own code has been cut off, and in which cell. Empty if none has."""
        return ""

    def first_fault(self) -> str:
        """What is wrong with the first cell that the statistic `invalid` counts, and where. Empty if there is none."""
        if cut := self.cut_loop():
            return cut
        for band in bands_of(self.boxes):
            arrays = self.read(band, [field.name for field in self.model.saved])
            for field in self.model.saved:
                if (wrong := field.invalid(arrays[field.name])).any():
                    y, x = np.unravel_index(np.argmax(wrong), wrong.shape)
                    fault = field.fault(arrays[field.name][y, x])
                    return f"{self.model.title}: {field.name} of cell ({band.x + x}, {band.y + y}) is {fault}"
        return ""

    def has_earlier_fault(self) -> Future[bool]:
        """Whether `take_earlier_fault` would give one. It never waits."""
        return resolved(False)

    def take_earlier_fault(self) -> EarlierFault | None:
        """The first invalid cell that a step has met since the last call."""
        return None

    def adopt(self, other: "Engine[P]", dx: int, dy: int) -> None:
        """Take another's cells while still blank, moved by (dx, dy), as far as they fit the grid."""
        for box in other.boxes:
            for band in box.overlap(self.grid.moved(-dx, -dy)).bands():
                self.write(band.x + dx, band.y + dy, other.read(band, self.model.stored_names))
        self.set_values(other.values().get())

    def show_unfinished(self, other: "Engine[P]") -> None:
        """Look as another engine does part way through a step, in order to be drawn in its place."""
        self.write(0, 0, other.peek(self.grid, unfinished=True).get())

    @property
    def state_bytes(self) -> int:
        """About how large `save_state` would be."""
        return self.size.area * self.model.bytes_per_cell

    def save_state(self) -> Future[Any]:
        """The whole state in whatever form is quickest, for a new engine of the same kind and setup."""
        blocks = {box: self.read(box, self.model.stored_names) for box in self.boxes}
        return self.values().then(lambda values: (blocks, values))

    def load_state(self, saved: Any) -> None:
        blocks, values = saved
        for box, fields in blocks.items():
            self.write(box.x, box.y, fields)
        self.set_values(values)

    def throttle(self) -> None:
        """Call between passes, so that the work handed out never runs far ahead of the work done."""

    @property
    def steps_between_waits(self) -> int:
        """How many steps are worth taking unchecked, at the cost of a `save_state` and perhaps of going back to it."""
        return 1

    def wait(self) -> None:
        """Return when the work handed out so far is done."""

    def close(self) -> None:
        """Release what the garbage collector would not."""
