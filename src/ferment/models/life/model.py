"""Life's side of the seam."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ferment.core.engine import Engine, Setup
from ferment.core.errors import BadSetting, quoted
from ferment.core.grid import Size, Topology
from ferment.core.model import Brush, Model, Plot, Swatch
from ferment.core.patch import Patch
from ferment.models.life import hensel, reference
from ferment.models.life.gpu import SHORTEST_STACKED_RANGE, LifeGpu
from ferment.models.life.notation import is_ambiguous, parse_rule, rule_text
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.rule import LARGER, Neighbourhood, Rule


class Life(Model[LifeParameters]):
    name = "life"
    title = "Life"
    parameters = LifeParameters
    default_size = Size(2048, 2048)
    topologies = tuple(Topology)
    deterministic = True
    letters = ".O"
    measures = ("density", "entropy")
    inks = ("empty", "live", "fading")
    story = (
        "Each cell is alive or dead. Every generation, all cells count their live neighbours at once, and the rule "
        "says at which counts a dead cell is born (B) and a live one survives (S). Conway's Life is B3/S23."
    )
    plots = (Plot("Population", {"population": "live"}), Plot("Entropy of 2×2 blocks, in bits", {"entropy": "fading"}))

    def reference(self, setup: Setup) -> Engine[LifeParameters]:
        return reference.LifeReference(setup)

    def gpu(self, setup: Setup, shaders: Any) -> Engine[LifeParameters]:
        return LifeGpu(setup, shaders)

    def states(self, parameters: LifeParameters) -> int:
        return parameters.parsed_rule.states

    def background(self, setup: Setup) -> int:
        return setup.parameters.parsed_rule.background(setup.generation)

    def reach(self, parameters: LifeParameters) -> int:
        rule = parameters.parsed_rule
        if rule.larger and 0 in rule.birth:
            cause = "Larger than Life with birth on 0 would fill an open grid at once. Use a torus or a plane."
            raise BadSetting(f"rule {quoted(parameters.rule)}: {cause}", "rule")
        return rule.range

    def within_reach(self, parameters: LifeParameters) -> tuple[LifeParameters, ...]:
        return _samples_of(parameters.parsed_rule.neighbourhood)

    def legend(self, parameters: LifeParameters) -> list[Swatch]:
        swatches = [Swatch("alive", "live"), Swatch("dying", "fading"), Swatch("nearly gone", "faded")]
        return swatches[: self.states(parameters) - 1]

    def brushes(self, parameters: LifeParameters) -> list[Brush]:
        return [Brush("Alive", 1)]

    def explain_radius(self, parameters: LifeParameters) -> int:
        return parameters.parsed_rule.range

    def explain(self, patch: Patch) -> str:
        rule, around = patch.parameters.parsed_rule, patch.fields["state"]
        here = rule.range, rule.range
        now, then = int(around[here]), int(reference.step(around, rule, 0)[here])
        if now > 1:
            return f"Dying, in state {now}: empty in {rule.states - now} more"
        seen = int(reference.neighbourhoods(np.equal(around, 1), rule, 0)[here])
        count = seen.bit_count() if rule.isotropic else seen
        letters = hensel.LETTERS[count].items() if rule.isotropic else ()
        detail = "".join(f" ({count}{letter})" for letter, masks in letters if seen in masks)
        detail += ", itself included" * (rule.centre and now)
        fate = (("stays dead", "will be born"), ("will die", "survives"))[now][then == 1]
        return f"{'Alive' if now else 'Dead'}, with {count} live neighbour{'s' * (count != 1)}{detail}: {fate}"

    def rule_text(self, parameters: LifeParameters) -> str:
        return parameters.rule

    def is_ambiguous(self, rule: str) -> bool:
        return is_ambiguous(rule)

    def read_rule(self, text: str) -> dict[str, Any]:
        return {"rule": text}


@cache
def _samples_of(neighbourhood: Neighbourhood) -> tuple[LifeParameters, ...]:
    counts = frozenset({1})
    rules = [Rule(counts, counts, neighbourhood, range=SHORTEST_STACKED_RANGE if neighbourhood in LARGER else 1)]
    if neighbourhood is Neighbourhood.ISOTROPIC:  # its sliders can take the letters away
        rules = [parse_rule("B2a/S"), parse_rule("B2/S")]
    every_depth = (2, *(2 + (1 << planes) for planes in range(8)))  # of the age planes
    return tuple(LifeParameters(rule=rule_text(replace(rule, states=n))) for rule in rules for n in every_depth)
