"""Pictures of a world, with no window."""

import io
import math
from contextlib import closing
from dataclasses import replace

from PIL import Image, ImageDraw

from ferment.core.model.colour_maps import as_bytes
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import Box, Size
from ferment.gl.context import largest_texture
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.util.errors import BadInput
from ferment.view.camera import Camera
from ferment.view.follower import Follower
from ferment.view.palette import Look
from ferment.view.renderer import Renderer
from ferment.view.video_settings import DEFAULT_FPS

MAX_PICTURE_SIDE = 8192
MIN_SIDE = 64  # of a thumbnail
MAX_PATTERN_ZOOM = 48
OPEN_WORLD_SHAPE = Size(4, 3)


def thumbnail(simulation: Simulation, side: int, look: Look) -> bytes:
    """A PNG of the world's own shape."""
    with closing(Canvas(simulation.shaders, scaled(simulation.extents.frame.size, side))) as canvas:
        return as_png(canvas.picture(simulation, look))


def as_png(picture: Image.Image) -> bytes:
    picture.save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def scaled(shape: Size, side: int) -> Size:
    """Return the size of a picture of this shape, with `side` pixels along its longer side."""
    scale = side / max(*shape, 1)
    return Size(*(max(min(MIN_SIDE, side), round(max(length, 1) * scale)) for length in shape))


def moving_picture_size(simulation: Simulation, side: int) -> Size:
    """Return a size that will go on suiting a world. An open one has no lasting shape of its own."""
    return scaled(OPEN_WORLD_SHAPE if simulation.is_open else simulation.grid.size, side)


def require_drawable(size: Size) -> None:
    limit = min(MAX_PICTURE_SIDE, largest_texture() - 64)
    if max(size) > limit:
        raise BadInput(f"a {size} picture is too large: the limit is {limit} pixels a side.")


class Canvas:
    """An off-screen surface for the window's own renderer."""

    def __init__(self, shaders: Shaders, size: Size, fps: int = DEFAULT_FPS) -> None:
        """`fps` is how fast its pictures will be shown, which paces its camera."""
        require_drawable(size)
        self.size = size
        self._fps = fps
        self.camera = Camera(size)  # the one that it aims by itself
        self._follower: Follower | None = None
        self._renderer = Renderer(shaders)
        self._target = Target(size, dtype="f1")

    def picture(self, simulation: Simulation, look: Look, camera: Camera | None = None) -> Image.Image:
        """Draw a world. With no camera it shows all of it at first, and then follows an open one's action."""
        camera = camera or self._framing_camera(simulation, look)
        self._renderer.look_at(simulation, camera, look)
        return self.shot(self._renderer, look, camera)

    def picture_of_region(self, simulation: Simulation, look: Look, region: Box) -> Image.Image:
        """Draw a region as large as fits, and nothing beyond it. It may cross the seams of a torus."""
        simulation.edges.require_readable(region)
        if region.empty:
            raise BadInput("the region is empty. Give it a width and a height of at least 1.")
        region = Box(*simulation.edges.home(region.x, region.y), *region.size)
        camera = Camera(self.size, hexagonal=look.shows_hexagons(simulation))
        camera.fit(region, math.inf)
        self._renderer.look_at(simulation, camera, look)
        picture = self.shot(self._renderer, look, camera, fade=0.0)

        left, top, right, bottom = region.x, region.y, region.right, region.bottom
        corners = [camera.pixel_of(x, y) for x, y in ((left, top), (right, top), (right, bottom), (left, bottom))]
        beyond = Image.new("1", self.size, 1)
        inward = (0, 0), (1, 0), (1, 1), (0, 1)  # Pillow fills the pixels on a polygon's far edges too
        outline = [(round(x) - dx, round(y) - dy) for (x, y), (dx, dy) in zip(corners, inward, strict=True)]
        ImageDraw.Draw(beyond).polygon(outline, 0)
        picture.paste(as_bytes(look.inks()["outside"]), mask=beyond)
        return picture

    def shot(self, renderer: Renderer, look: Look, camera: Camera, fade: float = 1.0) -> Image.Image:
        """Return a picture of what a renderer last looked at. `fade` is as for `Renderer.draw`."""
        renderer.draw(replace(camera, view=self.size), look, self._target.framebuffer, self._target.box, fade)
        return Image.fromarray(self._target.read()[::-1, :, :3].copy())

    def reframe(self) -> None:
        """Forget the pictures so far, so that the next has its own framing and no trails from them."""
        self._follower = None
        self._renderer.forget_trails()

    def _framing_camera(self, simulation: Simulation, look: Look) -> Camera:
        camera = self.camera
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
