"""Draws a pass, and holds the textures in which passes leave things for each other."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack
from functools import lru_cache

from ferment.geometry.grid import Box, Size
from ferment.gl.batch.uniforms import Uniforms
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
from ferment.models.revolution.parameters import RevolutionParameters

HALO_QUADS = 4  # the farthest, in quads, that any pass looks
QUADS_ACROSS = 8  # that a texel of bit_rows.glsl serves
BIT_ROWS_COST = 2
MASKED_COST = 1 / 2
EDGE_COST = 3  # times that of the ordinary variant
RADII = ("sight", "fear_radius", "support_radius")
SAMPLERS = {  # of the layers, where there are several
    "state": ("cells", "flags"),
    "rows": ("rows", "more_rows"),
    "bit_rows": ("red_rows", "white_rows", "distress_rows"),
}

Draws = Generator[None, None, None]


class PassRunner:
    """Holds the scratch textures, by the names in passes.py, and the mask. Its draws yield after each band."""

    def __init__(self, shaders: Shaders, counters: Counters, grid: Size, *, wraps: bool) -> None:
        self._shaders = shaders
        self._policy = SpecialisationPolicy(shaders)
        self._counters = counters
        self._grid = grid
        self._has_edge = not wraps or grid.width % 2 == 1 or grid.height % 2 == 1
        slot = quads_under(Box(0, 0, *grid)).size
        size = shaders.atlas.size_of(slot)
        self._area = Box(0, 0, *size)
        wanted = {name: (size, layers) for name, layers in SCRATCH_LAYERS.items()}
        bit_rows = shaders.atlas.size_of(Size(-(-slot.width // QUADS_ACROSS), slot.height + 2 * HALO_QUADS))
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
        program_sets = _survey_programs(*min(self._radii))

        def draws(has_radii: bool) -> Draws:
            key = has_radii, self._targets["red_status"]
            return self._replays.run(key, lambda: self._draw_survey(program_sets[has_radii], state, rules))

        return self._policy.run(
            draws,
            program_sets.__getitem__,
            cells=self._grid.area * self._shaders.atlas.worlds,
            generations=ahead,
            forced=specialised if len(self._radii) == 1 else False,
        )

    def configure(self, worlds: Sequence[RevolutionParameters]) -> None:
        self._radii = {tuple(getattr(each, name) for name in RADII) for each in worlds}
        self._in_view = max(max(each.sight, each.fear_radius) for each in worlds)
        self._replays.clear()

    def release(self) -> None:
        self._cleanup.close()

    def _draw_survey(self, program_set: ProgramSet, state: Target, rules: Uniforms) -> Draws:
        yield from self._draw_bit_rows(rules | self.inputs(passes.BIT_ROWS, state))
        far, near = program_set.programs
        uniforms = rules | self.inputs(passes.SURVEY_NEAR, state)
        survey = self._targets["survey"]
        near_red = self._surface(survey, self._in_view if self._in_view <= passes.FARTHEST else None)
        for band in bands(self._area):
            self._shaders.draw(far.shader, self._mask.writing(survey), band, uniforms, far.defines)
            self._shaders.draw(near.shader, near_red, band, uniforms, near.defines)
            yield

    def _draw(self, shader: str, surface: Surface, uniforms: Uniforms, defines: Defines, cost: float) -> Draws:
        right, bottom = (side // 2 - HALO_QUADS for side in self._grid)
        inner = Box.between(HALO_QUADS, HALO_QUADS, right, bottom)
        return self._draw_with_edge(ProgramSpec(shader, defines), surface, self._area, inner, uniforms, cost)

    def _draw_bit_rows(self, uniforms: Uniforms) -> Draws:
        target, program = self._targets["bit_rows"], ProgramSpec(passes.BIT_ROWS.shader, {})
        right = max(1, (self._grid.width // 2 - HALO_QUADS) // QUADS_ACROSS)
        inner = Box.between(1, HALO_QUADS, right, self._grid.height // 2 + HALO_QUADS)
        return self._draw_with_edge(program, target.framebuffer, target.box, inner, uniforms, BIT_ROWS_COST)

    def _draw_with_edge(
        self, program: ProgramSpec, surface: Surface, area: Box, inner: Box, uniforms: Uniforms, cost: float
    ) -> Draws:
        """Draw a shader over a whole target.

        Whole quads wrap exactly only on a torus with even sides. On other grids the quads outside `inner` are drawn by
        the shader's slower EDGE variant, which finds each cell on its own. A batch has edges throughout.
        """
        shader, defines, _ = program
        at_edge = {**defines, "EDGE": 1}
        if self._has_edge and self._shaders.atlas.worlds > 1:
            defines, cost = at_edge, EDGE_COST * cost
        elif self._has_edge:
            self._shaders.draw(shader, surface, area.ring_around(inner), uniforms, at_edge)
            area = inner
        for band in bands(area, cost):
            self._shaders.draw(shader, surface, band, uniforms, defines, cost)
            yield

    def _surface(self, target: Target, reach: int | None) -> Surface:
        return target.framebuffer if reach is None else self._mask.up_to(reach, target)


@lru_cache(maxsize=16)
def _survey_programs(*radii: int) -> dict[bool, ProgramSet]:
    """By whether the RADII are compiled in."""
    sets = {}
    for has_radii in (False, True):
        defines = dict(zip(map(str.upper, RADII), radii, strict=True)) if has_radii else {}
        programs = [ProgramSpec(each.shader, defines) for each in (passes.SURVEY_FAR, passes.SURVEY_NEAR)]
        sets[has_radii] = ProgramSet(programs, programs, work=3 / 4)  # three draws, with four cells to a texel
    return sets
