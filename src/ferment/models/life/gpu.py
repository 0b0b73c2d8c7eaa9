"""Life on the GPU, a bit per cell."""

from collections.abc import Generator, Mapping
from typing import Any

from ferment.core.dice import ONE, Dice, fixed
from ferment.core.engine import Engine, Pass, Stats
from ferment.core.grid import NOWHERE, Box, Cells, Mask
from ferment.gl.engine import GpuEngine, bands
from ferment.gl.reduce import Reduction
from ferment.gl.target import Target
from ferment.models.life.parameters import SOUP_DRAW, LifeParameters
from ferment.models.life.plane import Plane, require_planes
from ferment.models.life.rule import Neighbourhood

# Cell updates under one rule after which compiling that rule into the shader repays the wait.
WORTH_COMPILING = 8 << 30


class LifeGpu(GpuEngine[LifeParameters]):
    def _allocate(self) -> None:
        require_planes(self.size, 1)
        self._alive = self.hold(Plane(self.shaders, self.size))
        self._reduction = self.hold(Reduction(self.shaders, self._alive.area.size))
        self._rule_since = self.generation
        if self.background:
            self.clear()

    @property
    def background(self) -> int:
        return self.parameters.parsed_rule.background(self.generation)

    def configure(self, parameters: LifeParameters) -> None:
        super().configure(parameters)
        self._rule_since = self.generation

    def advance(self, limit: int, specialise: bool | None) -> Generator[Pass, None, None]:
        rule = self.parameters.parsed_rule
        compiled = specialise
        if compiled is None:
            compiled = (self.generation + limit - self._rule_since) * self.size.area >= WORTH_COMPILING
        longest = 8 if compiled else 4
        generations = longest if limit >= longest else 1

        sets = {"birth": sum(1 << n for n in rule.birth), "survival": sum(1 << n for n in rule.survival)}
        defines: dict[str, object] = {"GENERATIONS": generations}
        if not self.wraps:
            defines["PLANE"] = 1
        if rule.neighbourhood is not Neighbourhood.MOORE:
            defines[rule.neighbourhood.name] = 1
        if compiled:
            defines |= {name.upper(): f"{bits}u" for name, bits in sets.items()}
        backgrounds = sum(rule.background(self.generation + 1 + g) << g for g in range(generations))
        uniforms = self._uniforms() | sets | {"backgrounds": backgrounds}

        self._alive.fill_halo(generations, self.wraps, self.background)
        for band in bands(self._alive.area):
            self.shaders.draw("life/step.frag", self._alive.back.framebuffer, band, uniforms, defines)
            yield Pass("step", False)
        self._alive.swap()
        self.generation += generations
        yield Pass("step", True)

    def read(self, box: Box) -> Cells:
        return self._alive.read(box)

    def write(self, x: int, y: int, cells: Cells, mask: Mask | None = None) -> None:
        for band in Box.of(cells).bands():
            rows = band.slices
            self._alive.write(band.moved(x, y), cells[rows], True if mask is None else mask[rows])

    def randomize(self) -> None:
        self._fill(fixed(self.parameters.density))

    def clear(self) -> None:
        if self.background:
            self._fill(ONE)
        else:
            self._alive.front.clear()

    def stats(self) -> Stats:
        population = self._reduction.total("life/count.frag", self._uniforms())[0]
        return {"population": population, "rule": self.parameters.rule}

    def extent(self) -> Box:
        right, bottom, from_right, from_bottom = self._reduction.largest("life/extent.frag", self._uniforms())
        left, top = self.size.width - from_right, self.size.height - from_bottom
        return Box.between(left, top, right, bottom) if right else NOWHERE

    def adopt(self, other: Engine[LifeParameters], dx: int = 0, dy: int = 0) -> None:
        if isinstance(other, LifeGpu):
            self._alive.adopt(other._alive, (dx, dy), self.background)
        else:
            super().adopt(other, dx, dy)

    def colour(self, target: Target, area: Box, uniforms: Mapping[str, Any]) -> None:
        self.shaders.draw("life/colour.frag", target.framebuffer, area, {**self._uniforms(), **uniforms})

    def _fill(self, density: int) -> None:
        uniforms = {"key": Dice(self.seed, 0, self.box).key(SOUP_DRAW), "density": density}
        for band in bands(self._alive.area, cost=4):
            self.shaders.draw("life/random.frag", self._alive.front.framebuffer, band, uniforms)

    def _uniforms(self) -> dict[str, Any]:
        return {"cells": self._alive.texture, "grid_size": self.size, "background": bool(self.background)}
