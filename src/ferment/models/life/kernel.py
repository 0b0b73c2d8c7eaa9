"""Which shader steps a rule, and how the rule reaches it: as uniforms, or compiled in as defines."""

from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

from ferment.models.life import hensel
from ferment.models.life.rule import LARGER, MOST_INTERVALS, Neighbourhood, Rule, intervals

MOST_COMPILED_EXCEPTIONS = 48  # more take too long to compile for what they gain


class Kernel(NamedTuple):
    shader: str
    generations: int  # the most that one pass can take
    cost: float  # of a pass, relative to Life's
    defines: dict[str, object]
    uniforms: dict[str, Any]


def age_planes(rule: Rule) -> int:
    """Bit planes for the ages of dying cells, which run from 1 to states - 2."""
    return (rule.states - 2).bit_length()


def fading_defines(rule: Rule, compiled: bool = False) -> dict[str, object]:
    if rule.states == 2:
        return {}
    return {"FADING": 1, "AGE_PLANES": age_planes(rule)} if compiled else {"FADING": 1}


@lru_cache(maxsize=16)
def kernel_for(rule: Rule, compiled: bool, wraps: bool) -> Kernel:
    kernel = _larger(rule, compiled) if rule.larger else _nearest(rule, compiled, wraps)
    kernel.defines.update(fading_defines(rule, compiled))
    return kernel


def _larger(rule: Rule, compiled: bool) -> Kernel:
    rule = rule.counting_centre(True)
    pairs = zip_longest(intervals(rule.birth), intervals(rule.survival), fillvalue=(1, 0))
    listed = [(*birth, *survival) for birth, survival in pairs]
    uniforms = {"range": rule.range, "shape": LARGER.index(rule.neighbourhood), "interval_count": len(listed)}
    defines: dict[str, object] = {}
    if compiled:
        defines = {name.upper(): value for name, value in uniforms.items()}
        defines |= {"COLUMN_BITS": (2 * rule.range + 1).bit_length(), "TOTAL_BITS": (rule.most + 2).bit_length()}
    padded = listed + [(1, 0, 1, 0)] * (MOST_INTERVALS - len(listed))
    return Kernel("life/larger.frag", 1, rule.range, defines, {**uniforms, "intervals": padded})


def _nearest(rule: Rule, compiled: bool, wraps: bool) -> Kernel:
    defines: dict[str, object] = {} if wraps else {"PLANE": 1}
    if rule.neighbourhood is not Neighbourhood.MOORE:
        defines[rule.neighbourhood.name] = 1
    sets, exceptions = {"birth": rule.birth, "survival": rule.survival}, []
    if rule.isotropic:
        # The nearest rule that only counts, and the arrangements (with the cell itself as bit 8) that defy it.
        for alive, (name, masks) in enumerate(sets.items()):
            sets[name] = frozenset(n for n, every in hensel.BY_COUNT.items() if 2 * len(masks & every) > len(every))
            exceptions += [mask | alive << 8 for mask in sorted(masks ^ hensel.arrangements(sets[name]))]
    uniforms: dict[str, Any] = {name: sum(1 << n for n in counts) for name, counts in sets.items()}
    if compiled:
        defines |= {name.upper(): f"{bits}u" for name, bits in uniforms.items()}
    generations = 1 if rule.states > 2 else 8 if compiled else 4
    if compiled and 0 < len(exceptions) <= MOST_COMPILED_EXCEPTIONS:
        defines["EXCEPTIONS"] = "|".join(f"arranged({mask})" for mask in exceptions)
    elif exceptions:
        padded, generations = exceptions + [0] * (256 - len(exceptions)), 1
        uniforms |= {
            "exception_count": len(exceptions),
            "exceptions": [tuple(padded[i : i + 4]) for i in range(0, 256, 4)],
        }
    return Kernel("life/step.frag", generations, 1 + len(exceptions) / 20, defines, uniforms)
