"""Any field of a model file can be shown, in the colours of its colour bar."""

import numpy as np
import pytest
from cmap import Colormap

import ferment
from ferment.view.palette import Look
from tests.models.cellwise.samples import IDLE, write

HEADER = """fields:
  h: {type: float, range: [-1, 3]}
  ink: {type: vec2, range: [0, 10], palette: magma_r}
  f: {type: int, length: 2, range: [0, 4]}
  ground: {states: {water: navy, wall: "#804020"}}"""


def painted(folder, header=HEADER, code=IDLE):
    world = ferment.load(write(folder, header, code), size=(5, 1))
    world.paint(0, 0, [[-1, 0, 1, 2, 3]])
    world.paint(0, 0, [[(1.5 * n, -2 * n) for n in range(5)]], field="ink")
    world.paint(0, 0, [[(9, n) for n in range(5)]], field="f")
    world.paint(0, 0, [[0, 1, 0, 1, 1]], field="ground")
    return world


def colours(world, look):
    return np.asarray(world.image((105, 21), f"no-glow {look}"))[10, 10::21].astype(int)


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_each_has_the_colours_of_its_legend(tmp_path, theme):
    world = painted(tmp_path)
    simulation = world._simulation
    inks = Look(theme).inks_of(simulation)
    for name in ("", "ink", "f[1]"):
        bar = Look(theme, field=name).view_of(simulation).scale.colours(inks)
        shown = colours(world, f"{theme} field={name or 'h'}")
        assert np.allclose(shown, 255 * bar[[0, 64, 128, 191, 255]], atol=2), name
    below, zero, *_, above = colours(world, theme)
    assert np.allclose(zero, np.multiply(inks["empty"], 255), atol=2)
    assert (below[2] > below[0], above[0] > above[2]) == (True, True)
    assert np.allclose(colours(world, "field=ink"), 255 * Colormap("magma")(np.linspace(1, 0, 5))[:, :3], atol=3)
    assert colours(world, "ground")[:2].tolist() == [[0, 0, 128], [128, 64, 32]]


def test_colour_of_gives_a_fields_own_colours(tmp_path):
    code = """vec3 colour(Cell me) {
        return place.x < 2 ? colour_of(ground, me.ground) : place.x < 4 ? colour_of(ink, me.ink) : colour_of(h, me.h);
    }"""
    world = painted(tmp_path, code=f"{IDLE} {code}")
    expected = [*colours(world, "ground")[:2], *colours(world, "field=ink")[2:4], colours(world, "h")[4]]
    assert np.allclose(colours(world, ""), expected, atol=1)


def test_a_smooth_model_blends_amounts_and_keeps_states_sharp(tmp_path):
    world = painted(tmp_path, f"smooth: true\n{HEADER}")
    amounts, states = (np.asarray(world.image((105, 21), f"no-glow {look}"))[10].astype(int) for look in ("", "ground"))
    assert np.allclose(amounts[59], (2 * amounts[52] + amounts[73]) / 3, atol=2)
    assert abs(amounts[52] - amounts[73]).max() > 20
    assert len(np.unique(states[23:41], axis=0)) == 1
