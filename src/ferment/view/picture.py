"""Pictures of a world, with no window."""

from PIL import Image

from ferment.core.errors import BadInput
from ferment.core.grid import Size
from ferment.core.simulation import Simulation
from ferment.gl.context import largest_texture
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.view.renderer import Renderer

LARGEST_PICTURE = 8192


class Canvas:
    """An off-screen surface for the window's own renderer."""

    def __init__(self, shaders: Shaders, size: Size) -> None:
        limit = min(LARGEST_PICTURE, largest_texture() - 64)
        if max(size) > limit:
            raise BadInput(f"a {size} picture is too large: the limit is {limit} pixels a side.")
        self.size = size
        self._renderer = Renderer(shaders)
        self._target = Target(size, dtype="f1")

    def picture(self, simulation: Simulation, look: Look, camera: Camera | None = None) -> Image.Image:
        """With no camera, all of the world."""
        if camera is None:
            camera = Camera(self.size)
            camera.fit(simulation.bounds)
        self._renderer.draw(simulation, camera, look, self._target.framebuffer, self._target.box)
        return Image.fromarray(self._target.read()[::-1, :, :3].copy())

    def close(self) -> None:
        self._renderer.release()
        self._target.release()
