"""The story that the rules must tell."""

import json

import numpy as np
import pytest

import ferment
from ferment.models.revolution.parameters import RevolutionParameters
from tests.models.revolution.stage import Stage, kinds
from tests.models.revolution.test_parity import state_checksum
from tests.support import cli


def run(*arguments):
    return json.loads(cli("run", *arguments, "--json").out)


def test_a_lone_red_dies(engine):
    world = Stage(engine, "R").world
    world.step(25)
    assert (world.stats()["outcome"], world.stats()["outcome_step"]) == ("revolution", 20)  # 60, at 3 a step


def test_an_unopposed_block_lasts(engine):
    world = Stage(engine, "RRR RRR RRR").world
    before = world.cells()
    world.step(100)
    assert np.array_equal(world.cells(), before)


def test_one_white_cannot_lay_siege(engine):
    options = {"base_allies": 0, "fear_factor": 0, "supporters": 1, "attackers": 1, "buildup": 1}
    world = Stage(engine, "RRR. RRRW RRR.", move_chance=0, strike_cost=255, **options).world
    world.step(30)
    assert (world.stats()["red"], world.stats()["white"]) == (9, 1)


def test_cells_come_and_go_only_by_counted_events(engine):
    # With no NEUTRAL, which a block tramples uncounted.
    world = ferment.revolution(
        size=(45, 38), seed=1, cluster_density=0.01, white_density=0.2, white_share=1, engine=engine
    )
    for _ in range(80):
        before = world.stats()
        world.step()
        now = world.stats()
        assert now["red"] - before["red"] == now["rebuilt"] - now["overthrown"] - now["decayed"]
        assert now["white"] - before["white"] == now["spawned"] - now["trampled"] - now["suppressed"] - now["countered"]


def test_there_is_no_directional_drift():
    # 1,600 copies of a scene with all the square's symmetries, each with its own draws.
    scene = np.pad(kinds("W.W.W.W ....... W.RRR.W ..RRR.. W.RRR.W ....... W.W.W.W"), 9)
    world = ferment.revolution(cells=np.tile(scene, (40, 40)), seed=1, wander=1, patience=1, collapse_ring=4)
    world.step(8)
    copies, offsets = world.cells().reshape(40, 25, 40, 25), np.arange(25) - 12
    for kind in (1, 2):
        for weights in (offsets[None, None, None, :], offsets[None, :, None, None]):
            moments = ((copies == kind) * weights).sum(axis=(1, 3)).ravel()
            assert moments.std() > 1
            assert abs(moments.mean()) < 3.5 * moments.std() / 40


@pytest.fixture(scope="module")
def baseline():
    return history({})


def history(changes):
    options = {"white_density": 0.2, "neutral_density": 0.05, "cluster_density": 0.02, "stress_rate": 0.05, **changes}
    with ferment.revolution(size=(46, 38), seed=1, **options) as world:
        world.step(25)
        return state_checksum(world)


@pytest.mark.parametrize("name", RevolutionParameters.settings())
def test_each_parameter_changes_some_run(name, baseline):
    setting = RevolutionParameters.settings()[name]
    assert any(history({name: value}) != baseline for value in (setting.least, setting.most))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "seeds", "outcome", "median"),
    [
        ("fear_factor=0", 15, "revolution", 65),
        ("white_density=0.15", 3, "revolution", 182),
        ("white_density=0.02", 3, "regime", 256),
    ],
)
def test_sharp_rows_of_the_outcome_table(setting, seeds, outcome, median):
    runs = [run("revolution", "--set", setting, "--seed", seed, "--steps", 3000) for seed in range(seeds)]
    assert [stats["outcome"] for stats in runs] == [outcome] * seeds
    assert 0.6 < np.median([stats["outcome_step"] for stats in runs]) / median < 1.6


def test_run_stops_on_the_step_of_the_outcome():
    stopped, on = run("scattered", "--steps", 70), run("scattered", "--steps", 70, "--past-outcome")
    assert stopped["generation"] == stopped["outcome_step"] == on["outcome_step"] == 62
    assert (on["generation"], on["outcome"]) == (70, "revolution")
    assert cli("run", "fortress", "--steps", 5).err == "Undecided: RED has a block standing.\n"


def test_the_fortress_stands_by_fear():
    assert run("fortress", "--steps", 200)["red"] == 81
    assert run("fortress", "--steps", 200, "--set", "fear_factor=0")["outcome"] == "revolution"


def test_backfire_ends_in_revolution_with_more_white():
    start, end = run("backfire", "--steps", 0), run("backfire", "--steps", 1000)
    assert end["outcome"] == "revolution"
    assert end["white"] > 1.2 * start["white"]


@pytest.mark.parametrize(
    ("picture", "fields", "words"),
    [
        ("WWRRRR WWRRR.", {}, "WHITE, afraid: sees 6 RED, needs 15 allies, has 3"),
        ("WW WW", {}, "WHITE, bold: sees 0 RED, needs 3 allies, has 3"),
        ("RRR RRR RRR", {"energy": 7, "siege": 2}, "RED, legitimate: energy 7, under siege for 2 of 3 steps"),
        ("RR", {"timer": 5, "spent": 1}, "RED, loose: energy 100, timer 5, has made its one kill"),
        ("NR WR", {}, "NEUTRAL: beside 2 RED and 1 WHITE; joins the larger side at 3 RED or 4 WHITE"),
    ],
)
def test_explanations(engine, picture, fields, words):
    assert Stage(engine, picture, fields, at=(0, 0)).simulation.reader.explanation(0, 0).get() == words


def test_limits():
    for options in ({"size": 19}, {"sight": 9}, {"reaction": 63}, {"supporters": 0}, {"patience": 1.5}, {"rule": "B3"}):
        with pytest.raises(ferment.FermentError, match=next(iter(options))):
            ferment.revolution(**options)
