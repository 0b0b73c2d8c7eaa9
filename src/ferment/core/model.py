"""The seam: everything that the rest of Ferment may know about a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Generic, NamedTuple

from ferment.core.engine import Engine, P, Setup
from ferment.core.grid import Size, Topology

EngineMaker = Callable[[Setup], Engine[Any]]


class Swatch(NamedTuple):
    """A line of the legend. `ink` names a colour of the palette."""

    label: str
    ink: str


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
    plots: tuple[Plot, ...]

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
    def explain(self, engine: Engine[P], x: int, y: int) -> str:
        """One cell's situation, in words."""

    @abstractmethod
    def rule_text(self, parameters: P) -> str:
        """What a pattern file's header calls this world."""

    @abstractmethod
    def read_rule(self, text: str) -> dict[str, Any]:
        """The parameters that a pattern file's rule stands for."""
