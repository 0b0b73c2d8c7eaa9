"""Draws a simulation in two stages: the model colours a reduced texture, and the screen is painted from it."""

from typing import Any

import moderngl

from ferment.core.grid import Box, Size
from ferment.core.simulation import Simulation
from ferment.gl.engine import GpuEngine, bands
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.view.camera import Camera
from ferment.view.palette import Look

FAR = 1 << 30  # a view farther than this from an open grid shows nothing, and the shader has 32 bits


def _span(first: int, length: int, side: int, level: int, wraps: bool) -> tuple[int, int]:
    """Along one axis, the first block and the number of blocks that cover some cells, with one to spare."""
    blocks = ((side - 1) >> level) + 1
    count = min(blocks, (length >> level) + 5)
    if wraps and count < blocks:
        return ((first % side >> level) - 1) % blocks, count
    return min(max((first >> level) - 1, 0), blocks - count), count


class Renderer:
    def __init__(self, shaders: Shaders) -> None:
        self.shaders = shaders
        self._samples: Target | None = None
        self._sampled: object = None  # what `_samples` shows
        self._mirror: GpuEngine[Any] | None = None
        self._mirrored: object = None

    def draw(
        self, simulation: Simulation, camera: Camera, look: Look, framebuffer: moderngl.Framebuffer, area: Box
    ) -> None:
        """`area` is the camera's view in the framebuffer, whose y points up."""
        engine, lattice = simulation.engine, camera.lattice
        seen = camera.visible.moved(-simulation.origin[0], -simulation.origin[1])
        x, width = _span(seen.x, seen.width, engine.size.width, lattice.level, engine.wraps)
        y, height = _span(seen.y, seen.height, engine.size.height, lattice.level, engine.wraps)
        samples = self._sample(simulation, Box(x, y, width, height), lattice.level, look)
        uniforms = {
            **look.uniforms,
            "samples": samples.texture,
            "first_block": (x, y),
            "block_count": (width, height),
            "top_left": (area.x, area.bottom - 1),
            "view_size": area.size,
            "origin": tuple(min(max(place, -FAR), FAR) for place in seen[:2]),
            "fraction": tuple(start % (1 << lattice.shift) for start in lattice.start),
            "pixel_step": lattice.step,
            "level": lattice.level,
            "grid_size": engine.size,
            "wraps": engine.wraps,
            "endless": simulation.is_open,
            "outside_lit": simulation.is_open and bool(engine.background) and not look.calm,
        }
        self.shaders.draw("view/present.frag", framebuffer, area, uniforms)

    def release(self) -> None:
        if self._samples:
            self._samples.release()
        if self._mirror:
            self._mirror.close()
        self._samples = self._sampled = self._mirror = self._mirrored = None

    def _sample(self, simulation: Simulation, blocks: Box, level: int, look: Look) -> Target:
        area = Box(0, 0, *blocks.size)
        if self._samples is None or not self._samples.box.holds(area):
            if self._samples:
                area = area.union(self._samples.box)
                self._samples.release()
            self._samples, self._sampled = (
                Target(Size(*(-(-side // 64) * 64 for side in area.size)), dtype="f1"),
                None,
            )
        wanted = simulation, simulation.revision, self.shaders.revision, blocks, level, look
        if wanted != self._sampled:
            engine = self._on_gpu(simulation)
            uniforms = {**look.uniforms, "level": level, "first_block": blocks[:2], "sampled_size": engine.size}
            uniforms |= {f"show_{layer}": layer in look.layers for layer in simulation.model.layers}
            uniforms["unfinished"] = simulation.phase is not None
            for band in bands(Box(0, 0, *blocks.size), cost=max(0.125, 4**level / 1024)):
                engine.colour(self._samples, band, uniforms)
            self._sampled = wanted
        return self._samples

    def _on_gpu(self, simulation: Simulation) -> GpuEngine[Any]:
        """The reference engine is drawn through a copy of its cells on the GPU."""
        if isinstance(simulation.engine, GpuEngine):
            return simulation.engine
        if self._mirror is None or self._mirrored != (simulation, simulation.revision):
            mirror = simulation.model.gpu(simulation.setup, self.shaders)
            assert isinstance(mirror, GpuEngine)
            mirror.mirror(simulation.engine, simulation.phase is not None)
            if self._mirror:
                self._mirror.close()
            self._mirror, self._mirrored = mirror, (simulation, simulation.revision)
        return self._mirror
