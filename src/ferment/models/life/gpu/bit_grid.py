"""A rectangle of cells on the GPU: a bit plane of the live ones, planes for the ages of the dying, and their steps."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

import moderngl
import numpy as np

from ferment.core.engine.base import Pass
from ferment.geometry.grid import Box, Cells, Size
from ferment.gl.engine import bands
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.target import Target
from ferment.models.life.gpu.bit_plane import BitPlane, backs, require_planes
from ferment.models.life.gpu.steppers.kernel import Kernel, Walls, fading_defines, further_planes, wall_defines
from ferment.models.life.gpu.steppers.plan import Plan, plan_for
from ferment.models.life.gpu.steppers.rule_table import TableStepper
from ferment.models.life.gpu.steppers.running_sums import RunningSums, has_running_sums
from ferment.models.life.gpu.steppers.temporal_blocks import Relay
from ferment.models.life.gpu.steppers.tuning import Tuner, missing
from ferment.models.life.gpu.steppers.weighted import Weigher
from ferment.models.life.gpu.steppers.wide_blocks import Leap
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import Rule
from ferment.models.life.rules.tables.table import Table

SHORTEST_STACKED_RANGE = 15  # below it, larger.frag never asks for stacks

Stepper = RunningSums | TableStepper | Weigher


class StepRequest(NamedTuple):
    """What a board is to step next."""

    area: Box  # of texels
    generation: int
    limit: int  # the most generations to take
    ahead: int  # how many are to come in all, which tells whether compiling will repay
    specialise: bool | None  # as for Engine.advance
    walls: Walls
    uniforms: dict[str, Any]  # those that the walls need


def plane_uniforms(textures: Sequence[moderngl.Texture], rule: AnyRule) -> dict[str, Any]:
    """How shaders get the live cells and the ages."""
    cells, *ages = textures
    # A shader has all its samplers whatever the rule. Those not needed get a texture that is not being drawn.
    uniforms: dict[str, Any] = {"cells": cells, "stacks": cells, "age_planes": len(ages), "states": rule.states}
    if ages:
        uniforms |= {f"age{bit}": ages[min(bit, len(ages) - 1)] for bit in range(8)}
    return uniforms


def to_planes(cells: Cells, rule: AnyRule) -> Iterator[Cells]:
    """The bits of the live cells, and then of the ages or the marks."""
    yield cells & np.uint8(1) if rule.marked else (cells == 1).view(np.uint8)
    for bit in range(further_planes(rule)):
        number = cells >> np.uint8(1) if rule.marked else np.maximum(cells, 1) - np.uint8(1)
        yield number >> np.uint8(bit) & np.uint8(1)


def to_states(planes: Sequence[Cells], rule: AnyRule) -> Cells:
    cells, *further = planes
    if further:
        number = np.bitwise_or.reduce([bits << bit for bit, bits in enumerate(further)])
        cells += 2 * number if rule.marked else number + (number > 0)  # age 1 is state 2
    return cells


def _stepper_for(shaders: Shaders, rule: AnyRule, texels: Size) -> Stepper:
    if isinstance(rule, Table):
        return TableStepper(shaders, rule)
    return Weigher(shaders, rule, texels) if rule.weights else RunningSums(shaders, rule)


class BitGrid:
    def __init__(self, shaders: Shaders, size: Size, rule: AnyRule) -> None:
        require_planes(size, 1 + further_planes(rule))
        self._shaders = shaders
        self.size = size
        self.rule = rule
        self.alive = BitPlane(shaders, size)
        self._ages: list[BitPlane] = []
        self._stacks: Target | None = None
        self._relay: Relay | None = None
        self._leap = Leap(shaders, self.alive)
        self._stepper: Stepper | None = None  # for a rule that has no kernel, from its first step on
        with ExitStack() as undo:
            undo.callback(self.alive.release)
            self._add_planes(rule)
            undo.pop_all()

    @property
    def planes(self) -> list[BitPlane]:
        return [self.alive, *self._ages]

    @property
    def fronts(self) -> list[Target]:
        return [plane.front for plane in self.planes]

    @property
    def uniforms(self) -> dict[str, Any]:
        return plane_uniforms([plane.texture for plane in self.planes], self.rule)

    def change_rule(self, rule: AnyRule) -> None:
        """Dying cells stay if the new rule has their state."""
        self._add_planes(rule)
        if rule.states < self.rule.states:
            for _ in self._fade(self.alive.area, rule, fading_defines(self.rule), ageing=False):
                pass
            for plane in self._ages:
                plane.swap()
        while len(self._ages) > further_planes(rule):
            self._ages.pop().release()
        if self._stepper:
            self._stepper.release()
        self._stepper = None
        self.rule = rule

    def step(
        self, leg: StepRequest, tuner: Tuner, fill_halo: Callable[[BitPlane, int], None] | None = None
    ) -> Generator[Pass, None, int]:
        """Draw the planes' backs, and return how many generations they are ahead. `swap` then shows them.

        `fill_halo` makes a plane's cells right to some distance beyond the area.
        """
        rule = self.rule
        if isinstance(rule, Table) or rule.weights or has_running_sums(rule):
            yield from self._step_once(leg, fill_halo)
            return 1
        plan = partial(plan_for, rule, leg.area, leg.limit, leg.walls, built_in=self._shaders.are_built_in)
        chosen = plan(compiled=leg.specialise is not False)
        if leg.specialise is None and missing(self._shaders, chosen):
            general = plan(compiled=False)
            passes = self._follow(general, leg, fill_halo)
            if (yield from tuner.try_general(passes, general, chosen, leg.area, leg.ahead)):
                return general.generations
        yield from self._follow(chosen, leg, fill_halo)
        return chosen.generations

    def swap(self) -> None:
        for plane in self.planes:
            plane.swap()

    def release(self) -> None:
        for resource in filter(None, (*self.planes, self._stacks, self._relay, self._leap, self._stepper)):
            resource.release()

    def _follow(
        self, plan: Plan, leg: StepRequest, fill_halo: Callable[[BitPlane, int], None] | None
    ) -> Generator[Pass, None, None]:
        stepped = [self.alive] if plan.fade else self.planes
        if fill_halo:
            for plane in stepped:
                fill_halo(plane, plan.generations * self.rule.range)
        draws = self._step_larger(plan.kernel, leg) if self.rule.larger else self._step_nearest(plan, leg, stepped)
        for _ in draws:
            yield Pass("step", False)
        if plan.fade:
            yield from self._fade(leg.area, self.rule, plan.fade.defines, ageing=True)

    def _step_once(
        self, leg: StepRequest, fill_halo: Callable[[BitPlane, int], None] | None
    ) -> Generator[Pass, None, None]:
        rule = self.rule
        if not self._stepper:
            self._stepper = _stepper_for(self._shaders, rule, self.alive.front.size)
        if fill_halo:
            for plane in self.planes:
                fill_halo(plane, rule.range)
        for _ in self._stepper.draw(
            self.planes, leg.area, self._uniforms_for(leg), wall_defines(leg.walls, relayed=False)
        ):
            yield Pass("step", False)
        if self._ages and isinstance(rule, Rule):
            yield from self._fade(leg.area, rule, fading_defines(rule), ageing=True)

    def _uniforms_for(self, leg: StepRequest) -> dict[str, Any]:
        """Of a shader that takes one generation."""
        return self.uniforms | leg.uniforms | {"backgrounds": self.rule.background(leg.generation + 1)}

    def _step_nearest(self, plan: Plan, leg: StepRequest, planes: list[BitPlane]) -> Iterator[None]:
        draws = []
        generation = leg.generation
        for draw in plan.steps:
            backgrounds = sum(self.rule.background(generation + 1 + g) << g for g in range(draw.generations))
            draws.append((draw.defines, {"generations": draw.generations, "backgrounds": backgrounds}))
            generation += draw.generations
        uniforms = self.uniforms | leg.uniforms | plan.kernel.uniforms
        if plan.leaps:
            return self._leap.run(leg.area, draws, uniforms)
        if self._relay is None or self._relay.planes != planes:
            old = self._relay
            self._relay = Relay(self._shaders, planes)
            if old:
                old.release()
        return self._relay.run(leg.area, draws, uniforms, plan.kernel.cost)

    def _step_larger(self, kernel: Kernel, leg: StepRequest) -> Iterator[None]:
        uniforms = self._uniforms_for(leg) | kernel.uniforms
        if self._stacks and self.rule.range >= SHORTEST_STACKED_RANGE:
            uniforms["stacks"] = self._stacks.texture
            for band in bands(self._stacks.box, cost=2):
                self._shaders.draw("life/steppers/stacks.frag", self._stacks.framebuffer, band, self.uniforms, cost=2)
                yield
        framebuffer = self.alive.back.framebuffer
        for band in bands(leg.area, kernel.cost):
            self._shaders.draw("life/steppers/larger.frag", framebuffer, band, uniforms, kernel.defines, kernel.cost)
            yield

    def _add_planes(self, rule: AnyRule) -> None:
        """All that a rule needs beyond what there is, or nothing."""
        is_round = isinstance(rule, Rule) and not rule.weights and not has_running_sums(rule)
        wants_stacks = is_round and rule.range >= SHORTEST_STACKED_RANGE and not self._stacks
        new_planes = max(0, further_planes(rule) - len(self._ages))
        require_planes(self.size, new_planes + 1 if wants_stacks else new_planes)
        ages = []
        with ExitStack() as undo:
            for _ in range(new_planes):
                ages.append(BitPlane(self._shaders, self.size))
                undo.callback(ages[-1].release)
            if wants_stacks:
                self._stacks = Target(self.alive.front.size)
            undo.pop_all()
        self._ages += ages

    def _fade(self, area: Box, rule: AnyRule, defines: Defines, *, ageing: bool) -> Iterator[Pass]:
        """Draw the backs of all the age planes at once."""
        uniforms = self.uniforms | {"next_cells": self.alive.back.texture, "ageing": ageing, "states": rule.states}
        with backs(self._ages) as framebuffer:
            for band in bands(area):
                self._shaders.draw("life/steppers/fade.frag", framebuffer, band, uniforms, defines)
                yield Pass("step", False)
