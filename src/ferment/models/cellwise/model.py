"""A model that is one text: a header, and the GLSL of one cell's rule."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ferment.core.document import blaming
from ferment.core.engine.base import Engine, Setup
from ferment.core.model.base import Capability, Model
from ferment.core.model.fields import Field, Statistic
from ferment.core.model.grid_limits import GridLimits
from ferment.core.model.outcomes import Outcomes
from ferment.core.model.pattern_files import PatternFiles
from ferment.core.search_path import SearchPath
from ferment.models.cellwise import statistics
from ferment.models.cellwise.appearance import CellAppearance, letters
from ferment.models.cellwise.code.model_code import Code
from ferment.models.cellwise.cyclic import CyclicPatternFiles, cyclic_twin
from ferment.models.cellwise.gpu.engine import CellGpu
from ferment.models.cellwise.gpu.layout import WordLayout
from ferment.models.cellwise.header.header import Phase
from ferment.models.cellwise.header.reader import read_header
from ferment.models.cellwise.inputs import Input, read_declared
from ferment.models.cellwise.parameters import FileParameters, parameters_of
from ferment.models.cellwise.reference.engine import CellReference
from ferment.models.cellwise.twin import Twin, built_in_twin
from ferment.util.errors import BadSetting, at, printable

SUFFIX = ".glsl"
MAX_MEASURES = 6


class CellModel(Model[Any]):
    parameters: type[FileParameters]
    capabilities = frozenset({Capability.BATCH_ENGINE})

    def __init__(self, name: str, text: str, path: Path | None = None, inputs: dict[str, Input] | None = None) -> None:
        """With no `path`, the text comes from a snapshot. With no `inputs`, they are read from beside the path."""
        self.name = name
        self.text = text
        self.path = path
        self.file = printable(str(path) if path else f"the text of {name}")  # what errors call it
        self._twin: Twin | None = None
        self.header = header = read_header(text, self.file)
        self.code = Code(text, header, self.file)
        self.layout = WordLayout(header.fields, self.code.has_loops)

        self.title = header.title or printable(name.replace("-", " ").replace("_", " ").capitalize())
        self.fields = header.fields
        self.inputs = read_declared(header, path.parent) if inputs is None and path else inputs or {}
        self.parameters = parameters_of(header.settings, self.inputs, self.code)
        for input_name, found in self.inputs.items():
            with at(header.declared[input_name].place):
                found.check(header.settings[input_name].form, self.code.input_axes.get(input_name))
        self.phases = {phase.label: _repeats(phase) for phase in header.phases} if len(header.phases) > 1 else {}
        sizes = [*(phase.times for phase in header.phases), *(kernel.radius for kernel in header.kernels.values())]
        self.shared_parameters = (*header.inputs, *(name for name in sizes if isinstance(name, str)))
        self.brush_functions = header.brushes
        kinds = {count: float if count in self.code.float_counts else int for count in header.counts}
        counts = [Statistic(count, kind, "The sum of this function over all cells.") for count, kind in kinds.items()]
        self.statistics = (*statistics.declare(self.fields), *counts, statistics.INVALID)
        if self.saved != self.stored:  # the counts may then rest on what a snapshot leaves out
            self.world_values = tuple(Field(count, f"{kind.__name__}64") for count, kind in kinds.items())
            self.carried_counts = tuple(self.code.step_inputs.counts)
        self.nondeterminism = self.code.step_inputs.nondeterminism

        limits = GridLimits(default_topology=header.topology, size_multiple=header.size_multiple)
        self.grids = replace(limits, default_size=header.size or limits.fitting(limits.default_size))
        with blaming(header.entries):
            self.grids.check(self.title, self.grids.default_size, header.topology)
        if "size_on_card" in header.entries and header.size_on_card:
            with at(header.entries["size_on_card"].place):
                self.grids.check(self.title, header.size_on_card, header.topology)

        self.appearance = CellAppearance(header, colours_itself=bool(self.code.colour))
        plotted = tuple(line for plot in self.appearance.plots for line in plot.lines)
        self.outcomes = Outcomes(measures=plotted[:MAX_MEASURES])
        # A header gives the file's name, which no rule of Life can be taken for.
        kind = CyclicPatternFiles if cyclic_twin(text) else PatternFiles
        self.pattern_files = kind(quote(name, safe="", errors="replace") + SUFFIX, letters(self.fields[0]))

    @classmethod
    def from_text(cls, name: str, text: str, path: Path | None = None) -> "CellModel":
        """Make the model. Stored pickles of worlds call this."""
        return cls(name, text, path)

    def __reduce__(self) -> tuple[Any, ...]:
        return CellModel, (self.name, self.text, self.path, self.inputs)

    def at_path(self, path: Path) -> "CellModel":
        """Return an equal model that knows its file, which is not read."""
        return CellModel(self.name, self.text, path, self.inputs)

    def with_files(self, values: Mapping[str, Any], search_path: SearchPath) -> Mapping[str, Any]:
        return self.parameters.with_files(values, search_path)

    def with_twin(self, twin: Twin) -> "CellModel":
        """Return an equal model that has a reference engine."""
        twin.require(self.header.phase_functions)
        paired = copy(self)
        paired._twin = twin  # noqa: SLF001
        return paired

    @property
    def twin(self) -> Twin | None:
        """The twin that it was given, or Ferment's own for a built-in text. No other Python is ever looked for."""
        return self._twin or built_in_twin(self.text)

    @property
    def unchecked(self) -> list[str]:
        has_own_start = self.code.has_start and not self.header.is_shadertoy
        optional = [*(["start"] if has_own_start else []), *self.header.counts, *self.header.brushes]
        return [name for name in optional if self.twin and not self.twin.has(name)]

    def gpu(self, setup: Setup, shaders: Any) -> Engine[Any]:
        return self.batch_engine([setup], shaders)

    def batch_engine(self, setups: Sequence[Setup], shaders: Any) -> Engine[Any]:
        return CellGpu(self, setups, shaders)

    def reference(self, setup: Setup) -> Engine[Any]:
        if self.twin is None:
            way_out = 'To check it against a numpy twin, run "ferment verify MODEL.glsl --reference TWIN.py".'
            raise BadSetting(f"{self.title} has no reference engine, and runs only on the GPU. {way_out}", "engine")
        return CellReference(self, setup, self.twin)


def _repeats(phase: Phase) -> str:
    if isinstance(phase.times, str):
        return f"It runs as many times as {phase.times} says."
    return "" if phase.times == 1 else f"It runs {phase.times:,} times."
