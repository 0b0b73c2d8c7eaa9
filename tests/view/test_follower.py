import numpy as np
import pytest

import ferment
from ferment.geometry.grid import Box, Size
from ferment.view.camera import Camera
from ferment.view.follower import Follower
from ferment.world import simulation_of

VIEW = Size(711, 601)


def followed(source, pictures, every=1, hexagonal=False, **options):
    """Each picture's camera as (x, y, zoom), and whether all of the pattern was in view."""
    simulation = simulation_of(ferment.load(source, engine="reference", **options))
    camera = Camera(VIEW, hexagonal=hexagonal)
    camera.fit(simulation.extents.live.grown(4), 16, whole_pixels=True)
    follower = Follower(camera, 16)
    path, seen = [], []
    for _ in range(pictures):
        follower.motion.watch(simulation)
        follower.steer(camera, simulation, 1 / 30)
        path.append((camera.x, camera.y, camera.zoom))
        in_view = simulation.reader.pattern(simulation.edges.clip(camera.visible.grown(1)))
        seen.append(np.count_nonzero(in_view) == simulation.stats()["population"])
        simulation.step(every)
    return np.array(path), all(seen)


@pytest.mark.parametrize(
    ("ship", "speed", "options"),
    [
        ("glider", (1 / 4, 1 / 4), {}),
        ("hwss", (1 / 2, 0), {}),
        ("copperhead", (0, -1 / 10), {}),
        ("lwss", (1 / 2, 0), {"topology": "torus", "size": (91, 77)}),  # over the seam, twice
    ],
)
def test_it_travels_with_a_ship_at_an_even_speed(ship, speed, options):
    path, always_seen = followed(ship, 300, **options)
    assert always_seen and np.all(path[:, 2] == 16)
    pixels_off = 16 * np.abs(np.diff(path[150:, :2], axis=0) - speed)
    assert pixels_off.max() < 0.5


@pytest.mark.parametrize(
    ("source", "hexagonal"), [("pentadecathlon", False), ("gun-and-eater", False), ("hex-p48", True)]
)
def test_it_keeps_still_over_an_oscillator(source, hexagonal):
    path, always_seen = followed(source, 250, hexagonal=hexagonal)
    assert always_seen and not np.ptp(path[100:], axis=0).any()


@pytest.mark.parametrize("every", [3, 97])
def test_it_draws_back_from_a_growing_pattern(every):
    path, always_seen = followed("replicator", 600 // every, every)
    assert always_seen and np.all(np.diff(path[:, 2]) <= 0) and 1 < path[-1, 2] < 4


@pytest.mark.parametrize("every", [7, 97])
def test_it_stays_with_the_ash_and_lets_the_gliders_go(every):
    path, always_seen = followed("r-pentomino", 4000 // every, every)
    x, y, zoom = path[-1]
    assert not always_seen and zoom >= 2 and Camera(VIEW, x, y, zoom).visible.holds(Box(-40, -17, 109, 51))


def test_it_shows_a_small_grid_whole():
    path, always_seen = followed("glider", 200, topology="torus", size=21)
    assert always_seen and np.array_equal(path[-1], (10.5, 10.5, 16)) and not np.ptp(path[60:], axis=0).any()
