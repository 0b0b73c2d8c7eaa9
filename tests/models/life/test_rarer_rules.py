"""MAP, Wolfram's, hexagonal letters, and the other neighbourhoods of Larger than Life."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest

import ferment
from tests.models.life.families import RARER_FAMILIES, random_rule
from tests.models.life.test_golly import assert_golly_agrees
from tests.models.life.test_parity import assert_same, pair
from tests.support import cli, cropped, from_text, use_stepper

GOLLY_5 = json.loads((Path(__file__).parent / "golly5.json").read_text())
CASES = {case["start"].split("\n")[0].split("rule = ")[1]: case for case in GOLLY_5["cases"]}


def golly_5_result(case, folder):
    return from_text(folder, case["end"].replace("\n", ", rule = /2/9\n", 1), engine="reference").cells()


@pytest.mark.parametrize("rule", [rule for rule in CASES if "History" not in rule])
def test_soups_end_as_in_golly_5(rule, engine, tmp_path):
    world = from_text(tmp_path, CASES[rule]["start"], engine=engine)
    world.step(CASES[rule]["steps"])
    world.save(tmp_path / "end.rle")
    saved = (tmp_path / "end.rle").read_text().splitlines()
    ours = {"end": saved[1].partition(", rule")[0] + "\n" + "".join(saved[2:])}
    assert np.array_equal(golly_5_result(ours, tmp_path), golly_5_result(CASES[rule], tmp_path))


@pytest.mark.parametrize(("name", "rows"), GOLLY_5["born_around_one_cell"].items())
def test_named_neighbourhoods(name, rows):
    reach, shape = name.split(",")
    world = ferment.life(f"{reach},C2,S,B1,{shape}", cells=[[1]], topology="open", engine="reference")
    world.step()
    assert ["".join(".o"[cell] for cell in row) for row in world.cells()] == rows


@pytest.mark.parametrize("family", RARER_FAMILIES)
def test_the_engines_agree(family):
    random, lively = np.random.default_rng(RARER_FAMILIES.index(family)), 0
    for trial in range(12):
        size = tuple(int(side) for side in random.choice([3, 9, 31, 33, 70, 130], 2))
        topology, rule = ["torus", "plane", "open"][trial % 3], random_rule(family, random)
        gpu, reference = pair(rule=rule, size=size, topology=topology, seed=trial)
        use_stepper(gpu, specialised=trial == 0)
        start = reference.cells(region=(0, 0, *size)) == 1
        for steps in (1, 4):
            for world in (gpu, reference):
                world.step(steps)
            assert_same(gpu, reference)
        lively += ((gpu.cells(region=(0, 0, *size)) == 1) > start).any()
    assert lively >= 8


@pytest.mark.parametrize("topology", ["torus", "plane", "open"])
@pytest.mark.parametrize("family", ["map", "wolfram"])
def test_bgolly_agrees(family, topology, tmp_path):
    random = np.random.default_rng(len(topology))
    for seed in range(6):
        rule = random_rule(family, random)
        algorithm = "QuickLife"
        if len(rule) == len("MAP==") + 22:  # QuickLife 3.3 reads hexagonal maps in another order than its own help
            rule = f"MAPA{rule[4:-2]}/3"
            algorithm = "Generations"
        with ferment.life(rule, size=(53, 38), topology=topology, seed=seed) as world:
            assert assert_golly_agrees(world, 7, tmp_path, algorithm)


@pytest.mark.parametrize("rule", ["R100,C2,S9000-11200,B11200-20000,NH", "R50,C2,S2000000-2500000,B2500000-2900000,NG"])
def test_the_longest_ranges(rule):
    worlds = pair(rule=rule, size=(151, 117), seed=1)
    for world in worlds:
        world.step()
    assert_same(*worlds)
    assert 0.05 < worlds[0].stats()["density"] < 0.95


def test_the_weight_of_dead_cells_counts():
    worlds = pair(rule="R1,C2,S,B7,NW111101111,10", cells=[[1]], size=(9, 7), topology="plane")
    for world in worlds:
        world.step()
        assert cropped(world.cells()).tolist() == [[1, 1, 1], [1, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize(
    "rule", ["R2,C2,S1-4,B0-3,NN", "R2,C2,S8-12,B0-3,NN", "R2,C2,S0-2,B0-1,N+", "R2,C3,S1-3,B1,NX"]
)
def test_a_plane_that_is_stepped_sparsely(rule, on_device):
    on_device(sparse_from=0)
    worlds = pair(rule=rule, cells=[[0]], size=(701, 650), topology="plane", seed=1)
    for world in worlds:
        world.paint(0, 0, 1 - world.cells((0, 0, 3, 9)))
        world.step(14)
    assert_same(*worlds)
    assert worlds[0]._simulation._engine._scheduler.staging._grid


def test_a_larger_b0_world_reads_back_when_empty_space_is_on(tmp_path):
    world = ferment.life("R2,C0,M1,S2..5,B0..3,NN", cells=np.eye(5), size=(24, 21), engine="reference")
    world.step(3)
    world.save(tmp_path / "on.rle")
    assert "rule = R2,C2,S1-4,B0-3,NN:T24,21" in (tmp_path / "on.rle").read_text()
    assert np.array_equal(ferment.load(tmp_path / "on.rle").cells(), world.cells())


def test_a_census_keeps_apart_what_a_rule_without_symmetry_does():
    cells = np.zeros((19, 19), np.uint8)
    cells[1, 1:3] = cells[15:17, 16] = 1

    assert len(ferment.census(ferment.life("R1,C2,S1,B", cells=cells, topology="open"))) == 1
    assert len(ferment.census(ferment.life("R1,C2,S1,B,N@fa", cells=cells, topology="open"))) == 2


def test_run_gives_gollys_population_when_empty_space_is_on():
    result = cli("run", "glider", "--rule", "AntiLife", "--steps", 4, "--json")
    assert json.loads(result.out)["population"] == 5  # the glider, as dead cells


@pytest.mark.parametrize(("length", "states"), [(64, ""), (16, ""), (64, "/3")])
def test_a_map_that_is_compiled_in(length, states):
    bits = b"\1" + np.random.default_rng(length).bytes(length - 1)
    worlds = pair(rule=f"MAP{base64.b64encode(bits).decode()}{states}", size=(37, 21), topology="plane", seed=1)
    use_stepper(worlds[0], specialised=True)
    for world in worlds:
        world.step(6)
    assert_same(*worlds)
