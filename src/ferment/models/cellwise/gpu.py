"""A cell model on the GPU: a texel for each cell, and a draw for each phase."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ferment.core.dice import Dice
from ferment.core.engine import Engine, Pass
from ferment.core.fields import Fields, Stats
from ferment.core.grid import Box, Mask, Size
from ferment.core.later import Later, together
from ferment.gl.context import largest_texture
from ferment.gl.engine import Fetch, GridEngine, bands
from ferment.gl.reduce import Fold, Reduction
from ferment.gl.target import Target, require_room
from ferment.models.cellwise import census, glsl

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

TERMS = 16  # that one reduction sums
STEP_COST = 2  # a guess, in the units of `bands`, for a rule that looks at its eight neighbours


class CellGpu(GridEngine[Any]):
    model: "CellModel"
    colouring_cost = 1 / 2

    def _allocate(self) -> None:
        self._includes = glsl.includes(self.model)
        self._colours_itself = glsl.has_function(self.model.code, "colour")
        self._layers = glsl.layer_count(self.model.stored)
        # The phases ping-pong between two spares, and leave the last generation whole.
        targets = 1 + min(2, len(self.model.steps))
        require_room(self.size, Size(largest_texture(), largest_texture()), self.size, targets * self._layers)
        self.committed, *self._spares = (self.hold(Target(self.size, self._layers)) for _ in range(targets))
        self._working: Target | None = None
        self._sums = self.hold(Reduction(self.shaders, self.size, layers=TERMS // 4))
        if any(field.default for field in self.model.stored):
            self._fill_with_defaults()

    def advance(self, limit: int, specialise: bool | None) -> Generator[Pass, None, None]:
        source = self.committed
        try:
            for number, phase in enumerate(self.model.steps, 1):
                target = self._spares[number % len(self._spares)]
                yield from (Pass(phase, False) for _ in self._run(phase, source, target, self.generation + 1))
                source = self._working = target
                if number == len(self.model.steps):
                    self._commit(target)
                    self.generation += 1
                yield Pass(phase, True)
        finally:
            self._working = None

    def randomize(self) -> None:
        if glsl.has_function(self.model.code, "start"):
            for _ in self._run("start", self.committed, self._spares[0], 0):
                pass
            self._commit(self._spares[0])

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        for band in Box.of(fields[self.model.stored_names[0]]).bands():
            box = band.moved(x, y)
            if mask is None and len(fields) == len(self.model.stored):
                old = np.zeros((*box.shape, 4 * self._layers), np.uint32)
            else:
                old = np.dstack([self.committed.read(box, layer) for layer in range(self._layers)])
            words = old.copy()
            glsl.pack(self.model.stored, {name: values[band.slices] for name, values in fields.items()}, words)
            if mask is not None:
                words = np.where(mask[band.slices][..., None], words, old)
            for layer, texels in enumerate(np.dsplit(words, self._layers)):
                self.committed.write(box.x, box.y, texels, layer)

    def adopt(self, other: Engine[Any], dx: int, dy: int) -> None:
        if isinstance(other, CellGpu) and other.grid.moved(dx, dy) == self.grid:
            for band in bands(self.grid):
                uniforms = _layers_of(other.committed)
                self.shaders.draw("cellwise/copy.frag", self.committed.framebuffer, band, uniforms, self._includes)
        else:
            super().adopt(other, dx, dy)

    def counting(self, bounds: Box) -> Generator[None, None, Later[Stats]]:
        fields = self.model.stored
        area = self.size.area
        wholes = yield from self._sum(census.whole_terms(fields), Fold.SUM)
        floats = yield from self._sum(census.float_terms(fields), Fold.FLOAT_SUM)
        return together([wholes, floats]).then(lambda sums: census.from_sums(fields, area, *map(iter, sums)))

    def colour_area(self, target: Target, area: Box, uniforms: Mapping[str, Any], cost: float) -> None:
        first = self.model.fields[0]
        shown = self._working if uniforms["unfinished"] and self._working else self.committed
        values = {**self._uniforms(shown, self.generation), **uniforms}
        if self._colours_itself:
            how = "OWN"
        elif first.states:
            how = "STATES"
            values |= {"state_inks": _packed_inks([uniforms[f"ink_{ink}"] for ink in self.model.state_inks])}
        else:
            how = "RAMP"
            values |= {"ramp_ends": first.range or (0, 1)}
        self.shaders.draw("cellwise/colour.frag", target.framebuffer, area, values, {**self._includes, how: 1}, cost)

    def _unpack(self, box: Box, names: Sequence[str], unfinished: bool, fetch: Fetch) -> Later[Fields]:
        state = self._working if unfinished and self._working else self.committed
        layers = together(fetch(state, box, layer) for layer in range(self._layers))
        return layers.then(lambda texels: glsl.unpack(self.model.stored, np.dstack(texels), names))

    def _lasting(self) -> list[Target]:
        return [self.committed]

    def _run(self, function: str, source: Target, target: Target, generation: int) -> Iterator[None]:
        uniforms = self._uniforms(source, generation)
        defines = {**self._includes, "PHASE": function}
        for band in bands(self.grid, STEP_COST):
            self.shaders.draw("cellwise/step.frag", target.framebuffer, band, uniforms, defines, STEP_COST)
            yield

    def _commit(self, target: Target) -> None:
        self._spares[self._spares.index(target)] = self.committed
        self.committed = target
        self._working = None

    def _sum(self, terms: list[str], how: Fold) -> Generator[None, None, Later[list[Any]]]:
        parts = []
        for first in range(0, len(terms), TERMS):
            padded = (terms[first : first + TERMS] + ["0u"] * TERMS)[:TERMS]
            texels = ", ".join(f"uvec4({', '.join(padded[n : n + 4])})" for n in range(0, TERMS, 4))
            defines = {**self._includes, "TERMS": texels}
            parts.append((yield from self._sums.run("cellwise/count.frag", _layers_of(self.committed), defines, how)))
        return together(parts).then(lambda sums: [number for part in sums for number in part])

    def _fill_with_defaults(self) -> None:
        words = np.zeros((1, 1, 4 * self._layers), np.uint32)
        glsl.pack(self.model.stored, self.model.blank(self.parameters, self.generation, (1, 1)), words)
        self.committed.fill(words.reshape(self._layers, 4).tolist())

    def _uniforms(self, source: Target, generation: int) -> dict[str, Any]:
        uniforms = {f"parameter_{name}": value for name, value in self.parameters.uniforms().items()}
        uniforms |= {"size": self.size, "wraps": self.edges.wraps, "generation": generation % (1 << 31)}
        return uniforms | {"dice_key": Dice(self.seed, generation, self.grid).key(0)} | _layers_of(source)


def _layers_of(state: Target) -> dict[str, Any]:
    return {f"layer{n}": texture for n, texture in enumerate(state.textures)}


def _packed_inks(inks: list[tuple[float, float, float]]) -> list[list[int]]:
    """A word for each of 256 states. Those that the model does not name repeat its last."""
    channels = np.rint(255 * np.pad(inks, ((0, 256 - len(inks)), (0, 0)), "edge")).astype(np.uint32)
    return (channels @ np.array([1, 1 << 8, 1 << 16])).reshape(64, 4).tolist()
