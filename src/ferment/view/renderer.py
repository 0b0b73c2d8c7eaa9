"""Draws a simulation in stages: the model colours a reduced texture, effects follow, and the screen is painted."""

import math

import moderngl

from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Box
from ferment.gl.shaders import Shaders
from ferment.view.camera import FRACTION_BITS, Camera, for_shader
from ferment.view.effects import Contrast, Glow, Trails
from ferment.view.palette import Look
from ferment.view.sampler import Sampler

MAX_SHADER_LEVEL = 10  # the highest level that present.frag is given


class Renderer:
    def __init__(self, shaders: Shaders, *, blend_edges: bool = False) -> None:
        """With `blend_edges`, cells look the same size even where the zoom is no whole number of pixels."""
        self._blends_edges = blend_edges
        self.shaders = shaders
        self.sampler = Sampler(shaders)
        self._evens_out = self._is_smooth = False
        self._contrast = Contrast(shaders)
        self._trails = Trails(shaders)
        self._glow = Glow(shaders)

    def look_at(self, simulation: Simulation, camera: Camera, look: Look, budget: float = math.inf) -> None:
        """Bring the picture up to date, or work on that for about `budget` seconds."""
        self.sampler.update(simulation, camera, look, budget)
        self._evens_out = simulation.model.appearance.needs_contrast
        view = look.view_of(simulation)
        self._is_smooth = simulation.model.appearance.smooth and bool(view.scale or not view.name)  # states stay sharp

    def draw(self, camera: Camera, look: Look, framebuffer: moderngl.Framebuffer, area: Box, fade: float = 1.0) -> None:
        """Paint the samples into `area` of a framebuffer, whose y points up.

        `fade` is how far a torus's repeats are faded out, from 0 for not at all to 1 for hidden.
        """
        samples = self.sampler.samples
        if samples is None or abs(samples.level - camera.lattice.level) > MAX_SHADER_LEVEL:
            framebuffer.clear(*look.inks()["empty"], 1.0, viewport=area)
            return
        if look.contrast and self._evens_out and samples.level:
            samples = self._contrast.of(samples, look)
        if look.trails:
            samples = self._trails.over(samples, look)
        else:
            self._trails.release()
        setup = samples.setup
        lattice = camera.lattice
        endless = setup.edges.x.is_endless, setup.edges.y.is_endless
        # The shader's integers are too small for an open world. So it is shown the samples as if they were the whole
        # grid, and from far off is told of cells that are really blocks.
        coarse = max(0, max(lattice.level, samples.level) - MAX_SHADER_LEVEL)
        level = lattice.level - coarse
        sample_level = samples.level - coarse
        first_block = list(samples.blocks[:2])
        grid_size = list(setup.grid.coarse(coarse).size if setup.topology.is_tube else setup.size)
        origin = [start >> (FRACTION_BITS - level) for start in lattice.start]
        for axis in (axis for axis in (0, 1) if endless[axis]):
            origin[axis] -= first_block[axis] << sample_level
            first_block[axis] = 0
            grid_size[axis] = samples.blocks.size[axis] << sample_level
        is_uneven = bool(camera.zoom > 1 and camera.zoom % 1)
        uniforms = {
            **look.uniforms(),
            "samples": samples.target.texture,
            "sample_level": sample_level,
            "first_block": tuple(first_block),
            "block_count": samples.blocks.size,
            "top_left": (area.x, area.bottom - 1),
            "view_size": area.size,
            "origin": tuple(for_shader(place) for place in origin),
            "fraction": tuple(start % (1 << (FRACTION_BITS - level)) for start in lattice.start),
            "pixel_step": lattice.step,
            "row_step": lattice.down,
            "repeat_fade": fade,
            "blend_edges": self._blends_edges and is_uneven and not camera.hexagonal,
            "level": level,
            "grid_size": tuple(grid_size),
            "wraps": setup.edges.wraps,
            "endless": endless,
            "outside_lit": any(endless) and bool(samples.background) and not look.calm,
        }
        if look.glow:
            glow, uniforms["glow_shrink"] = self._glow.of(samples, camera.zoom * 2**samples.level)
            uniforms["glow"] = glow.texture
        switches = {"GLOW": look.glow, "HEXAGONS": camera.hexagonal, "SMOOTH": self._is_smooth}
        variant = {name: 1 for name, on in switches.items() if on}
        self.shaders.draw("view/present.frag", framebuffer, area, uniforms, variant)

    def forget_trails(self) -> None:
        self._trails.release()

    def release(self) -> None:
        for stage in (self.sampler, self._contrast, self._trails, self._glow):
            stage.release()
