"""Pictures of a world, with no window."""

import io
from contextlib import closing
from dataclasses import replace

from PIL import Image

from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Size
from ferment.gl.context import largest_texture
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.util.errors import BadInput
from ferment.view.camera import Camera
from ferment.view.follower import Follower
from ferment.view.palette import Look
from ferment.view.recorder import DEFAULT_FPS
from ferment.view.renderer import Renderer

MAX_PICTURE_SIDE = 8192
MIN_SIDE = 64  # of a thumbnail
MAX_PATTERN_ZOOM = 48


def thumbnail(simulation: Simulation, side: int, look: Look) -> bytes:
    """A PNG of the world's own shape."""
    width, height = (max(length, 1) for length in simulation.extents.frame.size)
    scale = side / max(width, height)
    size = Size(max(MIN_SIDE, round(width * scale)), max(MIN_SIDE, round(height * scale)))
    with closing(Canvas(simulation.shaders, size)) as canvas:
        canvas.picture(simulation, look).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


class Canvas:
    """An off-screen surface for the window's own renderer."""

    def __init__(self, shaders: Shaders, size: Size, fps: int = DEFAULT_FPS) -> None:
        """`fps` is how fast its pictures will be shown, which paces its camera."""
        limit = min(MAX_PICTURE_SIDE, largest_texture() - 64)
        if max(size) > limit:
            raise BadInput(f"a {size} picture is too large: the limit is {limit} pixels a side.")
        self.size = size
        self._fps = fps
        self._camera = Camera(size)
        self._follower: Follower | None = None
        self._renderer = Renderer(shaders)
        self._target = Target(size, dtype="f1")

    def picture(self, simulation: Simulation, look: Look, camera: Camera | None = None) -> Image.Image:
        """Draw a world. With no camera it shows all of it, and follows an open one from picture to picture."""
        camera = camera or self._framing_camera(simulation, look)
        self._renderer.look_at(simulation, camera, look)
        return self.shot(self._renderer, look, camera)

    def shot(self, renderer: Renderer, look: Look, camera: Camera) -> Image.Image:
        """Return a picture of what a renderer last looked at."""
        renderer.draw(replace(camera, view=self.size), look, self._target.framebuffer, self._target.box, repeats=False)
        return Image.fromarray(self._target.read()[::-1, :, :3].copy())

    def _framing_camera(self, simulation: Simulation, look: Look) -> Camera:
        camera = self._camera
        camera.hexagonal = look.shows_hexagons(simulation)
        if not simulation.is_open:
            camera.fit(simulation.grid)
            return camera
        if self._follower is None:
            bounds = simulation.extents.frame
            camera.fit(bounds.grown(1 + max(bounds.size) // 16), MAX_PATTERN_ZOOM)
            if camera.zoom > 1:  # so that all cells come out the same size
                camera.zoom = int(camera.zoom)
            self._follower = Follower(camera, MAX_PATTERN_ZOOM)
            self._follower.motion.watch(simulation)
        else:
            self._follower.motion.watch(simulation)
            self._follower.steer(camera, simulation, 1 / self._fps)
        return camera

    def close(self) -> None:
        self._renderer.release()
        self._target.release()
