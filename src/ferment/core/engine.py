"""What an engine is: a fixed grid that advances in named, bounded passes."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from numpy.typing import NDArray

from ferment.core.grid import NOWHERE, Box, Cells, Mask, Size, Topology
from ferment.core.later import Later, at_hand
from ferment.core.parameters import Parameters

DEFAULT_MAX_SIZE = 32768

P = TypeVar("P", bound=Parameters)
Fields = dict[str, NDArray[Any]]
Stats = dict[str, Any]


@dataclass(frozen=True)
class Setup:
    size: Size
    topology: Topology
    seed: int
    parameters: Any
    generation: int = 0
    # An open world is a plane that is replaced by a larger one as needed. Engines know nothing of these.
    origin: tuple[int, int] = (0, 0)  # the world's coordinates of the grid's top left
    max_size: int = DEFAULT_MAX_SIZE  # the longest side that the live cells' box may reach


class Pass(NamedTuple):
    phase: str
    ends_phase: bool


class Engine(ABC, Generic[P]):
    """Starts empty. Boxes given to an engine lie inside its grid; Simulation sees to that."""

    def __init__(self, setup: Setup) -> None:
        self.size = setup.size
        self.wraps = setup.topology == Topology.TORUS
        self.seed = setup.seed
        self.parameters: P = setup.parameters
        self.generation = setup.generation
        self.box = Box(0, 0, *setup.size)

    @abstractmethod
    def advance(self, limit: int, specialise: bool | None) -> Generator[Pass, None, None]:
        """Move on by at least one generation and at most `limit`, yielding after each pass.

        Only the last pass changes the cells and `generation`, so the walk may be dropped at any point.
        `specialise` says whether to use shaders compiled for the current parameters, which are faster but
        stall while they compile. None leaves it to the engine, which measures whether they repay it.
        """

    @abstractmethod
    def read(self, box: Box) -> Cells: ...

    @abstractmethod
    def write(self, x: int, y: int, cells: Cells, mask: Mask | None = None) -> None:
        """Paint a block, or just the places that `mask` marks."""

    @abstractmethod
    def randomize(self) -> None:
        """Fill the grid from the seed and the starting parameters."""

    @abstractmethod
    def clear(self) -> None: ...

    @abstractmethod
    def stats(self, bounds: Box) -> Stats:
        """The grid's `population`, and whatever the model adds. Outside `bounds` there is only background."""

    def counting(self, bounds: Box) -> Generator[None, None, Later[Stats]]:
        """`stats` in short pieces of work, between which the cells must not change. It never waits for the GPU."""
        yield from ()
        return at_hand(self.stats(bounds))

    def configure(self, parameters: P) -> None:
        self.parameters = parameters

    @property
    def background(self) -> int:
        """The state of empty space, which some rules turn on."""
        return 0

    def fields(self, box: Box) -> Fields:
        """All that the cells carry from one generation to the next, as arrays of unsigned integers."""
        return {"state": self.read(box)}

    def restore(self, x: int, y: int, fields: Fields) -> None:
        self.write(x, y, fields["state"])

    def memory(self) -> dict[str, int]:
        """All that the world carries besides its cells."""
        return {}

    def recall(self, memory: Mapping[str, int]) -> None:
        """Take back what `memory` gave."""

    @property
    def stash_bytes(self) -> int:
        """About how large `stash` would be."""
        return self.size.area * sum(values.itemsize for values in self.fields(Box(0, 0, 1, 1)).values())

    def stash(self) -> Later[Any]:
        """The fields and the memory in whatever form is quickest, for a new engine of the same kind and setup."""
        return at_hand((self.fields(self.box), self.memory()))

    def unstash(self, stash: Any) -> None:
        fields, memory = stash
        self.restore(0, 0, fields)
        self.recall(memory)

    def inspect(self, box: Box) -> Fields:
        """The fields as the last phase left them, with any working values of an unfinished step."""
        return self.fields(box)

    def peek(self, box: Box, unfinished: bool) -> Later[Fields]:
        """`inspect` if `unfinished`, or else `fields`, without waiting for the GPU."""
        return at_hand(self.inspect(box) if unfinished else self.fields(box))

    def peek_memory(self) -> Later[dict[str, int]]:
        return at_hand(self.memory())

    def extent(self) -> Box:
        """The tightest box around all that is not background."""
        found = NOWHERE
        for band in self.box.bands():
            found = found.union(Box.around(self.read(band) != self.background).moved(0, band.y))
        return NOWHERE if found.empty else found

    def adopt(self, other: "Engine[P]", dx: int = 0, dy: int = 0) -> None:
        """Take over another engine's cells, moved by (dx, dy), as far as they fit."""
        for band in other.box.overlap(self.box.moved(-dx, -dy)).bands():
            self.restore(band.x + dx, band.y + dy, other.fields(band))
        self.recall(other.memory())

    def throttle(self) -> None:
        """Call between passes, so that the work handed out never runs far ahead of the work done."""

    def wait(self) -> None:
        """Return when the work handed out so far is done."""

    def close(self) -> None:
        """Release what the garbage collector would not."""
