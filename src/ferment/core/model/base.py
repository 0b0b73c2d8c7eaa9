"""A model's declarations and engines. Nearly all else has a default that follows from its fields."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, Generic

from ferment.core.engine.base import Engine, P, Setup
from ferment.core.model.appearance import Appearance
from ferment.core.model.fields import COMMON_STATISTICS, Array, Field, Fields, Statistic, Stats
from ferment.core.model.grid_limits import GridLimits
from ferment.core.model.outcomes import Outcomes
from ferment.core.model.patch import Patch
from ferment.core.model.pattern_files import PatternFiles
from ferment.core.search_path import SearchPath
from ferment.geometry.grid import Size
from ferment.util.errors import BadInput, BadSetting, quoted, suggest


class Capability(Enum):
    """A tool that works only for some models."""

    BATCH_ATLAS = auto()  # many of its worlds can share one texture
    CENSUS = auto()  # a world can be split into objects, such as blocks and gliders
    IDENTIFY = auto()  # a pattern can be told to stand, oscillate or travel, and proved to have settled
    PATTERN_LIBRARY = auto()  # the built-in patterns are made for it
    RULE_EXPLORER = auto()  # rules near its own can be listed and compared


class Model(ABC, Generic[P]):
    """A value: two models are equal if they have the same name and text."""

    name: str
    title: str
    text: str = ""  # all that defines it, unless it is built in. Snapshots hold it.
    path: Path | None = None  # the file that the text was read from

    # What it is made of

    parameters: type[P]
    fields: tuple[Field, ...]  # the first is what `cells()`, pattern files and brushes mean
    world_values: tuple[Field, ...] = ()
    totals: tuple[str, ...] = ()  # those of `world_values` that only keep count, and may start from 0 at any step
    statistics: tuple[Statistic, ...] = ()  # besides the common ones
    phases: Mapping[str, str] = MappingProxyType({})  # name: what it does; empty if a step has no parts to show
    brush_functions: tuple[str, ...] = ()  # of its own code, which a stroke may run

    nondeterminism: str = "may draw random numbers"  # why one state may have different successors; empty if it cannot
    carried_counts: tuple[str, ...] = ()  # the statistics that a step reads, and that the saved fields may not decide
    pattern_field: str = ""  # what pattern files hold and `painted` takes, if that says more than the first field
    capabilities: frozenset[Capability] = frozenset()

    # Its parts

    grids = GridLimits()
    appearance: Appearance[P]
    outcomes = Outcomes()
    pattern_files: PatternFiles[P]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and (self.name, self.text) == (other.name, other.text)

    def __hash__(self) -> int:
        return hash((self.name, self.text))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()  # for a sweep's workers, without the cached declarations

    @abstractmethod
    def gpu(self, setup: Setup, shaders: Any) -> Engine[P]:
        """Make a GPU engine. `shaders` is a ferment.gl.shaders.Shaders, which the core may not import."""

    def reference(self, setup: Setup) -> Engine[P]:
        raise BadSetting(f"{self.title} has no reference engine, so it runs only on the GPU, unchecked.", "engine")

    @property
    def unchecked(self) -> list[str]:
        """The functions that its reference engine lacks, and can run without."""
        return []

    def can(self, capability: Capability) -> bool:
        return capability in self.capabilities

    def with_files(self, values: Mapping[str, Any], search_path: SearchPath) -> Mapping[str, Any]:
        """Return a user's values for parameters, where any that names a file now carries that file's text."""
        return values

    def variant(self, parameters: P, given: Mapping[str, Any]) -> "Model[P]":
        """The equal model, perhaps with other fields, that suits some parameters and the words they were `given` in."""
        return self

    def with_marks(self, parameters: P, states: int) -> "Model[P]":
        """The variant whose `pattern_field` has at least so many states, if the parameters allow one."""
        return self

    def reach(self, parameters: P) -> int:
        """How far a pattern can spread in a generation. Only models with the open topology are asked."""
        return 1

    def slider_samples(self, parameters: P) -> tuple[P, ...]:
        """Parameters that between them use every shader that dragging a slider from these could need."""
        return ()

    # Its fields

    @cached_property
    def stored(self) -> tuple[Field, ...]:
        return tuple(field for field in self.fields if not field.derived)

    @cached_property
    def stored_names(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.stored)

    @cached_property
    def movable_names(self) -> tuple[str, ...]:
        """The stored fields that belong to a cell, and not to its place."""
        return tuple(field.name for field in self.stored if not field.of_place)

    @cached_property
    def saved(self) -> tuple[Field, ...]:
        """The fields that a snapshot holds."""
        return tuple(field for field in self.stored if not field.scratch)

    @property
    def pattern_name(self) -> str:
        """The field that pattern files hold."""
        return self.pattern_field or self.stored_names[0]

    @property
    def bytes_per_cell(self) -> int:
        return sum(field.cell_bytes for field in self.stored)

    @property
    def all_statistics(self) -> tuple[Statistic, ...]:
        return *COMMON_STATISTICS, *self.statistics

    def all_stats(self, generation: int, seed: int, size: Size, counted: Stats) -> Stats:
        """Every statistic, in order, from those that an engine has counted."""
        found = {"model": self.name, "generation": generation, "seed": seed, **size._asdict()} | counted
        found["density"] = counted["population"] / max(1, size.area)
        return {statistic.name: found[statistic.name] for statistic in self.all_statistics}

    def field(self, name: Any, parameters: P) -> Field:
        """Return a field by a user's name for it, or the first for None. Parameters may narrow its range."""
        if name is None:
            return self.fields[0]
        named = {field.name: field for field in self.fields}
        if not isinstance(name, str) or name not in named:
            raise BadInput(f"{self.title} has no field {quoted(name)}. {suggest(name, named)}")
        return named[name]

    def states(self, parameters: P) -> int:
        """How many kinds of cell there are, or 0 if the first field is an amount."""
        first = self.field(None, parameters)
        return first.limits[1] + 1 if first.has_states else 0

    def background(self, parameters: P, generation: int) -> int:
        """The state of empty space, which some rules turn on."""
        return 0

    def stays_empty(self, parameters: P) -> bool:
        """Whether a world with no population can never have any again."""
        return False

    def blank(self, parameters: P, generation: int, shape: tuple[int, int]) -> Fields:
        """Return the stored fields of an empty block of this shape."""
        fields = {field.name: field.filled(shape) for field in self.stored}
        if background := self.background(parameters, generation):
            fields[self.stored_names[0]][:] = background
        return fields

    def painted(self, cells: Array, parameters: P) -> Fields:
        """The fields of cells that a user paints, or that come from a pattern file."""
        others = {field.name: field.filled(cells.shape[:2]) for field in self.stored[1:] if not field.of_place}
        return {self.stored_names[0]: cells, **others}

    def agreeing(self, fields: Fields, leader: str = "") -> Fields:
        """Return all stored fields, where any that repeat each other are made to follow `leader`, or else the first."""
        return fields

    def sight(self, parameters: P) -> int:
        """How far around a cell `derive` and `explain` look."""
        return 0

    def derive(self, name: str, patch: Patch) -> Array:
        """A derived field for all of a patch. Values in its halo need not be right."""
        raise NotImplementedError(f"{self.title} declares {name} as derived, and must say how.")

    def explain(self, patch: Patch) -> str:
        """The middle cell's situation, in words: in the last whole generation, or part way through a step."""
        facts = []
        for field in self.fields:
            values = self.derive(field.name, patch) if field.derived else patch.fields[field.name]
            facts.append(f"{field.name} {field.in_words(patch.inner(values)[0, 0].tolist())}")
        return ", ".join(facts)
