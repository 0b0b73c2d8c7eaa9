"""GPU = reference."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ferment
from ferment.core.simulation.edits import Resize
from ferment.geometry.grid import Size
from ferment.geometry.topology import Topology
from tests.models.life.families import FAMILIES, random_rule
from tests.support import checksum, use_stepper

SIDES = st.sampled_from([1, 2, 3, 7, 8, 15, 16, 17, 31, 33, 64, 127, 130])
SIZES = st.tuples(SIDES, SIDES)
TOPOLOGIES = st.sampled_from(["torus", "plane"])
SEEDS = st.integers(0, 2**64 - 1)


@st.composite
def rules(draw):
    suffix, most = draw(st.sampled_from([("", 8), ("V", 4)]))
    birth, survival = ("".join(str(n) for n in range(most + 1) if draw(st.booleans())) for _ in "bs")
    return f"B{birth}/S{survival}{suffix}"


def pair(**options):
    return [ferment.life(engine=engine, **options) for engine in ("gpu", "reference")]


def assert_same(gpu, reference):
    assert np.array_equal(gpu.cells(), reference.cells())
    assert gpu.stats() == reference.stats()
    assert gpu._simulation.extents.live == reference._simulation.extents.live


@pytest.mark.parametrize(("compiled", "examples"), [(False, 250), (True, 12)])
def test_random_rules_sizes_and_steps(compiled, examples):
    lively = []

    @settings(max_examples=examples)
    @given(st.lists(st.tuples(rules(), st.integers(1, 21)), min_size=1, max_size=2), SIZES, TOPOLOGIES, SEEDS)
    def check(turns, size, topology, seed):
        gpu, reference = pair(rule=turns[0][0], size=size, topology=topology, seed=seed)
        use_stepper(gpu, specialised=compiled)
        start = reference.cells()
        assert_same(gpu, reference)
        for rule, steps in turns:
            for world in (gpu, reference):
                world.set(rule=rule)
                world.step(steps + 8 * compiled)
            assert_same(gpu, reference)
        lively.append((gpu.cells() > start).any() and (gpu.cells() < start).any())

    check()
    assert sum(lively) > len(lively) / 3, "too few runs had both births and deaths"


@settings(max_examples=60)
@given(SIZES, SIZES, TOPOLOGIES, SEEDS)
def test_painting_and_resizing(size, new_size, topology, seed):
    random = np.random.default_rng(seed)
    block = random.integers(0, 2, (random.integers(size[1]) + 1, random.integers(size[0]) + 1))
    x, y = (int(n) for n in random.integers(-300, 300, 2))
    worlds = pair(size=size, seed=seed)
    expected = np.roll(worlds[1].cells(), (-y, -x), (0, 1))
    expected[: block.shape[0], : block.shape[1]] = block
    for world in worlds:
        world.paint(x, y, block)
        assert np.array_equal(world.cells(), np.roll(expected, (y, x), (0, 1)))
        world.step()
        world._simulation.apply(Resize(Size(*new_size), Topology(topology)))
    assert_same(*worlds)


def test_a_pass_cut_into_bands_and_a_count_of_several_levels(on_device):
    on_device(draw_texels=5000)
    worlds = pair(size=(140_001, 33), seed=2)
    for world in worlds:
        world.step(5)
    assert_same(*worlds)
    with ferment.life(size=(9001, 8191), density=1) as full:
        assert len(full._simulation._engine._counter._levels) > 1
        assert full.stats()["population"] == 9001 * 8191
        assert full._simulation.extents.live == (0, 0, 9001, 8191)


@pytest.mark.parametrize("topology", ["torus", "plane"])
@pytest.mark.parametrize("rule", ["B3/S23", "B013/S124V", "B2/S34H", "tlife", "/2/3", "345/2/4", "345/2/18"])
def test_long_chains_in_one_band_and_in_several(rule, topology, on_device):
    for size, band in (((35, 21), 1 << 17), ((19, 2301), 800), ((130, 99), 36)):
        on_device(draw_texels=band)
        for compiled in (False, True):
            gpu, reference = pair(rule=rule, size=size, topology=topology, seed=3)
            use_stepper(gpu, "temporal blocks", specialised=compiled)
            for steps in (33, 26):
                gpu.step(steps)
                reference.step(steps)
                assert_same(gpu, reference)
        assert size == (35, 21) or 0 < gpu.stats()["density"] < 1


# Seeds must give these worlds in every release.
PINNED = [
    ({"size": (130, 127), "seed": 1}, 0, "e4963db34b9fda90"),
    ({"size": (130, 127), "seed": 1}, 200, "e1c61f58b2793ed6"),
    (
        {"size": (33, 31), "seed": 2**64 - 1, "rule": "B36/S23", "topology": "plane", "density": 0.5},
        50,
        "20d6ea48b66dc3cb",
    ),
    ({"size": (65, 17), "seed": 7, "rule": "B013/S12V", "topology": "plane"}, 33, "a3ab10f9db7d80e3"),
]


@pytest.mark.parametrize(("options", "steps", "expected"), PINNED)
def test_pinned_checksums(engine, options, steps, expected):
    with ferment.life(engine=engine, **options) as world:
        world.step(steps)
        assert checksum(world.cells()) == expected


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family(family):
    random, lively = np.random.default_rng(FAMILIES.index(family)), 0
    for trial in range(24):
        size = tuple(int(side) for side in random.choice([1, 9, 31, 33, 127, 130, 301 if family == "far" else 70], 2))
        topology, rule = ["torus", "plane", "open"][trial % 3], random_rule(family, random)
        gpu, reference = pair(rule=rule, size=size, topology=topology, seed=trial)
        use_stepper(gpu, specialised=trial % 11 == 0)
        start = reference.cells(region=(0, 0, *size)) == 1
        for steps in (1, 1 if family == "far" else 9):
            for world in (gpu, reference):
                world.step(steps)
            assert_same(gpu, reference)
            now = gpu.cells(region=(0, 0, *size)) == 1
            lively += steps == 1 and (now > start).any() and (now < start).any()
    assert lively >= 12


def test_the_longest_range():
    worlds = pair(rule="R100,C0,M1,S11000..11720,B11700..31757,NC", size=(257, 541), seed=1)
    for world in worlds:
        world.step()
    assert_same(*worlds)
    assert 0.05 < worlds[0].stats()["density"] < 0.95


def test_changing_family_keeps_the_live_cells():
    random, worlds = np.random.default_rng(1), pair(rule="/2/256", size=(61, 35), seed=1)
    block = np.arange(256).reshape(16, 16)
    for trial in range(30):
        rule = random_rule(FAMILIES[trial * 5 % 8] if trial % 2 else "generations", random)
        for world in worlds:
            world.paint(50, 30, block % world._simulation.states)
            world.step(2)
            before = world.cells()
            world.set(rule=rule)
            assert np.array_equal(world.cells(), before * (before.astype(int) < world._simulation.states))
        assert_same(*worlds)
