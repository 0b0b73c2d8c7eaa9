"""The seam: everything that the rest of Ferment may know about a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, Generic, NamedTuple

from ferment.core.engine import Engine, P, Setup, Stats
from ferment.core.errors import BadSetting
from ferment.core.grid import Size, Topology
from ferment.core.patch import Patch

EngineMaker = Callable[[Setup], Engine[Any]]


class Swatch(NamedTuple):
    """A line of the legend. `ink` names a colour of the palette."""

    label: str
    ink: str


class Brush(NamedTuple):
    label: str
    state: int
    size: int = 1  # the least; a brush that is larger than one cell always paints and never toggles


class Plot(NamedTuple):
    title: str
    lines: dict[str, str]  # statistic: ink


class Model(ABC, Generic[P]):
    name: str
    title: str
    parameters: type[P]
    default_size: Size
    smallest_side: int = 1
    topologies: tuple[Topology, ...] = (Topology.TORUS, Topology.PLANE)
    deterministic: bool = False  # whether the cells alone decide the next generation
    plots: tuple[Plot, ...]
    story: str  # answers "what am I looking at?"
    letters: str  # the first states, as a scenario's pictures write them
    phases: Mapping[str, str] = MappingProxyType({})  # name: what it does; empty if a step has no parts to show
    outcomes: tuple[str, ...] = ()  # the ways in which a run can end, as stats()["outcome"] names them
    outcome_needs: str = ""  # what a world must hold to have any of them, such as "RED"
    survival: tuple[str, str] | None = None  # for a sweep's survival curves: what lasts, and the outcome that ends it
    measures: tuple[str, ...] = ("density",)  # the last statistics that a sweep's report plots
    # Name: how to read it. The colouring shader has a uniform show_NAME for each.
    layers: Mapping[str, str] = MappingProxyType({})
    memory_limits: Mapping[str, int] = MappingProxyType({})  # the most that each entry of Engine.memory can be
    inks: tuple[str, ...]  # of the first states, where cells are drawn with no world; later ones repeat the last

    @abstractmethod
    def reference(self, setup: Setup) -> Engine[P]: ...

    @abstractmethod
    def gpu(self, setup: Setup, shaders: Any) -> Engine[P]:
        """`shaders` is a ferment.gl.shaders.Shaders, which the core may not import."""

    @abstractmethod
    def states(self, parameters: P) -> int:
        """How many values a cell can take."""

    @abstractmethod
    def legend(self, parameters: P) -> list[Swatch]: ...

    @abstractmethod
    def brushes(self, parameters: P) -> list[Brush]: ...

    @abstractmethod
    def explain(self, patch: Patch) -> str:
        """The middle cell's situation, in words: in the last whole generation, or part way through a step."""

    def explain_radius(self, parameters: P) -> int:
        """How far around the cell `explain` looks."""
        return 1

    def field_limits(self, parameters: P) -> dict[str, int]:
        """The most that each of Engine.fields can hold. The first field is the cell's state."""
        return {"state": self.states(parameters) - 1}

    def background(self, setup: Setup) -> int:
        """What Engine.background would be."""
        return 0

    def check_grid(self, size: Size, topology: Topology) -> None:
        if topology not in self.topologies:
            raise BadSetting(
                f"{self.title} has no {topology} topology. Use {' or '.join(self.topologies)}.", "topology"
            )
        if min(size) < self.smallest_side:
            raise BadSetting(f"size {size}: {self.title} needs sides of at least {self.smallest_side}.", "size")

    def reach(self, parameters: P) -> int:
        """How far a pattern can spread in a generation. Only models with the open topology are asked."""
        return 1

    def within_reach(self, parameters: P) -> tuple[P, ...]:
        """Parameters that between them use every shader that dragging a slider from these could need."""
        return ()

    def cannot_end(self, stats: Stats) -> bool:
        """Whether the world lacks `outcome_needs`, and not because it has just lost the last of it."""
        return False

    def verdict(self, stats: Stats) -> str:
        """How the run stands, in a sentence, if the model has outcomes."""
        return ""

    @abstractmethod
    def rule_text(self, parameters: P) -> str:
        """What a pattern file's header calls this world."""

    def is_ambiguous(self, rule: str) -> bool:
        """Whether other programs take a pattern file's rule to mean something else."""
        return False

    @abstractmethod
    def read_rule(self, text: str) -> dict[str, Any]:
        """The parameters that a pattern file's rule stands for."""
