"""To draw the gallery's pictures again: python -m tests.app.test_gallery"""

from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from ferment.app.dialogs.gallery_items import PICTURE_SIZE, gallery_items
from ferment.formats.library import built_in, built_in_sources
from ferment.geometry.grid import Size
from ferment.models.cellwise.files import built_in_models
from ferment.sources import Options, from_source, start
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.view.picture import Canvas

ITEMS = {item.source: item for section in gallery_items().values() for item in section}
TRAIL = 16  # generations


def draw(item):
    spec = from_source(built_in_sources()[item.source], Options())
    with closing(start(spec.with_setup(seed=1) if spec.drawn_seed else spec)) as simulation:
        look = Look(trails=simulation.model.name == "life")
        camera = Camera(Size(*PICTURE_SIZE), hexagonal=look.shows_hexagons(simulation))
        simulation.step(max(0, item.generation - TRAIL))
        camera.fit(simulation.bounds.grown(4), whole_pixels=True)
        camera.zoom = item.zoom or camera.zoom
        with closing(Canvas(simulation.shaders, camera.view)) as canvas:
            while simulation.generation < item.generation:
                simulation.step(1)
                picture = canvas.picture(simulation, look, camera)
    return picture


def test_it_has_every_scenario_and_model_and_a_picture_of_each():
    assert {*built_in("scenarios"), *built_in_models()} <= ITEMS.keys() <= built_in_sources().keys()
    pictures = {item.picture for item in ITEMS.values()}
    assert pictures == set(ITEMS["life"].picture.parent.glob("*.png"))
    assert {Image.open(picture).size for picture in pictures} == {PICTURE_SIZE}


@pytest.mark.parametrize("name", ["gosper-gun", "honeycomb", "fortress"])
def test_a_picture_is_of_its_world(name):
    stored = np.asarray(Image.open(ITEMS[name].picture).convert("RGB"), int)
    assert np.abs(stored - np.asarray(draw(ITEMS[name]))).max() < 40  # it is stored in few colours


if __name__ == "__main__":
    for item in ITEMS.values():
        draw(item).quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1).save(item.picture, optimize=True)
