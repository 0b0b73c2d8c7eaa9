"""Draws a pass, and holds the textures in which passes leave things for each other."""

from collections.abc import Generator
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

from ferment.geometry.grid import Box, Size
from ferment.gl.commands.replay import Replays
from ferment.gl.context import largest_texture
from ferment.gl.engine import bands
from ferment.gl.mask import Mask
from ferment.gl.shaders import Defines, Shaders
from ferment.gl.shading.programs import Surface
from ferment.gl.shading.specialisation import ProgramSet, ProgramSpec, SpecialisationPolicy
from ferment.gl.target import Framebuffers, Target
from ferment.models.revolution.gpu import passes
from ferment.models.revolution.gpu.counters import Counters
from ferment.models.revolution.gpu.passes import SCRATCH_LAYERS, ShaderPass
from ferment.models.revolution.gpu.quads import quads_under

HALO_QUADS = 4  # the farthest, in quads, that any pass looks
QUADS_ACROSS = 8  # that a texel of bit_rows.glsl serves
BIT_ROWS_COST = 2
MASKED_COST = 1 / 2
RADII = ("sight", "fear_radius", "support_radius")
SAMPLERS = {  # of the layers, where there are several
    "state": ("cells", "flags"),
    "rows": ("rows", "more_rows"),
    "bit_rows": ("red_rows", "white_rows", "distress_rows"),
}

Uniforms = dict[str, Any]
Draws = Generator[None, None, None]


class PassRunner:
    """Holds the scratch textures, by the names in passes.py, and the mask. Its draws yield after each band."""

    def __init__(self, shaders: Shaders, counters: Counters, grid: Size, *, wraps: bool) -> None:
        self._shaders = shaders
        self._policy = SpecialisationPolicy(shaders)
        self._counters = counters
        self._grid = grid
        self._has_edge = not wraps or grid.width % 2 == 1 or grid.height % 2 == 1
        self._area = quads_under(Box(0, 0, *grid))
        size = self._area.size
        wanted = {name: (size, layers) for name, layers in SCRATCH_LAYERS.items()}
        bit_rows = Size(-(-size.width // QUADS_ACROSS), size.height + 2 * HALO_QUADS)
        self.has_bit_rows = bit_rows.height <= largest_texture()  # the very tallest grids leave them no room
        if self.has_bit_rows:
            wanted["bit_rows"] = bit_rows, len(SAMPLERS["bit_rows"])
        self._targets: dict[str, Target] = {}
        self._pairs = Framebuffers()  # of states
        self._replays = Replays(shaders)
        with ExitStack() as stack:
            for name, shape in wanted.items():
                self._targets[name] = Target(*shape)
                stack.callback(self._targets[name].release)
            self._mask = Mask(size)
            stack.callback(self._mask.release)
            stack.callback(self._pairs.release)
            stack.callback(self._replays.release)
            self._cleanup = stack.pop_all()

    def __getitem__(self, name: str) -> Target:
        return self._targets[name]

    def swap(self, one: str, other: str) -> None:
        self._targets[one], self._targets[other] = self._targets[other], self._targets[one]

    def inputs(self, each: ShaderPass, state: Target) -> Uniforms:
        """Return the samplers for the textures that a pass reads, and no others."""
        textures: Uniforms = {}
        for name in each.reads:
            target = state if name == "state" else self._counters.row if name == "counters" else self._targets[name]
            textures.update(zip(SAMPLERS.get(name, (name,)), target.textures, strict=True))
        return textures

    def draw(
        self, each: ShaderPass, state: Target, target: Target, uniforms: Uniforms, *, masked: bool = False
    ) -> Draws:
        """Draw one pass over the grid, a band at a time. If `masked`, draw it only within its reach."""
        reach = each.reach if masked else None
        cost = 1 if reach is None else MASKED_COST
        return self._draw(each.shader, self._surface(target, reach), uniforms | self.inputs(each, state), {}, cost)

    def draw_before_masking(self, each: ShaderPass, state: Target, both: list[Target], uniforms: Uniforms) -> Draws:
        """Draw the last pass that reaches all places, into `both` working states, and clear the plans.

        Later passes skip the places far from RED, so there both states must be final and no plan may be left.
        """
        uniforms = uniforms | self.inputs(each, state)
        yield from self._draw(each.shader, self._pairs.of(*both), uniforms, {"TWICE": 1}, 1)
        self._targets["plans"].clear()
        self._targets["chosen"].clear()

    def survey_fast(self, state: Target, rules: Uniforms, specialised: bool | None, ahead: int) -> Draws:
        """Make the survey and the mask from the RED status, by way of bit rows.

        `specialised` says whether to compile the radii in. If it is None the policy decides, for `ahead` generations.
        """
        program_sets = _survey_programs(*(rules[name] for name in RADII))

        def draws(has_radii: bool) -> Draws:
            key = has_radii, self._targets["red_status"]
            return self._replays.run(key, lambda: self._draw_survey(program_sets[has_radii], state, rules))

        return self._policy.run(
            draws, program_sets.__getitem__, cells=self._grid.area, generations=ahead, forced=specialised
        )

    def rules_changed(self) -> None:
        self._replays.clear()

    def release(self) -> None:
        self._cleanup.close()

    def _draw_survey(self, program_set: ProgramSet, state: Target, rules: Uniforms) -> Draws:
        yield from self._draw_bit_rows(rules | self.inputs(passes.BIT_ROWS, state))
        far, near = program_set.programs
        in_view = max(rules["sight"], rules["fear_radius"])
        uniforms = rules | self.inputs(passes.SURVEY_NEAR, state)
        survey = self._targets["survey"]
        near_red = self._surface(survey, in_view if in_view <= passes.FARTHEST else None)
        for band in bands(self._area):
            self._shaders.draw(far.shader, self._mask.writing(survey), band, uniforms, far.defines)
            self._shaders.draw(near.shader, near_red, band, uniforms, near.defines)
            yield

    def _draw(self, shader: str, surface: Surface, uniforms: Uniforms, defines: Defines, cost: float) -> Draws:
        """Draw a shader over the grid.

        Whole quads wrap exactly only on a torus with even sides. On other grids the quads near the edge are drawn by
        the shader's slower EDGE variant, which finds each cell on its own.
        """
        inner = self._area
        if self._has_edge:
            inner = Box.between(
                HALO_QUADS, HALO_QUADS, self._grid.width // 2 - HALO_QUADS, self._grid.height // 2 - HALO_QUADS
            )
            self._shaders.draw(shader, surface, self._area.ring_around(inner), uniforms, {**defines, "EDGE": 1})
        for band in bands(inner, cost):
            self._shaders.draw(shader, surface, band, uniforms, defines, cost)
            yield

    def _surface(self, target: Target, reach: int | None) -> Surface:
        return target.framebuffer if reach is None else self._mask.up_to(reach, target)

    def _draw_bit_rows(self, uniforms: Uniforms) -> Draws:
        target, shader = self._targets["bit_rows"], passes.BIT_ROWS.shader
        inner = target.box
        if self._has_edge:
            right = max(1, (self._grid.width // 2 - HALO_QUADS) // QUADS_ACROSS)
            inner = Box.between(1, HALO_QUADS, right, self._grid.height // 2 + HALO_QUADS)
            self._shaders.draw(shader, target.framebuffer, target.box.ring_around(inner), uniforms, {"EDGE": 1})
        for band in bands(inner, BIT_ROWS_COST):
            self._shaders.draw(shader, target.framebuffer, band, uniforms, cost=BIT_ROWS_COST)
            yield


@lru_cache(maxsize=16)
def _survey_programs(*radii: int) -> dict[bool, ProgramSet]:
    """By whether the RADII are compiled in."""
    sets = {}
    for has_radii in (False, True):
        defines = dict(zip(map(str.upper, RADII), radii, strict=True)) if has_radii else {}
        programs = [ProgramSpec(each.shader, defines) for each in (passes.SURVEY_FAR, passes.SURVEY_NEAR)]
        sets[has_radii] = ProgramSet(programs, programs, work=3 / 4)  # three draws, with four cells to a texel
    return sets
