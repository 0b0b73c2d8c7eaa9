"""How a rule of range 1 reaches life/step.frag: as uniforms, or compiled in as defines."""

from functools import lru_cache
from typing import Any, NamedTuple, TypeGuard

from ferment.models.life.gpu.states import age_planes, extra_bit_planes
from ferment.models.life.gpu.steppers.base import StepRequest, Walls
from ferment.models.life.gpu.steppers.diagram import as_statements
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import SUPER_STATES, Neighbourhood, Rule, arrangements, by_count

STEP_SHADER = "life/step.frag"
MAX_CARRIED_PLANES = 4  # of ages. More take too long to compile for what they gain
WALL_DEFINES = {Walls.NONE: {}, Walls.AROUND: {"PLANE": 1}, Walls.PLACED: {"PLANE": 1, "PLACED": 1}}


class Kernel(NamedTuple):
    generations: int  # the most that one draw can take
    cost: float  # of a texel in one draw, relative to Life's
    carries_ages: bool  # whether it steps the other bit planes too
    defines: dict[str, object]
    uniforms: dict[str, Any]


def runs_in_step_shader(rule: AnyRule) -> TypeGuard[Rule]:
    return isinstance(rule, Rule) and not rule.larger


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


@lru_cache(maxsize=16)
def kernel_for(rule: Rule, specialised: bool, walls: Walls) -> Kernel:
    defines: dict[str, object] = {**WALL_DEFINES[walls]}
    if rule.neighbourhood is not Neighbourhood.MOORE:
        defines[rule.neighbourhood.name] = 1
    if rule.arranged:
        defines["ISOTROPIC"] = 1
    birth, survival, exceptions = as_counts(rule)
    uniforms: dict[str, Any] = {"birth": birth, "survival": survival}
    if specialised:
        defines |= {name.upper(): f"{bits}u" for name, bits in uniforms.items()}
    generations, cost = (4, 1.0) if specialised else (2, 1.5)

    carries_ages = bool(rule.marked) or (specialised and 0 < age_planes(rule) <= MAX_CARRIED_PLANES)
    if carries_ages:
        defines |= {"FADING": 1, "AGE_PLANES": extra_bit_planes(rule), "STATES": rule.states, "CARRIES_AGES": 1}
        cost += extra_bit_planes(rule)
    if rule.marked:
        defines["MARKS"] = 1
    if rule.marked == SUPER_STATES:
        defines["SUPER"] = 1
        generations = 2  # more take too long to compile for what they gain
        cost += 5

    if exceptions and specialised:
        statements = as_statements(set(exceptions))
        defines["DIAGRAM"] = " ".join(statements)
        generations = 2  # likewise
        cost += len(statements) / 25
    elif exceptions:
        padded = exceptions + [0] * (256 - len(exceptions))
        generations = 1
        cost += len(exceptions) / 3
        uniforms |= {
            "exception_count": len(exceptions),
            "exceptions": [tuple(padded[i : i + 4]) for i in range(0, 256, 4)],
        }
    return Kernel(generations, cost, carries_ages, defines, uniforms)


def specialised_identity(request: StepRequest) -> object:
    """A rule's ProgramSet has the identity that it has under TemporalBlocks, so that its time there counts too."""
    return STEP_SHADER, kernel_for(request.rule, True, request.walls).defines, []


def backgrounds(rule: AnyRule, generation: int, count: int) -> int:
    """The uniform of that name, for a draw of so many generations: the state of empty space after each, as bits."""
    return sum(rule.background(generation + 1 + each) << each for each in range(count))
