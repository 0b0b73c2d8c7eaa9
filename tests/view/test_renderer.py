from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ferment
from ferment.core.edges import Edges
from ferment.core.grid import Size, Topology
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.view.picture import Canvas
from tests.support import GLIDER

VIEW = Size(97, 61)


def picture(world, camera):
    with closing(Canvas(world._simulation.shaders, camera.view)) as canvas:
        return np.asarray(canvas.picture(world._simulation, Look(glow=False), camera)).astype(int)


@settings(max_examples=40)
@given(st.floats(1, 4), st.floats(0, 131071), st.floats(0, 77))
def test_each_pixel_shows_the_cell_that_a_click_there_would_toggle(zoom, x, y):
    with ferment.life(size=(131101, 77), seed=1) as world:
        camera = Camera(VIEW, x, y, zoom)
        seen = camera.visible
        cells = world.cells(region=seen)
        columns = [camera.cell_at(px, 0)[0] - seen.x for px in range(VIEW.width)]
        rows = [camera.cell_at(0, py)[1] - seen.y for py in range(VIEW.height)]
        assert np.array_equal(picture(world, camera)[..., 1] > 150, cells[np.ix_(rows, columns)])


@given(st.floats(0.01, 100), st.integers(-3, 3), st.integers(0, 96), st.integers(0, 60))
def test_zooming_keeps_the_place_under_the_cursor(zoom, notches, px, py):
    camera = Camera(VIEW, 131072.3, 17.2, zoom)
    place = camera.x + (px + 0.5 - VIEW.width / 2) / zoom, camera.y + (py + 0.5 - VIEW.height / 2) / zoom
    camera.zoom_by(notches, px, py, Edges.of(Topology.TORUS, VIEW))
    assert camera.pixel_of(*place) == pytest.approx((px + 0.5, py + 0.5), abs=0.1)


@pytest.mark.parametrize("zoom", [0.7, 0.3, 1 / 16, 1 / 100, 1 / 700])
def test_a_lone_glider_stays_visible_far_out(zoom):
    with ferment.life(cells=GLIDER, size=(5001, 3003), topology="plane") as world:
        green = picture(world, Camera(VIEW, 2500, 1501, zoom))[..., 1]
        y, x = np.unravel_index(green.argmax(), green.shape)
        assert green.max() > 55
        assert abs(x - 48) <= 2 and abs(y - 30) <= 2


def test_far_out_the_shade_is_the_density_of_the_reference_cells():
    with ferment.life(size=(32 * 97, 32 * 61), density=0.1, seed=1) as world:
        camera = Camera(VIEW)
        camera.fit(world.bounds)
        density = world.cells().reshape(61, 32, 97, 32).mean(axis=(1, 3))
        coverage = 0.3 + 0.7 * 1.25 * np.sqrt(density)
        live, empty = (255 * Look().inks()[name][1] for name in ("high", "empty"))
        error = picture(world, camera)[..., 1] - (empty + coverage * (live - empty))
        assert np.abs(error[1:, 1:]).max() < 2  # the first row and column have the seam's line


def test_grid_lines_show_only_close_up():
    with ferment.life(size=999, density=0, topology="plane") as world:
        shades = [len(np.unique(picture(world, Camera(VIEW, 500, 500, zoom))[..., 2])) for zoom in (3, 16)]
    assert shades == [1, 2]


def test_both_engines_give_the_same_image():
    images = [ferment.life(size=(33, 21), seed=1, engine=e).image((200, 100)) for e in ("gpu", "reference")]
    assert images[0].size == (200, 100)
    assert images[0].tobytes() == images[1].tobytes()
