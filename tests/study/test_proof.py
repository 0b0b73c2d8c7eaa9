"""A run stops only on proof. Each lifespan here is checked by running on, or is a published one."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.models.life.batch.atlas import BatchAtlas
from ferment.models.life.batch.members import pack_world
from ferment.study.census.boundaries import WorldCells
from ferment.study.settling.lifespan import repeating_from, steady_period
from ferment.study.settling.proof import prove
from ferment.util.work import finish
from tests.study.sweeps import plan_of, run_here
from tests.study.test_settling import run
from tests.support import GLIDER, cli

RELEASED = Path(__file__).parents[1] / "formats/released"
TWO_GLIDERS = "bo$2bo$3o198$201b3o$201bo$202bo!"  # which destroy each other at generation 400
BLOCK = np.ones((2, 2), np.uint8)


@pytest.fixture
def saved(tmp_path):
    def save(rle, rule="Life"):
        (tmp_path / "some.rle").write_text(f"x = 0, y = 0, rule = {rule}\n{rle}\n")
        return tmp_path / "some.rle"

    return save


def forecast_of(world):
    return finish(prove(WorldCells.of(world._simulation, 10**6), 64))


def test_two_gliders_on_a_collision_path_have_not_settled(saved):
    path = saved(TWO_GLIDERS)
    assert [run(str(path))[key] for key in ("lifespan", "population")] == [400, 0]
    result = cli("run", path, "--until-settled", "--steps", 390, "--json")
    assert (json.loads(result.out)["lifespan"], "has not settled in 390" in result.err) == (None, True)
    assert ferment.identify(ferment.load(path), 390)["lifespan"] is None
    assert "0 objects at generation 400" in cli("census", path).err


def test_a_sparse_soup_outlives_a_long_lull():
    assert run("--size 360 --density 0.045 --topology open --seed 251666062310211")["lifespan"] == 618


@pytest.mark.parametrize(("offset", "collides"), [(0, True), (5, True), (9, False)])
def test_a_collision_is_foreseen_however_far_off(offset, collides):
    world = ferment.life(cells=GLIDER, topology="open", engine="reference")
    world.paint(10**9 + offset, 10**9 + 1, BLOCK)
    world.paint(-(10**9), -(10**9), BLOCK)  # behind it
    assert (forecast_of(world) is None) == collides


@pytest.mark.parametrize("topology", ["torus", "plane", "open"])
def test_a_proof_holds_and_none_is_missed(topology):
    """Spaceships and other objects at random, against the populations that follow."""
    random = np.random.default_rng(1)
    names = "glider", "glider", "lwss", "block", "blinker", "beacon"
    shapes = [ferment.load(name, engine="reference").cells() for name in names]
    cells = np.zeros((60, 24, 36), np.uint8)
    for world in cells:
        for left in (1, 13, 25)[: random.integers(2, 4)]:
            shape = np.rot90(shapes[random.integers(len(shapes))], random.integers(4))
            x, y = left + random.integers(4), 1 + random.integers(17)
            world[y : y + len(shape), x : x + shape.shape[1]] = shape
    atlas = atlas_of(cells, topology)
    populations = finish(atlas.reading(320)).populations.T  # a glider is back on the torus after 288
    proved = []
    for world, later in zip(cells, populations, strict=True):
        forecast = forecast_of(ferment.life(cells=world, topology=topology, engine="reference"))
        proved.append(forecast is not None)
        if forecast is None:
            assert repeating_from(later, 4)
        else:
            assert np.array_equal(later, sum(each[np.arange(1, 321) % len(each)] for each in forecast.populations))
    assert 5 < sum(proved) < 55


def atlas_of(cells, topology):
    worlds = [ferment.life(cells=each, topology=topology, engine="reference")._simulation for each in cells]
    return BatchAtlas.of(map(pack_world, worlds), worlds[0].shaders)


@pytest.mark.parametrize(
    ("rle", "rule", "options"),
    [
        ("bo$2bo$3o20$22b2o$22b2o!", "Life", "--size 40 --topology tube-x"),
        ("bo$2bo$3o!", "Life", "--size 50 --topology strip-x"),
        ("bo$2bo$3o20$22b2o$22b2o!", "AntiLife", ""),
        (".A$2.A$3A20$22.F!", "LifeHistory", ""),
        (".M$2.M$3M20$22.F!", "LifeSuper", ""),
        ("2B$2A140$2A$2B!", "/2/3", ""),
    ],
)
def test_other_kinds_of_world_wait_for_a_crash(rle, rule, options, saved):
    path = saved(rle, rule)
    words = f"{path} {options} --engine reference"
    found = run(f"{words} --steps 240")
    cli("run", *words.split(), "--steps", 240, "--stats", path.with_suffix(".csv"))
    populations = np.genfromtxt(path.with_suffix(".csv"), delimiter=",", names=True)["population"]
    assert found["lifespan"] == repeating_from(populations, 4) > 60


@pytest.mark.parametrize("source", ["bug", "brain-ship", "glider --rule AntiLife", "glider --size 9 --topology tube-x"])
def test_a_spaceship_of_any_family_has_settled(source):
    assert [run(f"{source} --engine reference")[key] for key in ("generation", "lifespan")] == [60, 0]


def test_a_twisted_grid_settles_only_when_its_cells_repeat():
    found = run("glider --size 12 --topology klein-x --engine reference")
    assert (found["generation"], found["lifespan"]) == (96, 0)


def test_a_signal_on_a_wire_is_waited_for(saved):
    found = run(f"{saved('BA128C!', 'WireWorld')} --engine reference")
    assert (found["generation"], found["lifespan"]) == (131, 130)  # its tail has left the last of 130 cells


def test_a_birth_that_an_erasable_mark_holds_off_is_no_repeat(saved):
    """The fourth cell of a block is in state 8, which the wall erases. A generation later the cell is born."""
    world = ferment.load(saved("2A$AH$2.F!", "LifeSuper"), engine="reference")
    assert ferment.census(world) == {"zz_UNSETTLED": 1}
    assert [ferment.identify(world, 9)[key] for key in ("kind", "period")] == ["oscillator", 2]
    assert world.run(3)["population"].tolist() == [3, 3, 4, 3]


def test_oscillators_whose_cells_would_take_long_to_repeat():
    world = ferment.life(cells=GLIDER, topology="open")
    for number, name in enumerate(("pentadecathlon", "figure-eight", "xp14_j9d0d9j"), 1):  # together 840
        world.paint(-40 * number, 0, ferment.load(name, engine="reference").cells())
    assert ferment.identify(world, 1800)["lifespan"] == 0


def test_steady_periods():
    times = np.arange(400)
    assert [steady_period(times % 7, order) for order in (1, 2)] == [7, 7]
    assert [steady_period(times % 7 + times, order) for order in (1, 2)] == [0, 7]
    assert [steady_period(times % 7 + times**2, order) for order in (2, 3)] == [0, 7]
    assert steady_period(np.append(times % 7, 9), 1) == 0


# What Ferment 0.1 stored


def test_a_guess_in_a_checkpoint_is_not_kept(saved, tmp_path):
    """It had stopped at generation 300, with the lifespan 0."""
    checkpoint = shutil.copy(RELEASED / "guessed-v4.ferment", tmp_path)
    for _ in range(2):
        found = run(f"{saved(TWO_GLIDERS)} --checkpoint {checkpoint}")
        assert (found["generation"], found["lifespan"]) == (400, 400)


def test_a_table_in_such_a_checkpoint_is_counted_afresh(saved, tmp_path):
    checkpoint = shutil.copy(RELEASED / "guessed-wire-v4.ferment", tmp_path)
    assert run(f"{saved('BA398C!', 'WireWorld')} --engine reference --checkpoint {checkpoint}")["lifespan"] == 400


def test_a_sweep_says_that_it_holds_guesses(tmp_path):
    plan = plan_of(tmp_path, "source: glider\nsteps: 1\nseed: 1\nuntil: settled\n")
    run_here(plan, tmp_path / "out")
    manifest = json.loads((tmp_path / "out/manifest.json").read_text())
    manifest["made_with"][0]["versions"]["ferment"] = "0.1.0"
    (tmp_path / "out/manifest.json").write_text(json.dumps(manifest))
    with pytest.warns(ferment.FermentWarning, match="could stop before a world had settled"):
        run_here(plan, tmp_path / "out")
