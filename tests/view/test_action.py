import numpy as np
import pytest

import ferment
from ferment.geometry.grid import Box
from ferment.view import action
from ferment.view.action import MARGIN, action_box
from ferment.world import simulation_of
from tests.support import GLIDER

BLOCK = [[1, 1], [1, 1]]


def world_with(*pieces, engine="reference"):
    world = ferment.load("block", engine=engine)
    for x, y, cells in pieces:
        world.paint(x, y, np.ascontiguousarray(cells))
    return simulation_of(world)


@pytest.mark.parametrize("turns", range(4))
def test_a_glider_is_let_go_only_if_it_is_leaving(turns, engine):
    glider = np.rot90(GLIDER, -turns)
    dx, dy = [(1, 1), (-1, 1), (-1, -1), (1, -1)][turns]
    leaving = world_with((500 * dx, 500 * dy, glider), engine=engine)
    assert action_box(leaving) == leaving.extents.live.overlap(Box(0, 0, 2, 2).grown(MARGIN))
    coming = world_with((-500 * dx, -500 * dy, glider), engine=engine)
    assert action_box(coming) == coming.extents.live


def test_far_ash_is_kept_and_so_are_ships_that_are_all_there_is():
    with_ash = world_with((400, -300, BLOCK), (900, 900, GLIDER))
    assert action_box(with_ash).holds(Box(0, -300, 402, 302)) and action_box(with_ash).right < 500
    only_ships = world_with((0, 0, np.zeros((2, 2), int)), (300, 300, GLIDER), (-300, -300, np.rot90(GLIDER, 2)))
    assert action_box(only_ships) == only_ships.extents.live


def test_a_gun_stays_in_view_once_its_stream_is_too_long_to_read(monkeypatch):
    gun = simulation_of(ferment.load("gosper-gun", engine="reference"))
    gun.step(900)
    last = action_box(gun)
    assert last.holds(Box(0, 0, 36, 9)) and max(last.size) < 70
    monkeypatch.setattr(action, "MAX_POPULATION", 150)
    assert action_box(gun) == gun.extents.live
    for _ in range(30):  # the search cuts the stream at every phase
        gun.step(1)
        last = action_box(gun, last)
        assert last.holds(Box(0, 0, 36, 9)) and max(last.size) < 70


def test_under_other_rules():
    world = ferment.load("brain-ship", engine="reference")
    ship = world.cells()
    world.paint(-200, 0, ship)
    world.paint(-100, 0, np.ones((30, 1), int))
    found = action_box(simulation_of(world))
    assert found.x == -200 and found.right < -50
