"""Pictures against stored ones. To rewrite those, after looking at them: python -m tests.view.test_pictures"""

import io
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ferment
from ferment.core.model.appearance import View
from ferment.geometry.grid import Size
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.view.picture import Canvas
from ferment.view.renderer import Renderer
from tests.support import GLIDER, ROOT

STORED = Path(__file__).parent / "pictures"
SCENES = {
    f"{model}-{theme}": (model, f"{theme},{look}")
    for model, look in (("life", "trails"), ("revolution", "fear"))
    for theme in ("dark", "light")
}


def draw(model, look):
    options = {"cluster_density": 0.004, "white_density": 0.15} if model == "revolution" else {}
    with ferment.load(model, size=(37, 25), seed=2, **options) as world:
        with closing(Canvas(world._simulation.shaders, Size(296, 200))) as canvas:
            for _ in range(30):
                world.step()
                picture = canvas.picture(world._simulation, Look.parse(look, [View("fear", "fear")]))
        return picture


@pytest.mark.parametrize("name", SCENES)
def test_a_picture_is_as_stored(name):
    picture = np.asarray(draw(*SCENES[name])).astype(int)
    error = np.abs(picture - np.asarray(Image.open(STORED / f"{name}.png")))
    if error.max() > 4:  # drivers round blends differently
        (ROOT / "picture-diffs").mkdir(exist_ok=True)
        Image.fromarray(np.hstack([picture, np.minimum(8 * error, 255)]).astype(np.uint8)).save(
            ROOT / f"picture-diffs/{name}.png"
        )
    assert error.max() <= 4, "see picture-diffs/"


def test_a_trail_stays_where_the_cell_was_while_the_camera_moves_and_then_fades():
    world = ferment.life("B/S", size=(301, 203), density=0)
    world.paint(299, 1, [[1]])
    shades = []
    with closing(Canvas(world._simulation.shaders, Size(120, 90))) as canvas:
        for turn in range(40):
            camera = Camera(canvas.size, 293 + 7 * (turn % 3), 1 - 5 * (turn % 2), 3)
            x, y = map(int, camera.pixel_of(299.5, 1.5))
            shades.append(canvas.picture(world._simulation, Look(glow=False, trails=True), camera).getpixel((x, y))[1])
            world.step()
    assert shades[0] > 1.5 * shades[1] and shades[1] > shades[2] > shades[3] > shades[9] > shades[-1] == 0x11


def test_an_erased_cell_leaves_no_trail():
    world = ferment.life(cells=[[1, 1], [1, 1]], size=9, topology="plane")
    look = Look(glow=False, trails=True)
    with closing(Canvas(world._simulation.shaders, Size(27, 27))) as canvas:
        for _ in range(3):
            world.step()
            canvas.picture(world._simulation, look)
        world.paint(0, 0, np.zeros((9, 9), int))
        assert len(canvas.picture(world._simulation, look).getcolors()) == 1


def test_glow_lights_only_the_surroundings_of_cells():
    world = ferment.life(cells=[[1]], size=41, topology="plane")
    with closing(Canvas(world._simulation.shaders, Size(164, 164))) as canvas:
        plain, glowing = (np.asarray(canvas.picture(world._simulation, Look(glow=on))) for on in (False, True))
    lit = np.argwhere((glowing > plain).any(axis=2))
    assert len(lit) > 200 and np.abs(lit - 81.5).max() < 20 and np.allclose(lit.mean(axis=0), 81.5, atol=0.3)


def test_a_strobing_rule_is_drawn_calm():
    world = ferment.life("B017/S1", cells=GLIDER, size=41)
    world.step()
    assert world.stats()["density"] > 0.9 and np.asarray(world.image(82)).mean() < 40


def test_a_picture_made_over_many_frames_is_always_of_one_whole_generation(on_device):
    on_device(draw_texels=1)
    world, look = ferment.life(size=(301, 203), seed=1), Look()
    renderer, canvas = Renderer(world._simulation.shaders), Canvas(world._simulation.shaders, Size(100, 60))
    camera = Camera(canvas.size, 150, 100, 0.3)
    renderer.look_at(world._simulation, camera, look)
    old, frames = canvas.shot(renderer, look, camera), []
    world.step(5)
    while not frames or renderer.sampler.busy:
        renderer.look_at(world._simulation, camera, look, budget=0)
        frames.append(canvas.shot(renderer, look, camera))
    assert len(frames) > 5 and all(frame == old for frame in frames[:-1])
    assert old != frames[-1] == canvas.picture(world._simulation, look, camera)


def test_a_world_shows_itself_in_a_notebook():
    with ferment.life(size=(200, 100), seed=1) as world:
        assert Image.open(io.BytesIO(world._repr_png_())).tobytes() == world.image((512, 256)).tobytes()
    assert world._repr_png_() is None


if __name__ == "__main__":
    STORED.mkdir(exist_ok=True)
    for name, scene in SCENES.items():
        draw(*scene).save(STORED / f"{name}.png", optimize=True)
