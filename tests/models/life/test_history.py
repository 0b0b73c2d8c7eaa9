"""History's marks: a field of their own, beside the cells of the plain rule."""

import numpy as np
import pytest

import ferment
from ferment.core.simulation.edits import Fill, Move, Resize
from ferment.formats.documents.scenario import write_scenario
from ferment.geometry.grid import Box, Size
from ferment.geometry.topology import Topology
from ferment.sources import to_scenario
from tests.models.life.test_parity import pair
from tests.models.life.test_rarer_rules import CASES, golly_5_result
from tests.support import GLIDER, cropped, from_text, spec, use_stepper, whole_state

GLIDER_AND_MARKS = "x = 9, y = 6, rule = LifeHistory\nD7.B$3.A$4.C$2.E2A2$F!"


def marks_of(world):
    return cropped(world.field("history", world._simulation.extents.occupied))


def assert_same(gpu, reference):
    assert whole_state(gpu) == whole_state(reference)
    assert np.array_equal(marks_of(gpu), marks_of(reference))


@pytest.mark.parametrize("rule", [rule for rule in CASES if "History" in rule])
def test_soups_end_as_in_golly_5(rule, engine, tmp_path):
    world = from_text(tmp_path, CASES[rule]["start"], engine=engine)
    world.step(CASES[rule]["steps"])
    assert np.array_equal(marks_of(world), golly_5_result(CASES[rule], tmp_path))
    assert np.array_equal(world.cells(), world.field("history") & 1)


@pytest.mark.parametrize("rule", ["Life", "B2/S34H", "B13/S012V", "tlife"])
def test_the_engines_agree(rule):
    random = np.random.default_rng(len(rule))
    for topology, size in (("torus", (33, 17)), ("plane", (70, 31)), ("open", (131, 9)), ("torus", (2, 5))):
        marks = random.choice(7, size[::-1], p=[0.3, 0.2, 0.2, 0.1, 0.09, 0.1, 0.01])
        worlds = pair(rule=f"{rule}History", size=size, topology=topology, seed=1)
        use_stepper(worlds[0], specialised=rule == "Life" and topology != "open")
        assert_same(*worlds)
        for world in worlds:
            world.paint(0, 0, marks, field="history")
            world.step(9)
        assert_same(*worlds)


def test_a_torus_that_is_stepped_sparsely(on_device, tmp_path):
    on_device(sparse_from=0)
    worlds = [
        from_text(tmp_path, GLIDER_AND_MARKS, size=(701, 650), seed=1, engine=each) for each in ("gpu", "reference")
    ]
    for world in worlds:
        world.step(34)
    assert_same(*worlds)
    assert worlds[0]._simulation._engine._scheduler.staging._grid


def test_all_else_is_as_under_the_plain_rule(engine, tmp_path):
    world = from_text(tmp_path, GLIDER_AND_MARKS.replace("F", "D"), engine=engine, seed=1)
    plain = from_text(tmp_path, "x = 9, y = 6\n$3bo$4bo$2b3o!", engine=engine, seed=1)
    assert (world.fields, plain.fields) == (("state", "history"), ("state",))
    for each in (world, plain):
        each.step(600)
    assert (world.bounds, world.stats(), world.parameters) == (plain.bounds, plain.stats(), plain.parameters)
    assert (world.cells().tolist(), ferment.census(world)) == (GLIDER.tolist(), {"xq4_153": 1})
    assert ferment.identify(world, 20) == ferment.identify(plain, 20)
    assert np.count_nonzero(marks_of(world) == 2) > 600


def test_a_glider_that_flies_into_a_wall_is_no_spaceship(tmp_path):
    world = from_text(tmp_path, "x = 20, y = 20, rule = LifeHistory\n.A$2.A$3A9$20F!")
    assert ferment.identify(world, 100)["kind"] == "dies"
    assert world._simulation.reader.explanation(0, 11).get().startswith("A wall")


@pytest.mark.parametrize("options", [{}, {"size": (31, 20), "topology": "plane"}])
@pytest.mark.parametrize("name", ["w.rle", "w.mc", "w.ferment"])
def test_marks_are_saved(name, options, engine, tmp_path):
    world = from_text(tmp_path, GLIDER_AND_MARKS, engine=engine, seed=1, **options)
    world.step(9)
    world.save(tmp_path / name)
    assert_same(ferment.load(tmp_path / name, seed=1), world)
    assert_same(world.copy(), world)
    assert marks_of(world)[[0, 0, 5], [0, 8, 0]].tolist() == [4, 2, 6]


def test_marks_alone_are_saved_and_a_scenario_holds_them(tmp_path):
    for text in (GLIDER_AND_MARKS, "x = 5, y = 3, rule = HighLifeHistory\n$2.DF!"):
        world = from_text(tmp_path, text, size=20, seed=1)
        write_scenario(to_scenario(spec(tmp_path / "pattern.rle", size=20, seed=1)), tmp_path / "w.yaml")
        world.save(tmp_path / "w.rle")
        for name in ("w.yaml", "w.rle"):
            assert whole_state(ferment.load(tmp_path / name, seed=1)) == whole_state(world)
    assert "rule = B36/S23History:T20,20" in (tmp_path / "w.rle").read_text()


def test_what_cannot_keep_marks_says_so(engine, tmp_path):
    world = from_text(tmp_path, GLIDER_AND_MARKS, engine=engine)
    with pytest.warns(ferment.FermentWarning, match="only the live cells"):
        world.save(tmp_path / "w.cells")
    assert ferment.load(tmp_path / "w.cells").cells().tolist() == GLIDER.tolist()
    world.set(rule="B36/S23")
    assert marks_of(world).max() == 6
    with pytest.warns(ferment.FermentWarning, match="cannot keep the field history"):
        world.set(rule="/2/3")
    assert (world.fields, world.cells().tolist()) == (("state",), GLIDER.tolist())
    world.set(rule="LifeHistory")
    assert marks_of(world).tolist() == GLIDER.tolist()
    with pytest.warns(ferment.FermentWarning, match="marks are left out, walls too"):
        assert from_text(tmp_path, GLIDER_AND_MARKS, rule="/2/3").cells().tolist() == GLIDER.tolist()


@pytest.mark.parametrize("topology", ["torus", "plane", "strip-y"])
def test_a_grid_holds_all_the_marks_or_is_refused(topology, tmp_path):
    text = "x = 99, y = 1, rule = LifeHistory\n3A5.F!"
    world = from_text(tmp_path, text, size=9, engine="reference", topology=topology)
    assert sorted(world.field("history", world._simulation.extents.frame).sum(axis=0)) == [0] * 5 + [1, 1, 1, 6]
    with pytest.raises(ferment.FermentError, match=r"line 1: .*9x1 .*not fit.* larger --size"):
        from_text(tmp_path, text, size=8, engine="reference", topology=topology)


@pytest.mark.parametrize("topology", ["plane", "open"])
def test_edits_keep_the_two_fields_in_step(topology, engine):
    world = ferment.life("LifeHistory", cells=[[0]], size=300, topology=topology, engine=engine)
    world.paint(0, 0, [range(7)], field="history")
    assert world.cells((0, 0, 7, 1)).tolist() == [[0, 1, 0, 1, 0, 1, 0]]
    world.paint(0, 0, [[1, 0, 1, 0, 1, 0]], field="state")
    assert marks_of(world).tolist() == [[1, 2, 1, 4, 3, 4, 6]]
    world.paint(4, 0, [[0, 1]])
    world._simulation.apply(Move(Box(0, 0, 7, 1), 5, 9, overwrite=False))
    assert world.field("history", (5, 9, 7, 1)).tolist() == marks_of(world).tolist() == [[1, 2, 1, 4, 0, 1, 6]]
    world._simulation.apply(Fill((Box(0, 0, 260, 260),), 4))
    assert Resize(Size(100, 100), Topology.TORUS).crops(world._simulation)
    assert (world.stats()["population"], np.count_nonzero(marks_of(world) == 4)) == (0, 260 * 260)


@pytest.mark.parametrize("topology", ["plane", "open"])
def test_each_mark_has_a_colour(topology):
    world = ferment.life("LifeHistory", cells=[[1] * 8], topology=topology)
    world.paint(0, 0, [range(1, 7)], field="history")
    row = np.asarray(world.image((400, 100), "no-glow"))[50, :, :3]
    shown = {bytes(colour).hex() for colour in row.tolist()}
    assert {"7ff0c8", "1c2f57", "fff0fb", "c4384f", "ffd84d", "6b7585"} <= shown


def test_a_rule_that_cannot_keep_the_marks_that_it_asks_for_says_so():
    with pytest.warns(ferment.FermentWarning, match="/2/3History.* keeps no marks"):
        assert ferment.life("/2/3History", size=8, engine="reference").fields == ("state",)


def test_npz_keeps_marks_beyond_the_live_cells_and_npy_says_that_it_has_none(tmp_path):
    world = ferment.load("x = 3, y = 1, rule = LifeHistory\nCDE2D!", engine="reference")
    world.save(tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as saved:
        assert (saved["state"].tolist(), saved["history"].tolist()) == ([[1, 0, 1, 0, 0]], [[3, 4, 5, 4, 4]])
    with pytest.warns(ferment.FermentWarning, match="only the live cells"):
        world.save(tmp_path / "a.npy")
