"""Agreement with bgolly, and with the values published in the Life Lexicon and LifeWiki."""

import json
import re
import subprocess

import numpy as np
import pytest

import ferment
from tests.models.life.families import FAMILIES, random_rule
from tests.support import GLIDER, cli, cropped, from_text, require

R_PENTOMINO = "b2o$2o$bo!"
GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"
PULSAR = "2b3o3b3o2$" + "o4bobo4bo$" * 3 + "2b3o3b3o2$2b3o3b3o$" + "o4bobo4bo$" * 3 + "$2b3o3b3o!"


def assert_golly_agrees(world, steps, folder, algorithm="QuickLife"):
    start, ours, theirs = (folder / name for name in ("start.rle", "ours.rle", "theirs.rle"))
    world.save(start)
    world.step(steps)
    world.save(ours)
    command = [
        require("bgolly"),
        "-a",
        algorithm,
        "-s",
        f"{folder}/",
        "-q",
        "-q",
        "-m",
        str(world.generation),
        "-o",
        theirs,
        start,
    ]
    subprocess.run(command, check=True, capture_output=True)
    bodies = [
        "".join(line for line in path.read_text().partition("!")[0].splitlines() if line[0] != "#" and "=" not in line)
        for path in (ours, theirs)
    ]
    assert bodies[0] == bodies[1]
    return len(bodies[0]) > 0


@pytest.mark.parametrize("topology", ["torus", "plane"])
@pytest.mark.parametrize(
    "rule", ["B3/S23", "B36/S23", "B3678/S34678", "B13/S012V", "B03/S23", "B0123478/S01234678", "B013/S24V"]
)
def test_soups_agree_with_bgolly(rule, topology, tmp_path):
    with ferment.life(rule, size=(131, 98), topology=topology, density=0.5, seed=4) as world:
        assert assert_golly_agrees(world, 61, tmp_path)
        assert assert_golly_agrees(world, 20, tmp_path)  # from an odd generation


@pytest.mark.parametrize("rule", ["B017/S1", "B0123478/S01234678"])
@pytest.mark.parametrize("bounds", ["", ":T0,9", ":P9,0"])
def test_the_population_under_b0_on_an_open_grid_is_bgollys(rule, bounds, engine, tmp_path):
    world = from_text(tmp_path, f"x = 3, y = 3, rule = {rule}{bounds}\nbo$2bo$3o!", engine=engine)
    command = [require("bgolly"), "-m", "5", "-i", "1", tmp_path / "pattern.rle"]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    populations = [int(found) for found in re.findall(r"(?m)^\d+: (\d+)$", listing)]
    assert len(populations) == 6
    for population in populations:
        stats = world.stats()
        assert (stats["population"], stats["density"]) == (population, population / world.cells().size)
        for name in ("now.ferment", "now.rle"):
            world.save(tmp_path / name)
            assert json.loads(cli("info", tmp_path / name, "--json").out)["population"] == population
        world.step()


@pytest.mark.parametrize("rule", ["B017/S1", "R2,C2,S1-4,B0-3,NN"])
def test_a_batch_counts_what_differs_from_empty_space_too(rule):
    world = ferment.life(rule, cells=GLIDER, topology="open")
    with ferment.batch("life", rule=rule, cells=[GLIDER], topology="open") as worlds:
        for each in (world, worlds):
            each.step(1)
        assert list(worlds.stats()["population"]) == [world.stats()["population"]] == [np.sum(world.cells() == 0)]


@pytest.mark.parametrize(("rule", "algorithm"), [("B36/S23", "HashLife"), ("345/2/4", "Generations")])
def test_bgolly_reads_our_macrocell_files_and_we_read_its(rule, algorithm, tmp_path):
    world = ferment.life(rule, size=(37, 21), seed=1, topology="open")
    world.paint(-70001, 999, world.cells())
    world.step(3)
    world.save(tmp_path / "ours.mc")
    command = [require("bgolly"), "-a", algorithm, "-q", "-q", "-m", "19", "-o", "theirs.mc", "ours.mc"]
    subprocess.run(command, check=True, capture_output=True, cwd=tmp_path)
    world.step(16)
    theirs = ferment.load(tmp_path / "theirs.mc", seed=1)
    assert (theirs.bounds, theirs.stats()) == (world.bounds, world.stats())
    for box in [(-70030, 970, 99, 99), (-30, -30, 99, 99)]:
        assert np.array_equal(theirs.cells(box), world.cells(box))


@pytest.mark.parametrize(("side", "population"), [(512, 116), (256, 142)])
def test_r_pentomino_on_a_torus(side, population, tmp_path):
    with from_text(tmp_path, R_PENTOMINO, size=side, topology="torus") as world:
        world.step(1103)
        assert world.stats()["population"] == population


@pytest.mark.parametrize(
    ("body", "steps", "population", "box"),
    [
        (R_PENTOMINO, 1103, 116, (501, 525)),
        ("bo$3bo$2o2b3o!", 5206, 633, (2325, 2497)),
        (GUN, 3000, 536, None),
    ],
)
def test_long_runs(body, steps, population, box, tmp_path):
    with from_text(tmp_path, body) as world:
        world.step(steps)
        assert world.stats()["population"] == population
        assert box in (None, cropped(world.cells()).shape[::-1])


@pytest.mark.parametrize(
    ("body", "populations"),
    [
        ("6bo$2o$bo3b3o!", {129: 2, 130: 0}),
        (GUN, {0: 36, 30: 41, 60: 46, 90: 51}),
        (PULSAR, {0: 48, 1: 56, 2: 72, 3: 48}),
    ],
)
def test_populations(body, populations, engine, tmp_path):
    with from_text(tmp_path, body, size=(101, 97), engine=engine) as world:
        for generation, population in populations.items():
            world.step(generation - world.generation)
            assert world.stats()["population"] == population


@pytest.mark.parametrize(
    ("body", "period", "move"),
    [
        (PULSAR, 3, (0, 0)),
        ("2bo4bo$2ob4ob2o$2bo4bo!", 15, (0, 0)),
        ("bo$2bo$3o!", 4, (1, 1)),
        ("o2bo$4bo$o3bo$b4o!", 4, (2, 0)),
    ],
)
def test_periods(body, period, move, engine, tmp_path):
    with from_text(tmp_path, body, size=(31, 33), topology="torus", engine=engine) as world:
        expected, returns = np.roll(world.cells(), move, (1, 0)), []
        for _ in range(period):
            world.step()
            returns.append(np.array_equal(world.cells(), expected))
        assert returns == [False] * (period - 1) + [True]


def test_a_glider_laps_an_odd_torus(engine):
    with ferment.life(cells=GLIDER, size=(13, 7), engine=engine) as world:
        start = world.cells()
        world.step(364)
        assert np.array_equal(world.cells(), start)


def test_the_ash_of_a_half_full_soup():
    with ferment.life(size=1024, density=0.5, seed=1) as world:
        world.step(16000)
        assert world.stats()["density"] == pytest.approx(0.0287, abs=0.0008)


@pytest.mark.parametrize("topology", ["torus", "plane", "open"])
@pytest.mark.parametrize("family", FAMILIES[:-1])  # bgolly 3.3 does not read lists
def test_random_rules_agree_with_bgolly(family, topology, tmp_path):
    random, survived = np.random.default_rng([FAMILIES.index(family), len(topology)]), 0
    algorithm = {"generations": "Generations", "larger": "Larger than Life", "far": "Larger than Life"}.get(
        family, "QuickLife"
    )
    for seed in range(5):
        with ferment.life(random_rule(family, random), size=(131, 106), topology=topology, seed=seed) as world:
            survived += assert_golly_agrees(world, 2 if family == "far" else 13, tmp_path, algorithm)
    assert survived >= 3
