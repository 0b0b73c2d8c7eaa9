"""Klein bottles, cross-surfaces, spheres, shifted tori, tubes and strips."""

import subprocess

import numpy as np
import pytest

import ferment
from ferment.core.simulation.edits import Resize
from ferment.geometry.grid import Size
from ferment.geometry.topology import parse_topology
from tests.models.life.tables import random_table
from tests.models.life.test_golly import assert_golly_agrees
from tests.models.life.test_parity import pair
from tests.support import GLIDER, cropped, from_text, require, use_stepper, whole_state

TWISTED = ["klein-x", "klein-y", "klein-x+1", "klein-y+1", "cross-surface", "sphere", "torus-x+5", "torus-y-3"]
TUBES = ["tube-x", "tube-y", "strip-x", "strip-y"]
LOPSIDED = "MAPAAD//zAwPz8AAP//MDA/PwAA//8AAD8/AAD//wAAPz8AAP//wMD//wAA///AwP//AAD//8DA//8AAP//wMD//w"
TABLE = random_table(np.random.default_rng(5), "Moore", "none", 5)
RULES = ["Life", "B2/S34H", LOPSIDED, "B03/S23", "345/2/4", "LifeHistory", "R3,C2,S2-6,B3-5,N3", "Bugs", TABLE]


def size_for(topology, width, height):
    if topology == "sphere":
        return width, width
    return width + (topology == "klein-x+1"), height + (topology == "klein-y+1")


@pytest.mark.parametrize("topology", TWISTED + TUBES)
def test_bgolly_agrees(topology, tmp_path):
    for rule, algorithm in (("B3/S234", "QuickLife"), ("B2/S34H", "QuickLife"), ("345/2/4", "Generations")):
        with ferment.life(rule, size=size_for(topology, 37, 21), topology=topology, seed=1) as world:
            assert assert_golly_agrees(world, 23, tmp_path, algorithm)


@pytest.mark.parametrize(
    "bounds", ["K14,12", "K13*+1,12", "K14*+2,12", "K13,12*-1", "T14+17,12", "T14,", "S13", "T0,12", "P13,0"]
)
def test_files_are_placed_as_bgolly_places_them(bounds, tmp_path):
    body = (
        "obboobobbbo$ooobbbbbboo$boobbbbbboo$oboooboobbb$bbobbbobooo$obobbbbbooo$oobobobbobb$bboobbobbbo$ooobbbobooo!"
    )
    world = from_text(tmp_path, f"x = 11, y = 9, rule = B3/S234:{bounds}\n{body}", engine="reference")
    world.step(12)
    command = [require("bgolly"), "-m", "12", "-o", "theirs.rle", "pattern.rle"]
    subprocess.run(command, check=True, capture_output=True, cwd=tmp_path)
    theirs = ferment.load(tmp_path / "theirs.rle", topology="open", engine="reference")
    assert np.array_equal(cropped(world.cells()), theirs.cells())


@pytest.mark.parametrize("topology", TWISTED + TUBES)
def test_the_engines_agree(topology):
    random = np.random.default_rng(len(topology))
    for rule in RULES:
        size = size_for(topology, *(int(side) for side in random.choice([3, 17, 33, 71], 2)))
        worlds = pair(rule=rule, size=size, topology=topology, seed=1)
        use_stepper(worlds[0], specialised=rule == "Life")
        for world in worlds:
            world.step(34 if rule == "Life" else 5)
        assert whole_state(worlds[0]) == whole_state(worlds[1]), rule[:20]


@pytest.mark.parametrize("topology", TUBES)
def test_gliders_far_apart_cross_a_wide_tube_and_meet_its_edges(topology):
    worlds = pair(cells=GLIDER, size=301, topology=topology, seed=1)
    for world in worlds:
        far = (70_000, 200) if topology.endswith("x") else (200, 70_000)
        world.paint(*far, GLIDER)
        world.step(700)
    assert whole_state(worlds[0]) == whole_state(worlds[1])
    assert worlds[0].stats()["population"] == (10 if topology.startswith("tube") else 8)


@pytest.mark.parametrize("name", ["w.rle", "w.mc", "w.cells", "w.ferment"])
@pytest.mark.parametrize("topology", ["klein-y+1", "sphere", "torus-x-4", "tube-y", "strip-x"])
def test_they_are_saved(topology, name, tmp_path):
    for density in (0.4, 0):
        world = ferment.life(
            size=size_for(topology, 15, 11), topology=topology, density=density, seed=1, engine="reference"
        )
        world.step(5)
        world.save(tmp_path / name)
        again = ferment.load(tmp_path / name, seed=1, engine="reference")
        for each in (world, again):
            each.paint(0, 0, GLIDER)
            each.step(20)
        assert (again.bounds, again.stats()) == (world.bounds, world.stats())


def test_cells_stay_through_changes_of_topology(engine):
    world = ferment.life(cells=GLIDER, size=(21, 14), engine=engine)
    for topology, size in (("tube-x", (21, 40)), ("open", (1, 1)), ("strip-y", (9, 9)), ("sphere", (30, 30))):
        resize = Resize(Size(*size), parse_topology(topology))
        assert not resize.crops(world._simulation)
        world._simulation.apply(resize)
        world.step(4)
        assert cropped(world.cells()).tolist() == GLIDER.tolist()
    assert Resize(Size(50, 2), parse_topology("tube-x")).crops(world._simulation)


@pytest.mark.parametrize(("topology", "cell"), [("klein-x", (6, 8)), ("sphere", (0, 2)), ("tube-x", (2, 8))])
def test_the_inspector_looks_across_a_seam(topology, cell):
    world = ferment.life(cells=[[0]], size=9, topology=topology)
    world.paint(1, 0, [[1, 1, 1]])
    assert world._simulation.reader.explanation(*cell).get() == "Dead, with 3 live neighbours: will be born"


def test_a_glider_comes_back_mirrored():
    found = ferment.identify(ferment.life(cells=GLIDER, size=(10, 10), topology="klein"), 400)
    assert (found["kind"], found["period"]) == ("oscillator", 80)
    with ferment.batch("life", size=10, topology="klein", seed=[1, 2]) as worlds:
        worlds.step(9)
        alone = ferment.life(size=10, topology="klein", seed=2, engine="reference")
        alone.step(9)
        assert np.array_equal(worlds.cells()[1], alone.cells())


def test_a_tube_is_drawn_between_its_edges():
    world = ferment.life(cells=np.ones((4, 40)), topology="tube-x")
    pixels = np.asarray(world.image((460, 200), "no-glow"))[:, :, :3]
    assert [bytes(pixels[y, x].tolist()).hex() for x, y in ((235, 105), (235, 10), (4, 105))] == [
        "7ff0c8",
        "05070a",
        "0d1117",
    ]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ferment.life(size=(9, 8), topology="sphere"), "a sphere must be square"),
        (lambda: ferment.life(size=9, topology="klein-x+1"), "must be even. Use 10x9"),
        (lambda: ferment.life(topology="tube-x+1"), 'Did you mean "tube-x"'),
        (lambda: ferment.revolution(topology="torus-x+2"), "has no torus-x.2 topology"),
        (lambda: ferment.life(size=9, topology="klein").paint(8, 0, GLIDER), "outside this 9x9 klein-x"),
        (lambda: ferment.life("Life:T0,9").paint(-90, 8, GLIDER), "outside this tube-x, 9 cells across"),
        (lambda: ferment.census(ferment.life(size=9, topology="sphere")), "across the seams"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(ferment.FermentError, match=message):
        make()
