"""Rule tables and trees step as in bgolly, and alike on both engines."""

import subprocess

import numpy as np
import pytest

import ferment
from ferment.core.simulation.edits import Scatter
from ferment.geometry.grid import Box
from ferment.models.life.rules.tables import merging
from ferment.models.life.rules.tables.rule_file import read_table
from tests.models.life.tables import KINDS, SPREADING, random_table, random_tree
from tests.models.life.test_parity import assert_same, pair
from tests.support import cropped, require


def assert_rule_loader_agrees(world, steps, folder):
    (folder / "Random.rule").write_text(world.parameters["rule"].text)
    world.save(folder / "start.rle")
    start = world.cells()
    world.step(steps)
    command = [require("bgolly"), "-a", "RuleLoader", "-s", "./", "-m", str(steps), "-o", "end.rle", "start.rle"]
    subprocess.run(command, check=True, capture_output=True, cwd=folder)
    theirs = ferment.load(folder / "end.rle", engine="reference", topology="open")
    assert np.array_equal(cropped(world.cells()), theirs.cells())
    assert not np.array_equal(world.cells(), start)


@pytest.mark.parametrize("number", range(len(KINDS)), ids=map("-".join, KINDS))
def test_random_tables_agree_with_bgolly(number, tmp_path):
    random = np.random.default_rng(number)
    for states, topology in ((3, "torus"), (5, "open"), (11, "plane")):
        text = random_table(random, *KINDS[number], states)
        world = ferment.life(text, size=(41, 34), density=0.7, seed=1, topology=topology, engine="reference")
        assert_rule_loader_agrees(world, 3, tmp_path)


@pytest.mark.parametrize(("neighbours", "states"), [(4, 2), (4, 9), (8, 3), (8, 256)])
def test_random_trees_agree_with_bgolly(neighbours, states, tmp_path):
    text = random_tree(np.random.default_rng(states), neighbours, states)
    assert_rule_loader_agrees(ferment.life(text, size=(41, 34), density=0.7, seed=1), 3, tmp_path)


@pytest.mark.parametrize(
    ("neighbourhood", "states"),
    [("Moore", 2), ("Moore", 5), ("Moore", 17), ("hexagonal", 9), ("vonNeumann", 130), ("oneDimensional", 256)],
)
def test_the_engines_agree(neighbourhood, states):
    text = random_table(np.random.default_rng(states), neighbourhood, "none", states)
    for topology, size in (("torus", (33, 17)), ("torus", (1, 7)), ("plane", (70, 31)), ("open", (131, 9))):
        worlds = pair(rule=text, size=size, topology=topology, density=0.7, seed=states)
        assert_same(*worlds)
        for world in worlds:
            world.step(5)
        assert_same(*worlds)
    assert len(np.unique(worlds[0].cells())) > min(states // 2, 20)


def test_a_table_that_is_merged_in_batches_is_the_same(monkeypatch):
    text = random_table(np.random.default_rng(1), "Moore", "rotate8reflect", 6)
    whole = read_table(text).trees
    monkeypatch.setattr(merging, "BATCH_BRANCHES", 600)
    batched = read_table(text + "\n").trees
    assert all(np.array_equal(*levels) for levels in zip(whole.levels, batched.levels, strict=True))


def test_a_table_that_is_too_large_for_one_tree_takes_several(monkeypatch):
    text = random_table(np.random.default_rng(2), "Moore", "rotate8reflect", 7)
    whole = ferment.life(text, size=(37, 21), density=0.7, seed=1, engine="reference")
    whole.step(3)
    monkeypatch.setattr(merging, "MAX_BRANCHES", 80_000)
    monkeypatch.setattr(merging, "MIN_ROOM", 1)
    assert len(read_table(text + "\n").trees.roots) > 3
    for world in pair(rule=text + "\n", size=(37, 21), density=0.7, seed=1):
        world.step(3)
        assert np.array_equal(world.cells(), whole.cells())


def test_wireworld_is_what_it_says(engine):
    cells = np.random.default_rng(1).integers(0, 4, (37, 50))
    heads = sum(np.roll(cells == 1, (dy, dx), (0, 1)).astype(int) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
    expected = np.where((cells == 3) & np.isin(heads, [1, 2]), 1, np.array([0, 2, 3, 3])[cells])
    world = ferment.life("wireworld", cells=cells, engine=engine)
    world.step()
    assert (world.stats()["rule"], world.cells().tolist()) == ("WireWorld", expected.tolist())


def test_the_xor_gate():
    world = ferment.load("wireworld")
    world.step(60)
    pulses = []
    for _ in range(60):
        pulses.append(world.cells((40, 5, 1, 1)).item() == 1)
        world.step()
    assert np.diff(np.flatnonzero(pulses)).tolist() == [20, 20]


def test_langtons_loop_copies_itself_in_151_generations(engine):
    world = ferment.load("langtons-loops", engine=engine)
    start = world.cells()
    world.step(151)
    assert np.array_equal(world.cells((11, 0, 15, 10)), start)


def test_a_plane_that_is_stepped_sparsely(on_device):
    on_device(sparse_from=0)
    worlds = pair(rule=SPREADING, cells=[[0]], size=(701, 650), topology="plane", seed=1)
    for world in worlds:
        world.paint(698, 0, [[1]])
        world.step(14)
    assert_same(*worlds)
    assert worlds[0]._simulation._engine._scheduler.staging._grid


@pytest.mark.parametrize("topology", ["torus", "open"])
def test_rules_change_to_tables_and_back(topology):
    worlds = pair(rule="345/2/9", size=(45, 30), topology=topology, seed=1)
    for rule, states in (("WireWorld", 4), ("Langtons-Loops", 8), ("/2/3", 3), (SPREADING, 3), ("Life", 2)):
        for world in worlds:
            world.step(3)
            before = world.cells((0, 0, 45, 30))
            world.set(rule=rule)
            assert np.array_equal(world.cells((0, 0, 45, 30)), before * (before < states))
        assert_same(*worlds)


@pytest.mark.parametrize("topology", ["plane", "open"])
def test_a_random_fill_has_every_state(topology):
    worlds = pair(rule="Langtons-Loops", cells=[[0]], size=300, topology=topology, seed=1)
    for world in worlds:
        world._simulation.apply(Scatter(Box(0, 0, 261, 140), 5, world._simulation.parameters))
    assert_same(*worlds)
    assert np.unique(worlds[0].cells()).tolist() == list(range(8))


def test_a_table_that_fills_empty_space_needs_edges():
    text = SPREADING + "000001\n"
    for world in pair(rule=text, cells=[[0]], size=(19, 9), topology="plane"):
        world.step()
        assert world.cells().all()
    with pytest.raises(ferment.FermentError, match="would fill an open grid"):
        ferment.life(text, topology="open")


@pytest.mark.parametrize("topology", ["torus", "open"])
def test_each_state_is_drawn_in_its_colour(topology):
    text = SPREADING + "@COLORS\n255 0 0 0 0 255 red to blue\n2 0 150 0 # green\n"
    world = ferment.life(text, cells=[[1, 2, 0, 1]], topology=topology)
    row = np.asarray(world.image((400, 100), "no-glow"))[50, :, :3]
    shown = [colour for colour in row[1:][(row[1:] != row[:-1]).any(axis=1)].tolist() if max(colour) > 100]
    assert [colour for colour in shown if 0 in colour] == [[255, 0, 0], [0, 150, 0], [255, 0, 0]]
