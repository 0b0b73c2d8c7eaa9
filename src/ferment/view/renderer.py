"""Draws a simulation in stages: the model colours a reduced texture, effects follow, and the screen is painted."""

import math

import moderngl

from ferment.core.grid import Box, Topology
from ferment.core.simulation import Simulation
from ferment.gl.shaders import Shaders
from ferment.view.camera import Camera, for_shader
from ferment.view.effects import Glow, Trails
from ferment.view.palette import Look
from ferment.view.sampler import Sampler


class Renderer:
    def __init__(self, shaders: Shaders) -> None:
        self.shaders = shaders
        self.sampler = Sampler(shaders)
        self._trails = Trails(shaders)
        self._glow = Glow(shaders)

    def look_at(self, simulation: Simulation, camera: Camera, look: Look, budget: float = math.inf) -> None:
        """Bring the picture up to date, or work on that for about `budget` seconds."""
        self.sampler.update(simulation, camera, look, budget)

    def draw(self, camera: Camera, look: Look, framebuffer: moderngl.Framebuffer, area: Box) -> None:
        """`area` is the camera's view in the framebuffer, whose y points up."""
        if (samples := self.sampler.samples) is None:
            framebuffer.clear(*look.inks()["empty"], 1.0, viewport=area)
            return
        if look.trails:
            samples = self._trails.over(samples, look)
        else:
            self._trails.release()
        setup = samples.setup
        lattice = camera.lattice
        seen = camera.visible.moved(-setup.grid.x, -setup.grid.y)
        endless = setup.topology == Topology.OPEN
        uniforms = {
            **look.uniforms(),
            "samples": samples.target.texture,
            "sample_level": samples.level,
            "first_block": samples.blocks[:2],
            "block_count": samples.blocks.size,
            "top_left": (area.x, area.bottom - 1),
            "view_size": area.size,
            "origin": tuple(for_shader(place) for place in seen[:2]),
            "fraction": tuple(start % (1 << lattice.shift) for start in lattice.start),
            "pixel_step": lattice.step,
            "level": lattice.level,
            "grid_size": setup.size,
            "wraps": setup.edges.wraps,
            "endless": endless,
            "outside_lit": endless and bool(samples.background) and not look.calm,
        }
        if look.glow:
            glow, uniforms["glow_shrink"] = self._glow.of(samples, camera.zoom * 2**samples.level)
            uniforms["glow"] = glow.texture
        self.shaders.draw("view/present.frag", framebuffer, area, uniforms, {"GLOW": 1} if look.glow else {})

    def release(self) -> None:
        for stage in (self.sampler, self._trails, self._glow):
            stage.release()
