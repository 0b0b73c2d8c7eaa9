"""Which shader steps a rule, and how the rule reaches it: as uniforms, or compiled in as defines."""

from enum import Enum, auto
from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

from ferment.models.life.gpu.steppers.diagram import as_statements
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import (
    MAX_INTERVALS,
    ROUND,
    SUPER_STATES,
    Neighbourhood,
    Rule,
    arrangements,
    by_count,
    intervals,
)

MAX_COMPILED_EXCEPTIONS = 48  # that are tested one by one. More become a diagram
MAX_CARRIED_PLANES = 4  # more take too long to compile for what they gain
CONWAY = 0b1000, 0b1100  # as `as_counts` gives it
LONGEST_SHORT_RANGE = 8  # see larger.frag


class Walls(Enum):
    """Where a shader must hold the cells to the background."""

    NONE = auto()
    AROUND = auto()  # outside the grid that it steps
    PLACED = auto()  # it steps windows cut from all over a plane, and looks up where each came from


class Kernel(NamedTuple):
    generations: int  # the most that one draw can take
    cost: float  # of a texel's share of a pass, relative to Life's
    defines: dict[str, object]
    uniforms: dict[str, Any]

    @property
    def carries_ages(self) -> bool:
        return "CARRIES_AGES" in self.defines


def age_planes(rule: AnyRule) -> int:
    """Bit planes for the ages of dying cells, which run from 1 to states - 2."""
    return (rule.states - 2).bit_length()


def further_planes(rule: AnyRule) -> int:
    """All but that of the live cells."""
    return ((rule.marked - 1) // 2).bit_length() if rule.marked else age_planes(rule)


def fading_defines(rule: AnyRule, compiled: bool = False) -> dict[str, object]:
    if rule.states == 2:
        return {}
    return {"FADING": 1, "AGE_PLANES": age_planes(rule), "STATES": rule.states} if compiled else {"FADING": 1}


def as_counts(rule: Rule) -> tuple[int, int, list[int]]:
    """Birth and survival, with a bit for each count, of the nearest rule that only counts.

    Then the arrangements that defy it, with the cell itself as bit 8. Only an arranged rule has any.
    """
    sets = [rule.birth, rule.survival]
    exceptions = []
    if rule.arranged:
        counts = by_count(rule.neighbourhood).items()
        for alive, masks in enumerate(sets):
            sets[alive] = frozenset(n for n, every in counts if 2 * len(masks & every) > len(every))
            exceptions += [mask | alive << 8 for mask in sorted(masks ^ arrangements(sets[alive], rule.neighbourhood))]
    birth, survival = (sum(1 << n for n in counts) for counts in sets)
    return birth, survival, exceptions


def wall_defines(walls: Walls, *, relayed: bool) -> dict[str, object]:
    """A shader that is not `relayed` takes one generation at a time, for which a plane's halo is enough."""
    if walls is Walls.PLACED:
        return {"PLANE": 1, "PLACED": 1}
    return {"PLANE": 1} if walls is Walls.AROUND and relayed else {}


def interval_uniforms(rule: Rule, start: int = 0) -> dict[str, Any]:
    """For intervals.glsl, whose totals count the centre and begin at `start`."""
    runs = [[(start + first, start + last) for first, last in intervals(each)] for each in (rule.birth, rule.survival)]
    listed = [(*birth, *survival) for birth, survival in zip_longest(*runs, fillvalue=(1, 0))]
    return {"interval_count": len(listed), "intervals": listed + [(1, 0, 1, 0)] * (MAX_INTERVALS - len(listed))}


@lru_cache(maxsize=16)
def kernel_for(rule: Rule, compiled: bool, walls: Walls, built_in: bool) -> Kernel:
    """Unless the shaders are `built_in`, no shortcut may pass by what the user has edited."""
    kernel = _larger(rule, compiled) if rule.larger else _nearest(rule, compiled)
    if compiled and built_in and (kernel.uniforms.get("birth"), kernel.uniforms.get("survival")) == CONWAY:
        kernel.defines["CONWAY"] = 1
    kernel.defines.update(wall_defines(walls, relayed=not rule.larger))
    return kernel


def _larger(rule: Rule, compiled: bool) -> Kernel:
    rule = rule.counting_centre(True)
    uniforms = {"range": rule.range, "shape": ROUND.index(rule.neighbourhood), **interval_uniforms(rule)}
    defines: dict[str, object] = {}
    if compiled:
        defines = {name.upper(): uniforms[name] for name in ("range", "shape", "interval_count")}
        defines |= {"COLUMN_BITS": (2 * rule.range + 1).bit_length(), "TOTAL_BITS": (rule.most + 2).bit_length()}
        if rule.range <= LONGEST_SHORT_RANGE:
            defines["SHORT_RANGE"] = 1
    cost = rule.range if compiled else 3 * rule.range
    return Kernel(1, cost, defines | fading_defines(rule, compiled), uniforms)


def _nearest(rule: Rule, compiled: bool) -> Kernel:
    defines: dict[str, object] = {}
    if rule.neighbourhood is not Neighbourhood.MOORE:
        defines[rule.neighbourhood.name] = 1
    if rule.arranged:
        defines["ISOTROPIC"] = 1
    birth, survival, exceptions = as_counts(rule)
    uniforms: dict[str, Any] = {"birth": birth, "survival": survival}
    if compiled:
        defines |= {name.upper(): f"{bits}u" for name, bits in uniforms.items()}
    generations, cost = (4, 1.0) if compiled else (2, 1.5)
    if compiled and 0 < age_planes(rule) <= MAX_CARRIED_PLANES:
        defines |= {**fading_defines(rule, compiled), "CARRIES_AGES": 1}
        cost += age_planes(rule)
    if rule.marked:
        defines |= {"FADING": 1, "AGE_PLANES": further_planes(rule), "STATES": 2, "CARRIES_AGES": 1, "MARKS": 1}
        cost += further_planes(rule)
    if compiled and 0 < len(exceptions) <= MAX_COMPILED_EXCEPTIONS:
        defines["EXCEPTIONS"] = "|".join(f"arranged({mask})" for mask in exceptions)
        if len(exceptions) > 20:
            generations = 2
        cost += len(exceptions) / 10
    elif compiled and exceptions:
        statements = as_statements(set(exceptions))
        defines["DIAGRAM"] = " ".join(statements)
        generations = 1
        cost += len(statements) / 25
    elif exceptions:
        padded = exceptions + [0] * (256 - len(exceptions))
        generations = 1
        cost += len(exceptions) / 3
        uniforms |= {
            "exception_count": len(exceptions),
            "exceptions": [tuple(padded[i : i + 4]) for i in range(0, 256, 4)],
        }
    if rule.marked == SUPER_STATES:
        defines["SUPER"] = 1
        generations = min(generations, 2)  # more take too long to compile for what they gain
        cost += 5
    return Kernel(generations, cost, defines, uniforms)
