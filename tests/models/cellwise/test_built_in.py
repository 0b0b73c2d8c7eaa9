"""Each built-in model does what it is known for."""

import subprocess

import numpy as np
import pytest
from scipy import ndimage

import ferment
from ferment.gl.shading.sources import ShaderFiles
from ferment.models.cellwise.files import built_in_models, read_model
from ferment.models.cellwise.gpu.passes import Passes
from tests.support import checksum, cli, require


@pytest.mark.parametrize("name", built_in_models())
def test_glslang_accepts_it(name):
    passes = Passes(read_model(built_in_models()[name]), wraps=False)
    shader = passes.all[0]  # each holds all of the model's code
    text = ShaderFiles().expand(shader.file, shader.defines).text
    result = subprocess.run(
        [require("glslangValidator"), "--stdin", "-S", "frag"], input=text, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("topology", ["torus", "plane"])
@pytest.mark.parametrize("name", ["life-cells", "forest-fire", "gray-scott", "schelling", "lenia-colours", "dissolve"])
def test_it_equals_its_twin(name, topology):
    stormy = ("--set", "lightning=0.001") if name == "forest-fire" else ()
    result = cli("verify", name, "--size", "67x45", "--topology", topology, "--seed", 3, "--steps", 16, *stormy)
    assert (result.status, result.err) == (0, "")


@pytest.mark.parametrize(
    ("name", "expected"),
    [("life-cells", "9a18fdc6f9ba0829"), ("forest-fire", "321b543372cd6035"), ("schelling", "495a9bbe1b95ce18")],
)
def test_a_seed_gives_the_same_world_in_every_release(name, expected):
    world = ferment.load(name, size=(131, 167), seed=4)
    world.step(30)
    assert checksum(world.cells()) == expected


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_life_cell_by_cell_equals_the_packed_engine(topology):
    world = ferment.load("life-cells", size=(67, 45), seed=1, topology=topology)
    packed = ferment.life(cells=world.cells(), topology=topology)
    for each in (world, packed):
        each.step(100)
    assert np.array_equal(world.cells(), packed.cells())
    assert world.stats()["population"] > 100


def test_trees_grow_and_are_struck_by_chance_and_fire_spreads_a_cell_a_step():
    world = ferment.load("forest-fire", size=(301, 199), seed=1, growth=0.1, lightning=0.001)
    for state, counted, chance in ((0, "kind_tree", 0.1), (1, "kind_burning", 0.001)):
        world.paint(0, 0, np.full((199, 301), state))
        expected = 301 * 199 * chance
        assert abs(world.run(1)[counted][1] - expected) < 4 * expected**0.5
    world.set(growth=0, lightning=0)
    world.paint(0, 0, np.ones((199, 301)))
    world.paint(5, 5, [[2]])
    assert world.run(3)["kind_burning"].tolist() == [1, 8, 16, 24]


def test_a_gray_scott_spot_divides_again_and_again():
    world = ferment.load("gray-scott", size=(75, 63), feed=0.037, kill=0.065)
    world.paint(0, 0, np.pad(np.full((7, 10), 0.5), ((28, 28), (32, 33))))
    spots = []
    for steps in (10, 3000):
        world.step(steps)
        spots.append(ndimage.label(world.cells() > 0.2)[1])
    assert spots[0] == 1
    assert spots[1] >= 6


def test_an_orbium_glides_and_keeps_its_mass():
    world = ferment.load("lenia", size=(47, 49), seed=1)
    masses, middles = [], []
    for _ in range(4):
        world.step(25)
        cells = world.cells()
        masses.append(cells.sum())
        middles.append([np.fft.fft(cells.sum(axis))[1] for axis in (0, 1)])
    moves = np.angle(np.divide(middles[1:], middles[:-1])) / (2 * np.pi) * (47, 49)
    assert np.allclose(masses, 74, atol=3)
    assert np.allclose(np.hypot(*moves.T) / 25, 0.61, atol=0.04)


def test_ising_has_onsagers_order_below_the_critical_temperature_and_none_above():
    def order(temperature):
        world = ferment.load("ising", size=(62, 46), seed=1, density=1, temperature=temperature)
        world.step(150)
        return world.run(150, every=5)["magnetisation"].mean() / (62 * 46)

    assert order(2.0) == pytest.approx((1 - np.sinh(2 / 2.0) ** -4) ** (1 / 8), abs=0.02)
    assert abs(order(3.0)) < 0.06


def test_sand_is_conserved_and_comes_to_rest_in_a_heap_on_the_floor():
    world = ferment.load("falling-sand", size=(61, 47), seed=1)
    sand = np.sort(world.field("shade")[world.cells() == 1])
    series = world.run(60, every=10)
    assert [len(set(series[f"kind_{kind}"])) for kind in ("sand", "water", "stone")] == [1, 1, 1]
    assert np.array_equal(np.sort(world.field("shade")[world.cells() == 1]), sand)
    column = np.zeros((47, 61))
    column[:12, 29:32] = 1
    world.paint(0, 0, column)
    world.step(120)
    heights = (world.cells() == 1).sum(axis=0)
    assert (heights.sum(), abs(np.diff(heights)).max()) == (36, 1)
    assert np.array_equal(world.cells() == 1, np.arange(47)[::-1, None] < heights)


def test_mild_wishes_segregate_the_town_and_nobody_is_lost():
    def alike(cells):
        pairs = (cells > 0) & (np.roll(cells, 1, 1) > 0)
        return (cells == np.roll(cells, 1, 1))[pairs].mean()

    world = ferment.load("schelling", size=(61, 47), seed=1)
    before = alike(world.cells())
    series = world.run(120, every=20)
    assert (len(set(series["kind_teal"])), len(set(series["kind_amber"]))) == (1, 1)
    assert series["unhappy"][-1] < series["unhappy"][0] / 20
    assert before < 0.55 < 0.8 < alike(world.cells())


def test_civil_violence_has_quiet_spells_and_outbursts():
    series = ferment.load("civil-violence", size=(41, 39), seed=1).run(220)
    active = series["kind_active"]
    outbursts = np.count_nonzero((active[1:] > 50) & (active[:-1] <= 50))
    assert ((active < 10).mean() > 0.6, outbursts >= 3, active.max() > 150) == (True, True, True)
    assert (len(set(series["population"])), len(set(series["kind_cop"]))) == (1, 1)
    assert ferment.load("civil-violence", size=(41, 39), seed=1, legitimacy=0.89).run(60)["kind_active"].max() < 10


@pytest.mark.parametrize(("longest", "terms"), [(0, set()), (2, set()), (3, {1}), (5, {1, 2, 3})])
def test_a_jail_term_is_below_the_longest_and_begins_at_the_arrest(longest, terms):
    world = ferment.load("civil-violence", size=(41, 39), seed=1, legitimacy=0.3, longest_term=longest)
    world.step()
    jailed, first = world.cells() == 3, world.field("term")
    assert set(first[jailed]) == terms
    world.set(legitimacy=1)  # so that nobody else is arrested
    for steps in range(1, 4):
        world.step()
        assert np.array_equal(world.cells() == 3, jailed & (first > steps))


def test_projection_removes_the_divergence_and_keeps_the_eddies():
    def after_a_stroke(sweeps):
        world = ferment.load("ink-in-water", size=(25, 19), seed=1, jets=0, swirl=0, sweeps=sweeps)
        world.stroke("stir", (8, 9), (13, 11), radius=5)
        world.step()
        across, down = np.moveaxis(world.field("flow"), 2, 0)
        return abs(across - np.roll(across, 1, 1) + down - np.roll(down, 1, 0)).max(), world.stats()["energy"]

    (before, energy), (after, kept) = after_a_stroke(0), after_a_stroke(200)
    assert before > 0.5 and after < before / 100
    assert 0.3 * energy < kept < energy


def test_a_channel_that_is_drawn_in_the_wind_tunnel_has_poiseuilles_profile():
    world = ferment.load("wind-tunnel", size=(61, 17), viscosity=0.15, wind=0.05)
    world.stroke("rub_out", (0, 8), (60, 8), radius=20)
    for y in (0, 16):
        world.stroke("wall", (0, y), (60, y), radius=2)
    world.step(900)
    speeds = world.field("flow")[1:16, 35, 0]
    from_wall = np.arange(15) + 0.5
    parabola = from_wall * (15 - from_wall)
    assert speeds.max() > 0.01
    assert np.allclose(speeds / speeds.max(), parabola / parabola.max(), atol=0.01)


@pytest.mark.parametrize("speed", [0.3, 0.6])
def test_a_ripple_travels_at_the_wave_speed(speed):
    world = ferment.load("ripple-tank", size=(161, 121), wave_speed=speed, damping=0)
    world.paint(0, 0, np.tile(np.exp(-(((np.arange(161) - 80) / 5) ** 2)), (121, 1)))
    world.step(round(36 / speed))
    row = world.cells()[60]
    assert (np.argmax(row[:80]), 80 + np.argmax(row[80:])) == (80 - 36, 80 + 36)


def test_the_slime_mould_loses_no_agent_and_gathers_them_on_its_trails():
    world = ferment.load("slime-mould", size=(67, 45), seed=1)
    before = world.field("agent")
    assert set(world.run(150, every=10)["agent_present"]) == {before.sum()}
    agents, trail = world.field("agent") == 1, world.cells()
    assert trail[agents].mean() > 2 * trail.mean()
    assert (agents & (before == 1)).sum() < agents.sum() / 3


@pytest.mark.parametrize("name", built_in_models())
def test_it_has_a_larger_size_for_a_card(name):
    header = read_model(built_in_models()[name]).header
    assert header.size_on_card.area > 4 * header.size.area
