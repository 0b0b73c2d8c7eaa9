"""Revolution, as the rest of Ferment sees it."""

from collections.abc import Sequence
from typing import Any

from ferment.core.engine.base import Engine, Setup
from ferment.core.model.base import Capability, Model
from ferment.core.model.fields import Array, Fields
from ferment.core.model.grid_limits import GridLimits
from ferment.core.model.patch import Patch
from ferment.core.model.pattern_files import PatternFiles
from ferment.geometry.grid import Size
from ferment.models.revolution import explain
from ferment.models.revolution.appearance import RevolutionAppearance
from ferment.models.revolution.fields import FIELDS, STATISTICS, TOTALS, WORLD_VALUES
from ferment.models.revolution.gpu.engine import RevolutionGpu
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.models.revolution.reference.engine import RevolutionReference
from ferment.models.revolution.summary import OUTCOMES
from ferment.models.revolution.terms import PHASES, Kind


class Revolution(Model[RevolutionParameters]):
    name = "revolution"
    title = "Revolution"
    parameters = RevolutionParameters
    fields = FIELDS
    world_values = WORLD_VALUES
    totals = tuple(value.name for value in TOTALS)
    statistics = STATISTICS
    phases = PHASES
    capabilities = frozenset({Capability.BATCH_ENGINE})
    grids = GridLimits(default_size=Size(128, 128), smallest_side=20)
    appearance = RevolutionAppearance()
    outcomes = OUTCOMES
    pattern_files = PatternFiles(title, letters=".RWN")

    def reference(self, setup: Setup) -> Engine[RevolutionParameters]:
        return RevolutionReference(self, setup)

    def gpu(self, setup: Setup, shaders: Any) -> Engine[RevolutionParameters]:
        return self.batch_engine([setup], shaders)

    def batch_engine(self, setups: Sequence[Setup], shaders: Any) -> Engine[RevolutionParameters]:
        return RevolutionGpu(self, setups, shaders)

    def painted(self, cells: Array, parameters: RevolutionParameters) -> Fields:
        """Return the fields of painted cells. RED starts with a full timer and full energy."""
        fields = super().painted(cells, parameters)
        red = cells == Kind.RED.value
        fields["timer"][red] = parameters.legitimacy
        fields["energy"][red] = parameters.max_energy
        return fields

    def sight(self, parameters: RevolutionParameters) -> int:
        return max(2, parameters.fear_radius, parameters.support_radius)  # a block is known from 2 away

    def derive(self, name: str, patch: Patch) -> Array:
        return explain.derive(name, patch)

    def explain(self, patch: Patch) -> str:
        return explain.explain_cell(patch)
