"""Life, as the rest of Ferment sees it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from ferment.core.engine.base import Engine, Setup
from ferment.core.model.base import Capability, Model
from ferment.core.model.fields import Array, Field, Fields
from ferment.core.model.grid_limits import GridLimits
from ferment.core.model.outcomes import Outcomes
from ferment.core.model.patch import Patch
from ferment.core.search_path import SearchPath
from ferment.geometry.grid import Size
from ferment.geometry.topology import KINDS, Topology
from ferment.models.life import statistics
from ferment.models.life.describe import explain
from ferment.models.life.describe.appearance import LifeAppearance
from ferment.models.life.gpu.engine import LifeGpu
from ferment.models.life.gpu.open_world.engine import OpenLifeGpu
from ferment.models.life.gpu.steppers.column_sums import PREFIX_SUMS_FROM
from ferment.models.life.gpu.steppers.running_sums import has_running_sums
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.pattern_files import LifePatternFiles
from ferment.models.life.reference import bounded
from ferment.models.life.reference.open_world import OpenLifeReference
from ferment.models.life.rules import marks
from ferment.models.life.rules.lookup import AnyRule, asks_for_marks, with_table
from ferment.models.life.rules.notation import rule_text
from ferment.models.life.rules.rule import HISTORY_STATES, MAX_STATES, Neighbourhood, Rule
from ferment.models.life.rules.tables.table import Table
from ferment.util.errors import BadSetting, quoted


class Life(Model[LifeParameters]):
    name = "life"
    title = "Life"
    parameters = LifeParameters
    fields: tuple[Field, ...] = (
        Field(
            "state",
            "uint8",
            (0, MAX_STATES - 1),
            "0 is dead, 1 alive, and higher states dying, unless a table says what they are.",
            strict=True,
        ),
    )
    statistics = statistics.STATISTICS
    nondeterminism = ""
    capabilities = frozenset(Capability)
    grids = GridLimits(default_size=Size(2048, 2048), topologies=tuple(map(Topology, KINDS)))
    appearance = LifeAppearance()
    outcomes = Outcomes(measures=("density", "entropy"))
    pattern_files = LifePatternFiles(name)

    def reference(self, setup: Setup) -> Engine[LifeParameters]:
        if setup.topology.is_open:
            return OpenLifeReference(self, setup)
        return bounded.LifeReference(self, setup)

    def gpu(self, setup: Setup, shaders: Any) -> Engine[LifeParameters]:
        if setup.topology.is_open:
            return OpenLifeGpu(self, setup, shaders)
        return LifeGpu(self, setup, shaders)

    def field(self, name: Any, parameters: LifeParameters) -> Field:
        field = super().field(name, parameters)
        return replace(field, range=(0, parameters.parsed_rule.states - 1)) if field.name == "state" else field

    def variant(self, parameters: LifeParameters, given: Mapping[str, Any]) -> Model[LifeParameters]:
        return self.with_marks(parameters, asks_for_marks(given.get("rule", "")))

    def with_marks(self, parameters: LifeParameters, states: int) -> Model[LifeParameters]:
        if states <= 2 or not marks.can_keep_marks(parameters.parsed_rule):
            return self
        from ferment.models.life.marked_model import MarkedLife, SuperLife  # each is a Life

        return MarkedLife() if states <= HISTORY_STATES else SuperLife()

    def stepped_rule(self, parameters: LifeParameters) -> AnyRule:
        """What its engines go by."""
        return parameters.parsed_rule

    def from_pattern(self, cells: Array) -> Fields:
        """The stored fields, from the one array that its engines keep."""
        return {"state": cells}

    def background(self, parameters: LifeParameters, generation: int) -> int:
        return parameters.parsed_rule.background(generation)

    def stays_empty(self, parameters: LifeParameters) -> bool:
        return not parameters.parsed_rule.fills_space

    def reach(self, parameters: LifeParameters) -> int:
        rule = parameters.parsed_rule
        if not rule.stays_blank:
            cause = "cells are born in empty space, which would fill an open grid at once. Use a torus or a plane."
            raise BadSetting(f"rule {quoted(parameters.rule)}: {cause}", "rule")
        return rule.range

    def slider_samples(self, parameters: LifeParameters) -> tuple[LifeParameters, ...]:
        rule = parameters.parsed_rule
        if isinstance(rule, Table) or rule.weights:
            return ()
        return _samples_of(rule.neighbourhood, larger=rule.larger, arranged=rule.arranged)

    def with_files(self, values: Mapping[str, Any], search_path: SearchPath) -> Mapping[str, Any]:
        rule = values.get("rule")
        return {**values, "rule": with_table(rule, search_path)} if isinstance(rule, str) else values

    def sight(self, parameters: LifeParameters) -> int:
        return parameters.parsed_rule.range

    def explain(self, patch: Patch) -> str:
        return explain.explain_cell(patch)


@cache
def _samples_of(neighbourhood: Neighbourhood, *, larger: bool, arranged: bool) -> tuple[LifeParameters, ...]:
    counts = frozenset({1})
    rules = [Rule(counts, counts, neighbourhood, range=PREFIX_SUMS_FROM if larger else 1)]
    if has_running_sums(rules[0]):  # its short ranges have another shader
        rules.append(replace(rules[0], range=1))
    if arranged:  # its sliders can take the letters away
        rules.append(Rule(frozenset({0b10}), frozenset(), neighbourhood, arranged=True))
    every_depth = (2, *(2 + (1 << planes) for planes in range(8)))  # of the age planes
    return tuple(LifeParameters(rule=rule_text(replace(rule, states=n))) for rule in rules for n in every_depth)
