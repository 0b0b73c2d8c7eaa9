import json
import re

import numpy as np
import pytest

import ferment
from ferment.study.census import joining, objects
from ferment.study.census.apgcode import _wechsler
from ferment.study.census.names import NAMES, UNSETTLED, WALLED
from ferment.util.work import finish
from tests.support import GLIDER, cli

ASH = {"xs4_33": 8, "xq4_153": 6, "xp2_7": 4, "xs6_696": 4, "xs5_253": 1, "xs6_356": 1, "xs7_2596": 1}
BLOCK = np.ones((2, 2), np.uint8)


def decoded(code):
    return ferment.load(code, engine="reference").cells()


def drawn(text):
    return np.array([[letter == "O" for letter in row] for row in text.split()])


def open_world(cells, rule="Life"):
    return ferment.life(rule, cells=cells, topology="open", engine="reference")


def from_rle(rle, rule, folder):
    (folder / "some.rle").write_text(f"x = 0, y = 0, rule = {rule}\n{rle}\n")
    return ferment.load(folder / "some.rle", engine="reference")


def test_the_r_pentomino():
    world = ferment.load("r-pentomino")
    world.step(1103)
    assert (list(ferment.census(world).items()), world.generation) == (list(ASH.items()), 1103)
    result = cli("census", "r-pentomino")
    assert result.out.splitlines()[:2] == ["8  block    xs4_33", "6  glider   xq4_153"]
    assert "25 objects at generation 1,200. The lifespan is 1,103." in result.err
    assert json.loads(cli("census", "r-pentomino", "--steps", 1200, "--json").out) == ASH


def test_every_named_object_gets_its_published_code_however_it_lies():
    for number, code in enumerate(NAMES):
        cells = np.rot90(decoded(code), number)
        world = open_world(cells.T if number % 8 > 3 else cells)
        world.step(number % 5)
        assert ferment.census(world) == {code: 1}, NAMES[code]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("lwss", "xq4_6frc"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("queen-bee-shuttle", "xp30_w33z8kqrqk8zzzw33"),
        ("copperhead", "xq10_o5995ozes88sezw33"),
        ("hex-p48", "xp48_76h"),
        ("brain-ship", "xq1_03_3"),
    ],
)
def test_an_object_is_one_in_every_phase(name, code):
    """The codes are lifelib's."""
    world = ferment.load(name, engine="reference")
    for _ in range(min(15, int(re.search(r"\d+", code)[0]))):
        assert ferment.census(world) == {code: 1}
        world.step()


@pytest.mark.parametrize(
    ("picture", "expected"),
    [
        ("OO.OO OO.OO", {"xs4_33": 2}),
        ("OO.OO OO.OO ..... OO.OO OO.OO", {"xs4_33": 4}),
        ("..OOO.. ....... O.....O O.....O O.....O ....... ..OOO..", {"xp2_7": 4}),
        ("OO.. O..O ..OO", {"xs6_39c": 1}),  # two islands that need each other
        ("OO.. O... ...O ..OO", {"xp2_318c": 1}),
        ("O..O OOOO .... OO.. OO.. .... OO.. OO..", {"xs10_32qr": 1, "xs4_33": 1}),
        ("OO.... OO.... ...... ...O.. ....O. ..OOO.", {"xq4_153": 1, "xs4_33": 1}),
    ],
)
def test_neighbours_count_apart(picture, expected):
    assert ferment.census(open_world(drawn(picture))) == expected


@pytest.mark.parametrize(("name", "start", "period"), [("gun-and-eater", 60, 30), ("two-guns", 3, 60)])
def test_a_stream_joins_a_gun_to_what_eats_it(name, start, period):
    world = ferment.load(name, engine="reference")
    world.step(start)
    codes = set()
    for _ in range(3):
        codes |= set(ferment.census(world))
        world.step(9)
    assert [code.partition("_")[0] for code in codes] == [f"xp{period}"]


@pytest.mark.parametrize(
    ("rle", "expected"),
    [
        ("8bo$7b3o$bo4b2obo$3o3b3o$ob2o3b2o$b3o$b3o$b3o$b2o!", {"xq4_27de6zw8smeeec": 1}),
        ("3b2o$3ob2o$5o$b3o3$b4o$o3bo$4bo$o2bo!", {"xq4_27du6ze98885": 1}),
        ("2b2o$2ob2o$4o$b2o2$b2o$4o$2ob2o$2b2o!", {"xq4_6frc": 2}),
        ("2bo$o3bo$5bo$o4bo$b5o3$b4o$6o$4ob2o$4b2o!", {"xq4_27duu6ze988885": 1}),
        (
            "b6o$o5bo$6bo$o4bo$2b2o3$2b2o$2ob2o$4o$b2o3$2b3o$b5o$b3ob2o$4b2o!",
            {"xq4_27dee6": 1, "xq4_6frc": 1, "xq4_27deee6": 1},
        ),
        (
            "b4o$o3bo$4bo$o2bo3$4b4o$3bo3bo$7bo$3bo2bo2$2b2o$o4bo$6bo$o5bo$b6o!",
            {"xq4_027deee6z8smec": 1, "xq4_6frc": 1},
        ),
    ],
)
def test_a_flotilla_is_counted_alike_in_every_phase(rle, expected, tmp_path):
    """The first is from Catagolue. The others are split as lifelib 2.5.6 splits them."""
    world = from_rle(rle, "Life", tmp_path)
    for _ in range(4):
        assert ferment.census(world) == expected
        world.step()


@pytest.mark.parametrize(
    ("rle", "rule", "expected"),
    [
        ("2AF$2A!", "LifeHistory", {UNSETTLED: 1}),  # the wall kills it
        ("2A.F$2A!", "LifeHistory", {"xs4_33": 1}),
        ("2C.F$2E!", "LifeHistory", {"xs4_33": 1}),
        ("GI2.F$KM!", "LifeSuper", {"xs4_33": 1}),
        ("2MF$2M!", "LifeSuper", {UNSETTLED: 1}),
        (".F$$3A!", "LifeHistory", {"xp2_7": 1}),  # the wall kills only a cell that dies anyway
    ],
)
def test_walls_count(rle, rule, expected, tmp_path):
    assert ferment.census(from_rle(rle, rule, tmp_path)) == expected


def test_the_edge_of_a_plane_counts():
    cells = np.zeros((9, 11), np.uint8)
    cells[0, 1:4] = cells[5, 5:8] = 1
    assert ferment.census(ferment.life(cells=cells, topology="plane", engine="reference")) == {"xp2_7": 1, UNSETTLED: 1}
    cells[:2, :5] = drawn("OOOO. O..O.")  # a table, which the edge holds up as a block would
    assert ferment.census(ferment.life(cells=cells, topology="plane", engine="reference")) == {"xp2_7": 1, WALLED: 1}


def test_a_chaotic_world_is_not_joined_up(monkeypatch):
    monkeypatch.setattr(joining, "MAX_FAILURES", 1)
    monkeypatch.setattr(joining, "FEW_UNSETTLED", 0)
    world = ferment.load("queen-bee-shuttle", engine="reference")
    world.paint(99, 99, np.ones((4, 4), np.uint8))  # the largest group, which is tried first and dies down
    assert ferment.census(world) == {"xs4_33": 2, UNSETTLED: 2}


def test_a_bystander_is_no_part_of_an_oscillator_that_throws_sparks():
    world = open_world(decoded("xp15_4r4z4r4"))
    world.paint(8, 4, BLOCK)
    world.paint(0, 16, BLOCK)
    start = world.cells((-9, -9, 40, 40))
    for _ in range(15):
        assert ferment.census(world) == {"xs4_33": 2, "xp15_4r4z4r4": 1}
        world.step()
    assert np.array_equal(world.cells((-9, -9, 40, 40)), start)


def test_seams_distances_and_backgrounds(engine):
    world = ferment.life(size=(21, 19), density=0, engine=engine)
    world.paint(-1, -1, GLIDER)
    world.paint(9, -1, BLOCK)
    assert ferment.census(world) == {"xq4_153": 1, "xs4_33": 1}
    world = ferment.life(cells=GLIDER, topology="open", engine=engine)
    world.paint(-(2**47), 2**47, BLOCK)
    assert ferment.census(world) == {"xq4_153": 1, "xs4_33": 1}
    assert ferment.census(ferment.load("glider", rule="AntiLife", engine=engine)) == {"xq4_153": 1}
    assert ferment.census(ferment.life(size=5, density=0, engine=engine)) == {}


def test_other_families():
    assert ferment.census(ferment.load("bug", engine="reference")) == {"xq6_gsvvvvvvsgz37foggof73": 1}
    strobing = ferment.life("B012345678/S", cells=[[1]], topology="open", engine="reference")  # all cells turn over
    for _ in range(2):
        assert ferment.census(strobing) == {"xp2_1": 1}
        strobing.step()


def test_long_runs_of_zeros():
    row = np.zeros((1, 52), np.uint8)
    row[0, [0, 45, 48]] = 1
    assert _wechsler(row) == "1yzy11w1"


def test_what_does_not_come_back_is_not_an_object():
    world = ferment.load("r-pentomino", engine="reference")
    world.paint(40, 0, BLOCK)
    assert ferment.census(world) == {"xs4_33": 1, UNSETTLED: 1}
    stripe = np.zeros((9, 8), np.uint8)
    stripe[3:5] = 1
    assert ferment.census(ferment.life("B/S5", cells=stripe, engine="reference")) == {UNSETTLED: 1}


def test_every_cell_of_ash_is_in_one_object():
    world = ferment.life(size=(131, 127), seed=4)
    world.step(20000)
    covered = np.zeros((127, 131), int)
    found = finish(objects.find_objects(world._simulation))
    for each in found:
        x, y, _ = each.shape.points.T
        np.add.at(covered, (y % 127, x % 131), 1)
    assert np.array_equal(covered, world.cells())
    assert (len(found) > 50, {each.code for each in found} <= set(NAMES)) == (True, True)


def test_refusals(monkeypatch):
    for words, status, message in (
        ("census forest-fire --size 9", 2, "this world is Forest fire"),
        ("census --size 9 --rule R2,C3,M0,S1..2,B0..3,NM --engine reference", 2, "empty space comes to life"),
    ):
        result = cli(*words.split())
        assert (result.status, message in result.err) == (status, True), result.err
    monkeypatch.setattr("ferment.cli.census.MAX_STEPS", 70)
    result = cli("census", "gosper-gun", "--json")
    assert (result.status, json.loads(result.out)["xq4_153"], "not settled in 70 gen" in result.err) == (1, 2, True)
    monkeypatch.setattr(objects, "MAX_CELLS", 4)
    with pytest.raises(ferment.FermentError, match="up to 4 cells"):
        ferment.census(open_world(GLIDER))
    with pytest.raises(ferment.FermentError, match="takes a World"):
        ferment.census("glider")
