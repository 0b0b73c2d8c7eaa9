"""Pictures of a world, with no window."""

import io
from contextlib import closing
from dataclasses import replace

from PIL import Image

from ferment.core.errors import BadInput
from ferment.core.grid import NOWHERE, Box, Size
from ferment.core.simulation import Simulation
from ferment.gl.context import largest_texture
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.view.camera import CLOSEST, Camera
from ferment.view.palette import Look
from ferment.view.renderer import Renderer

LARGEST_PICTURE = 8192
LEAST_SIDE = 64  # of a thumbnail


def thumbnail(simulation: Simulation, side: int, look: Look) -> bytes:
    """A PNG of the world's own shape."""
    width, height = (max(length, 1) for length in simulation.bounds.size)
    scale = side / max(width, height)
    size = Size(max(LEAST_SIDE, round(width * scale)), max(LEAST_SIDE, round(height * scale)))
    with closing(Canvas(simulation.shaders, size)) as canvas:
        canvas.picture(simulation, look).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


class Canvas:
    """An off-screen surface for the window's own renderer."""

    def __init__(self, shaders: Shaders, size: Size) -> None:
        limit = min(LARGEST_PICTURE, largest_texture() - 64)
        if max(size) > limit:
            raise BadInput(f"a {size} picture is too large: the limit is {limit} pixels a side.")
        self.size = size
        self._framed = NOWHERE
        self._renderer = Renderer(shaders)
        self._target = Target(size, dtype="f1")

    def picture(self, simulation: Simulation, look: Look, camera: Camera | None = None) -> Image.Image:
        """With no camera, all of the world. From one picture to the next the view moves only when it must."""
        if camera is None:
            camera = Camera(self.size)
            camera.fit(self._frame(simulation), 48 if simulation.is_open else CLOSEST)
            if simulation.is_open and camera.zoom > 1:  # so that all cells come out the same size
                camera.zoom = int(camera.zoom)
        self._renderer.look_at(simulation, camera, look)
        return self.shot(self._renderer, look, camera)

    def shot(self, renderer: Renderer, look: Look, camera: Camera) -> Image.Image:
        """What a renderer last looked at."""
        renderer.draw(replace(camera, view=self.size), look, self._target.framebuffer, self._target.box)
        return Image.fromarray(self._target.read()[::-1, :, :3].copy())

    def _frame(self, simulation: Simulation) -> Box:
        bounds = simulation.bounds
        if not simulation.is_open:
            return bounds
        if not self._framed.holds(bounds):
            wanted = self._framed.union(bounds)
            self._framed = wanted.grown(1 + max(wanted.size) // (16 if self._framed.empty else 4))
        return self._framed

    def close(self) -> None:
        self._renderer.release()
        self._target.release()
