"""Life on the GPU: one bit plane of live cells, and for rules with more states, planes for the ages of the dying."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from ferment.core.dice import ONE, Dice, fixed
from ferment.core.engine import Engine, Pass
from ferment.core.fields import Fields, Stats
from ferment.core.grid import NOWHERE, Box, Cells, Mask
from ferment.core.later import Later, together
from ferment.core.work import finish
from ferment.gl.engine import Fetch, GpuEngine, bands
from ferment.gl.reduce import Fold, Reduction
from ferment.gl.shaders import Defines
from ferment.gl.target import Target
from ferment.models.life import census
from ferment.models.life.kernel import Kernel, age_planes, fading_defines
from ferment.models.life.parameters import SOUP_DRAW, LifeParameters
from ferment.models.life.plan import Plan, plan_for
from ferment.models.life.plane import Plane, backs, require_planes
from ferment.models.life.relay import Relay
from ferment.models.life.rule import Rule
from ferment.models.life.tiles import texels_under, unpack
from ferment.models.life.tuning import Tuner, missing

SHORTEST_STACKED_RANGE = 15  # below it, larger.frag never asks for stacks


class LifeGpu(GpuEngine[LifeParameters]):
    colouring_cost = 1 / 256

    def _allocate(self) -> None:
        require_planes(self.size, 1 + age_planes(self._rule))
        self._alive = self.hold(Plane(self.shaders, self.size))
        self._ages: list[Plane] = []
        self._stacks: Target | None = None
        self._relay: Relay | None = None
        self._add_planes(self._rule)
        self._census = self.hold(Reduction(self.shaders, self._alive.area.size, layers=4))
        self._reaches = self.hold(Reduction(self.shaders, self._alive.area.size))
        self._tuner = Tuner(self.shaders, self._alive.area)
        if self.background:
            self._fill(ONE)

    @property
    def _rule(self) -> Rule:
        return self.parameters.parsed_rule

    @property
    def planes(self) -> list[Plane]:
        return [self._alive, *self._ages]

    def configure(self, parameters: LifeParameters) -> None:
        rule = parameters.parsed_rule
        self._add_planes(rule)
        if rule.states < self._rule.states:
            for _ in self._fade(rule, fading_defines(self._rule), ageing=False):
                pass
            for plane in self._ages:
                plane.swap()
        while len(self._ages) > age_planes(rule):
            self.let_go(self._ages.pop())
        super().configure(parameters)

    def advance(self, limit: int, specialise: bool | None) -> Generator[Pass, None, None]:
        plan = partial(plan_for, self._rule, self._alive.area, limit, wraps=self.edges.wraps)
        chosen = plan(compiled=specialise is not False)
        if specialise is None and missing(self.shaders, chosen):
            general = plan(compiled=False)
            if (yield from self._tuner.try_general(self._follow(general), general, chosen, limit)):
                return
        yield from self._follow(chosen)

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        cells = fields["state"]
        for band in Box.of(cells).bands():
            part = cells[band.slices]
            stencil = True if mask is None else mask[band.slices]
            self._alive.write(band.moved(x, y), part == 1, stencil)
            for bit, plane in enumerate(self._ages):
                plane.write(band.moved(x, y), (np.maximum(part, 1) - 1) >> bit & 1, stencil)

    def randomize(self) -> None:
        self._fill(fixed(self.parameters.density))

    def counting(self, bounds: Box) -> Generator[None, None, Later[Stats]]:
        tiled = census.tiled_part(bounds)
        uniforms = self._uniforms() | {"first_cell": tiled[:2], "end_cell": (tiled.right, tiled.bottom)}
        defines = fading_defines(self._rule)
        if tiled.x % 2 or tiled.y % 2:
            defines["SHIFTED"] = 1
        counted = yield from self._census.run("life/count.frag", uniforms, defines)
        rule = self.parameters.rule

        def complete(counts: list[int]) -> Stats:
            population, *blocks = counts
            return census.statistics(population, [tiled.size.area // 4 - sum(blocks), *blocks], rule)

        return counted.then(complete)

    def extent(self) -> Box:
        reaches = finish(
            self._reaches.run("life/extent.frag", self._uniforms(), fading_defines(self._rule), Fold.LARGEST)
        )
        right, bottom, from_right, from_bottom = reaches.get()
        left, top = self.size.width - from_right, self.size.height - from_bottom
        return Box.between(left, top, right, bottom) if right else NOWHERE

    def adopt(self, other: Engine[LifeParameters], dx: int, dy: int) -> None:
        if not isinstance(other, LifeGpu):
            super().adopt(other, dx, dy)
            return
        if other.grid.moved(dx, dy).overlap(self.grid).empty:  # then the shift may be too large for a uniform
            return
        for ours, theirs in zip(self.planes, other.planes, strict=True):
            ours.adopt(theirs, (dx, dy), self.background if ours is self._alive else 0)

    def colour(self, target: Target, area: Box, uniforms: Mapping[str, Any], cost: float) -> None:
        values = {**self._uniforms(), **uniforms}
        self.shaders.draw("life/colour.frag", target.framebuffer, area, values, fading_defines(self._rule), cost)

    def _unpack(self, box: Box, names: Sequence[str], unfinished: bool, fetch: Fetch) -> Later[Fields]:
        planes = together(fetch(plane.front, texels_under(box), 0) for plane in self.planes)
        return planes.then(lambda found: {"state": _states([unpack(texels, box) for texels in found])})

    def _lasting(self) -> list[Target]:
        return [plane.front for plane in self.planes]

    def _follow(self, plan: Plan) -> Generator[Pass, None, None]:
        rule = self._rule
        stepped = [self._alive] if plan.fade else self.planes
        for plane in stepped:
            plane.fill_halo(plan.generations * rule.range, self.edges.wraps, self.background)
        draws = self._step_larger(plan.kernel) if rule.larger else self._step_nearest(plan, stepped)
        for _ in draws:
            yield Pass("step", False)
        if plan.fade:
            yield from self._fade(rule, plan.fade.defines, ageing=True)
        for plane in self.planes:
            plane.swap()
        self.generation += plan.generations
        yield Pass("step", True)

    def _step_nearest(self, plan: Plan, planes: list[Plane]) -> Iterator[None]:
        if self._relay is None or self._relay.planes != planes:
            old = self._relay
            self._relay = self.hold(Relay(self.shaders, planes))
            if old:
                self.let_go(old)
        draws = []
        generation = self.generation
        for draw in plan.steps:
            backgrounds = sum(self._rule.background(generation + 1 + g) << g for g in range(draw.generations))
            draws.append((draw.defines, backgrounds))
            generation += draw.generations
        return self._relay.run(draws, self._uniforms() | plan.kernel.uniforms, plan.kernel.cost)

    def _step_larger(self, kernel: Kernel) -> Iterator[None]:
        uniforms = self._uniforms() | kernel.uniforms
        if self._stacks and self._rule.range >= SHORTEST_STACKED_RANGE:
            uniforms["stacks"] = self._stacks.texture
            for band in bands(self._stacks.box, cost=2):
                self.shaders.draw("life/stacks.frag", self._stacks.framebuffer, band, self._uniforms(), cost=2)
                yield
        framebuffer = self._alive.back.framebuffer
        for band in bands(self._alive.area, kernel.cost):
            self.shaders.draw("life/larger.frag", framebuffer, band, uniforms, kernel.defines, kernel.cost)
            yield

    def _add_planes(self, rule: Rule) -> None:
        """All that a rule needs beyond what there is, or nothing."""
        wants_stacks = rule.range >= SHORTEST_STACKED_RANGE and not self._stacks
        new_planes = max(0, age_planes(rule) - len(self._ages))
        require_planes(self.size, new_planes + 1 if wants_stacks else new_planes)
        ages = []
        with ExitStack() as undo:
            for _ in range(new_planes):
                ages.append(self.hold(Plane(self.shaders, self.size)))
                undo.callback(self.let_go, ages[-1])
            if wants_stacks:
                self._stacks = self.hold(Target(self._alive.front.size))
            undo.pop_all()
        self._ages += ages

    def _fade(self, rule: Rule, defines: Defines, *, ageing: bool) -> Iterator[Pass]:
        """Draw the backs of all the age planes at once."""
        uniforms = self._uniforms() | {"next_cells": self._alive.back.texture, "ageing": ageing, "states": rule.states}
        with backs(self._ages) as framebuffer:
            for band in bands(self._alive.area):
                self.shaders.draw("life/fade.frag", framebuffer, band, uniforms, defines)
                yield Pass("step", False)

    def _fill(self, density: int) -> None:
        for plane in self.planes:
            plane.front.clear()
        if not density:
            return
        uniforms = {"key": Dice(self.seed, 0, self.grid).key(SOUP_DRAW), "density": density}
        for band in bands(self._alive.area, cost=4):
            self.shaders.draw("life/random.frag", self._alive.front.framebuffer, band, uniforms)

    def _uniforms(self) -> dict[str, Any]:
        uniforms = {"cells": self._alive.texture, "grid_size": self.size, "background": bool(self.background)}
        # A shader has all its samplers whatever the rule. Those not needed get a texture that is not being drawn.
        uniforms["stacks"] = self._alive.texture
        if self._ages:
            uniforms |= {f"age{bit}": self._ages[min(bit, len(self._ages) - 1)].texture for bit in range(8)}
        return uniforms | {"age_planes": len(self._ages), "states": self._rule.states}


def _states(planes: list[Cells]) -> Cells:
    """From the bits of the live cells and of the ages."""
    cells, *ages = planes
    if ages:
        age = np.bitwise_or.reduce([bits << bit for bit, bits in enumerate(ages)])
        cells += age + (age > 0)  # age 1 is state 2
    return cells
