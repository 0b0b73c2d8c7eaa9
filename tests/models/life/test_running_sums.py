"""Long-range squares and diamonds of Larger than Life."""

import numpy as np
import pytest

import ferment
from tests.models.life.test_parity import assert_same, pair
from tests.support import use_stepper, watching_draws


def neighbours(reach, shape):
    return (2 * reach + 1) ** 2 if shape == "M" else 2 * reach * (reach + 1) + 1


def rule_around(count, reach, shape, states=0):
    """Cells are born from `count` up and survive below it, so a miscount by one shows."""
    return f"R{reach},C{states},M1,S1..{count - 1},B{count}..{neighbours(reach, shape)},N{shape}"


def assert_steps_alike(steps, reach, shape, states=0, specialised=False, **options):
    rule = rule_around(neighbours(reach, shape) // 2, reach, shape, states)
    gpu, reference = pair(rule=rule, seed=reach, density=0.5, **options)
    use_stepper(gpu, "running sums", specialised=specialised)
    start = reference.cells(reference.bounds), reference.bounds
    for step in range(steps):
        gpu.step()
        reference.step()
        assert_same(gpu, reference)
        if not step:
            assert (reference.cells(start[1]) != start[0]).any()


@pytest.mark.parametrize("shape", "MN")
def test_every_alignment_of_the_range(shape):
    for reach in [*range(9, 26), 63, 64, 100]:
        assert_steps_alike(1, reach, shape, size=(2 * reach + 19, 2 * reach + 42))


@pytest.mark.parametrize("shape", "MN")
@pytest.mark.parametrize(("topology", "states"), [("torus", 0), ("plane", 5), ("open", 0)])
def test_in_many_pieces(shape, topology, states, on_device):
    on_device(draw_texels=300)
    assert_steps_alike(3, 13, shape, states, size=(333, 141), topology=topology)


@pytest.mark.parametrize("shape", "MN")
def test_the_largest_count(shape):
    most = neighbours(100, shape)
    cells = np.ones((230, 451), np.uint8)
    cells[7, 9] = 0
    with ferment.life(rule=f"R100,C0,M1,S{most}..{most},B1..1,N{shape}", cells=cells, size=(451, 230)) as world:
        world.step()
        assert world.stats()["population"] == cells.size - most


@pytest.mark.parametrize("shape", "MN")
def test_active_regions_against_the_walls_of_a_plane(shape):
    worlds = pair(rule=f"R9,C0,M1,S20..90,B25..60,N{shape}", size=(201, 150), topology="plane", density=0, seed=1)
    use_stepper(worlds[0], sparse=True)
    with watching_draws() as drawn:
        for world in worlds:
            world.step(20)  # until it is found to be empty
            world.paint(180, 0, np.random.default_rng(1).integers(0, 2, (20, 21)))
            world.step(6)
    assert any("PLACED" in defines for _, defines in drawn)
    assert worlds[0].stats()["population"] > 0
    assert_same(*worlds)


def test_the_range_compiled_in():
    with watching_draws() as drawn:
        assert_steps_alike(2, 11, "M", size=(75, 61), specialised=True)
    assert {defines["RANGE"] for name, defines in drawn if name == "life/steppers/square.frag"} == {11}
