from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ferment
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from ferment.view.camera import Camera
from ferment.view.palette import Look
from ferment.view.picture import Canvas
from ferment.view.renderer import Renderer
from tests.support import GLIDER

VIEW = Size(97, 61)


def picture(world, camera, **look):
    with closing(Canvas(world._simulation.shaders, camera.view)) as canvas:
        return np.asarray(canvas.picture(world._simulation, Look(glow=False, **look), camera)).astype(int)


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
        error = picture(world, camera, contrast=False)[..., 1] - (empty + coverage * (live - empty))
        assert np.abs(error[1:, 1:]).max() < 2  # the first row and column have the seam's line


def test_a_crowded_view_is_shaded_by_how_far_each_block_is_from_the_usual_density():
    with ferment.life(size=(32 * 97, 32 * 61), seed=1) as world:
        world.step(200)
        camera = Camera(VIEW)
        camera.fit(world.bounds)
        density = world.cells().reshape(61, 32, 97, 32).mean(axis=(1, 3))[1:, 1:].ravel()
        plain, stretched = (picture(world, camera, contrast=on)[1:, 1:, 1].ravel() for on in (False, True))
    assert np.corrcoef(density, stretched)[0, 1] > 0.95
    assert stretched.std() > 3 * plain.std() and stretched.mean() < plain.mean()


def test_contrast_leaves_a_glider_beside_a_soup_as_it_was():
    with ferment.life(size=(16 * 97, 16 * 61), density=0, topology="plane") as world:
        world.paint(0, 0, np.random.default_rng(1).integers(0, 2, (900, 800)))
        world.paint(1300, 500, GLIDER)
        camera = Camera(VIEW)
        camera.fit(world.bounds)
        plain, stretched = (picture(world, camera, contrast=on) for on in (False, True))
    assert np.array_equal(plain[:, 60:], stretched[:, 60:]) and plain[:, 60:, 1].max() > 55
    assert stretched[:50, :45].mean() < 0.7 * plain[:50, :45].mean()


@settings(max_examples=15)
@given(st.floats(1, 4), st.floats(0, 300), st.floats(0, 200))
def test_each_pixel_shows_the_hexagon_that_a_click_there_would_toggle(zoom, x, y):
    with ferment.life("B2/S34H", size=(301, 203), seed=1) as world:
        camera = Camera(VIEW, x, y, zoom, hexagonal=True)
        clicked = np.array([[camera.cell_at(px, py) for px in range(VIEW.width)] for py in range(VIEW.height)])
        cells = world.cells()[clicked[..., 1] % 203, clicked[..., 0] % 301]
        assert np.array_equal(picture(world, camera)[..., 1] > 150, cells)


def test_a_pixel_belongs_to_the_hexagon_with_the_nearest_middle_and_six_are_as_near_as_each_other():
    camera = Camera(VIEW, -3.2, 7.9, 17, hexagonal=True)
    around = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]

    def distance(pixel, x, y):
        return np.hypot(*np.subtract(camera.pixel_of(x + 0.5, y + 0.5), pixel))

    middle = camera.pixel_of(0.5, 0.5)
    assert [step for step in around if abs(distance(middle, *step) - 17) > 0.01] == [(-1, 1), (1, -1)]
    for px, py in np.ndindex(*VIEW):
        x, y = camera.cell_at(px, py)
        pixel = px + 0.5, py + 0.5
        assert distance(pixel, x, y) < 0.01 + min(distance(pixel, x + dx, y + dy) for dx, dy in around)


def test_a_picture_leaves_out_the_repeats_of_a_torus():
    with ferment.life(size=(41, 31), seed=1) as world:
        pixels = np.asarray(world.image((41 * 9, 31 * 3)))
    assert len(np.unique(pixels[:, : 41 * 3].reshape(-1, 3), axis=0)) == 1 and pixels[:, 41 * 3 :].max() > 200


@pytest.mark.parametrize("topology", ["torus", "plane"])
@pytest.mark.parametrize("size", [(1, 43), (3, 2001), (43, 1), (9001, 2)])
@pytest.mark.parametrize("view", [(40, 30), (41, 31)])
def test_a_grid_thinner_than_a_pixel_is_a_line_in_its_picture(topology, size, view):
    with ferment.life(size=size, density=1, topology=topology) as world:
        lit = np.asarray(world.image(view, "no-glow"))[..., 1] > 55
    thickness = lit.sum(axis=int(size[0] < size[1]))
    assert set(thickness) <= {1, 2}


def test_grid_lines_show_only_close_up():
    with ferment.life(size=999, density=0, topology="plane") as world:
        shades = [len(np.unique(picture(world, Camera(VIEW, 500, 500, zoom))[..., 2])) for zoom in (3, 16)]
    assert shades == [1, 2]


def test_both_engines_give_the_same_image():
    images = [ferment.life(size=(33, 21), seed=1, engine=e).image((200, 100)) for e in ("gpu", "reference")]
    assert images[0].size == (200, 100)
    assert images[0].tobytes() == images[1].tobytes()


@pytest.mark.parametrize("zoom", [1.3, 2.6, 3.5])
def test_with_blended_edges_a_pixel_is_the_mean_of_the_cells_that_it_covers(zoom):
    look = Look(glow=False)
    with ferment.life(size=(131, 77), seed=1, topology="plane") as world:
        simulation, camera = world._simulation, Camera(VIEW, 65.3, 38.1, zoom)
        with closing(Canvas(simulation.shaders, VIEW)) as canvas:
            renderer = Renderer(simulation.shaders, blend_edges=True)
            renderer.look_at(simulation, camera, look)
            green = np.asarray(canvas.shot(renderer, look, camera), float)[..., 1]
            renderer.release()
        cells = world.cells()

    def coverage(axis, count):
        """How much of each pixel along an axis lies in each cell."""
        edges = np.array([camera.pixel_of(place, place)[axis] for place in range(count + 1)])
        return np.diff(np.clip(edges - np.arange(VIEW[axis])[:, None], 0, 1))

    live, empty = (255 * look.inks()[name][1] for name in ("high", "empty"))
    expected = empty + (live - empty) * (coverage(1, 77) @ cells @ coverage(0, 131).T)
    assert np.abs(green - expected)[1:-1, 1:-1].max() < 3
