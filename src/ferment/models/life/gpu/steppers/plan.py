"""The draws that take a grid on by a few generations, and the programs that they need."""

from functools import lru_cache
from typing import NamedTuple

from ferment.geometry.grid import Box
from ferment.gl.shaders import Defines
from ferment.models.life.gpu.steppers import wide_blocks
from ferment.models.life.gpu.steppers.kernel import (
    Kernel,
    Walls,
    age_planes,
    fading_defines,
    further_planes,
    kernel_for,
)
from ferment.models.life.gpu.steppers.temporal_blocks import plan_draws
from ferment.models.life.rules.rule import Rule


class Draw(NamedTuple):
    shader: str
    defines: Defines
    generations: int


class Plan(NamedTuple):
    kernel: Kernel
    steps: tuple[Draw, ...]
    fade: Draw | None  # ages the dying cells, if the steps do not

    @property
    def leaps(self) -> bool:
        return "WOVEN" in self.steps[0].defines

    @property
    def generations(self) -> int:
        return sum(draw.generations for draw in self.steps)

    @property
    def programs(self) -> list[Draw]:
        """One draw for each program that it uses."""
        distinct = list({draw.defines.get("GENERATIONS"): draw for draw in self.steps[::-1]}.values())
        return [*distinct, self.fade] if self.fade else distinct

    @property
    def key(self) -> str:
        """The same for all plans of one kernel, however many generations they take."""
        return repr((self.steps[0].shader, self.kernel.defines, self.fade))


def plan_for(rule: Rule, area: Box, limit: int, walls: Walls, *, compiled: bool, built_in: bool) -> Plan:
    """For at most `limit` generations of an area of texels, with the rule compiled in or as uniforms."""
    kernel = kernel_for(rule, compiled, walls, built_in)
    if compiled and built_in and _can_leap(rule, walls) and wide_blocks.repays(area, limit):
        defines = {**kernel.defines, "WOVEN": 1}
        return Plan(kernel, tuple(Draw("life/step.frag", defines, n) for n in wide_blocks.plan_leap(area, limit)), None)
    ages_apart = age_planes(rule) and not kernel.carries_ages
    counts = (1,) if rule.larger else plan_draws(area, kernel.cost, kernel.generations, 1 if ages_apart else limit)
    return _plan_of(rule, counts, walls, compiled, built_in)


def _can_leap(rule: Rule, walls: Walls) -> bool:
    return not (rule.larger or rule.arranged or further_planes(rule)) and walls is not Walls.PLACED


@lru_cache(maxsize=32)
def _plan_of(rule: Rule, counts: tuple[int, ...], walls: Walls, compiled: bool, built_in: bool) -> Plan:
    kernel = kernel_for(rule, compiled, walls, built_in)
    fading = fading_defines(rule, compiled)
    fade = Draw("life/steppers/fade.frag", fading, 0) if age_planes(rule) and not kernel.carries_ages else None
    if rule.larger:
        return Plan(kernel, (Draw("life/steppers/larger.frag", kernel.defines, 1),), fade)
    steps = []
    for count in counts:
        defines = {**kernel.defines, "GENERATIONS": count}
        if not count and not kernel.carries_ages:  # it only shifts the cells back, and lets the dying block births
            defines = {"GENERATIONS": 0, **fading}
        steps.append(Draw("life/step.frag", defines, count))
    return Plan(kernel, tuple(steps), fade)
