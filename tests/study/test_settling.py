import json
from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.study.sweep import worker
from ferment.study.sweep.worker import Job, perform, perform_all
from tests.cli.test_plan import interrupted  # noqa: F401
from tests.study.sweeps import plan_of, report_of, rows_of, run_here, sweep_file
from tests.support import GLIDER, cli


def by_brute_force(world, steps):
    """The lifespan, if the cells repeat in place, and the activity, straight from their definitions."""
    frames = [world.cells()]
    for _ in range(steps):
        world.step()
        frames.append(world.cells())
    activity = np.mean(frames[-1] != frames[-3])
    periods = [period for period in range(1, steps) if np.array_equal(frames[-1], frames[-1 - period])]
    if not periods:
        return None, activity
    populations = [np.count_nonzero(frame) for frame in frames]
    breaks = [at + 1 for at in range(steps + 1 - periods[0]) if populations[at] != populations[at + periods[0]]]
    return max(breaks, default=0), activity


def run(words):
    result = cli("run", *words.split(), "--until-settled", "--json")
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_the_r_pentomino():
    world = ferment.load("r-pentomino")
    found = ferment.identify(world)
    assert (found["kind"], found["lifespan"], world.generation) == ("unsettled", 1103, 0)
    assert ferment.identify(world, 1100)["lifespan"] is None
    result = run("r-pentomino")
    assert (result["lifespan"], result["population"], result["generation"]) == (1103, 116, 1200)


@pytest.mark.parametrize(("topology", "size"), [("torus", (11, 13)), ("plane", (35, 9))])
def test_lifespan_and_activity_are_what_they_are_said_to_be(topology, size):
    rules = ["Life"] * 8 + ["HighLife", "/2/3", "34 Life", "B3/S012345678"]
    worlds = ferment.batch(size=size, topology=topology, seed=range(len(rules)), rule=rules)
    found = worlds.identify(90)
    expected = []
    for seed, rule in enumerate(rules):
        expected.append(
            by_brute_force(ferment.life(rule, size=size, topology=topology, seed=seed, engine="reference"), 90)
        )
    assert found["activity"].tolist() == [activity for _, activity in expected]
    in_place = [index for index, kind in enumerate(found["kind"]) if kind != "spaceship"]
    assert [found["lifespan"][index] for index in in_place] == [expected[index][0] for index in in_place]
    assert len(set(found["lifespan"])) > 4


@pytest.mark.parametrize(("topology", "size"), [("torus", (7, 6)), ("torus", (4, 34)), ("plane", (9, 7)), ("open", 4)])
def test_a_batch_is_identified_as_the_reference_is_alone(topology, size):
    rules = ["Life"] * 10 + ["/2/3", "/2/3", "B013/S23", "AntiLife", "B2/S34H", "tlife", "B2/S0"]
    options = {"size": size, "topology": topology, "density": 0.45}
    found = ferment.batch(seed=range(len(rules)), rule=rules, **options).identify(61)
    for seed, rule in enumerate(rules):
        alone = ferment.identify(ferment.life(rule, seed=seed, engine="reference", **options), 61)
        assert {key: column[seed] for key, column in found.items()} == alone, rule
    assert len(set(found["kind"])) > 2


@pytest.mark.parametrize("topology", ["torus", "open"])
def test_a_spaceship_is_found_beside_worlds_that_only_hold_one(topology):
    cells = np.zeros((4, 37, 35), np.uint8)
    cells[:, 30:33, 30:33] = GLIDER
    cells[1, 2:4, 20:22] = 1  # a block that it passes
    cells[2, 5, 5] = 1  # a cell that dies
    cells[3, 9:12, 30:33] = GLIDER
    found = ferment.batch(cells=cells, topology=topology).identify(110)
    assert found["kind"].tolist() == ["spaceship", "unsettled", "spaceship", "spaceship"]
    passing = 0 if topology == "open" else None  # round the torus, it hits the block in a later lap
    assert (found["generation"].tolist(), found["lifespan"].tolist()) == ([0, None, 1, 0], [0, passing, 1, 0])
    assert ferment.identify(ferment.life(cells=cells[0], topology=topology), 10**12)["period"] == 4


def test_activity_tells_a_frozen_rule_from_a_boiling_one():
    frozen, boiling = ferment.batch(size=(33, 31), seed=1, rule=["B3/S012345678", "B1357/S1357"]).identify(50)[
        "activity"
    ]
    assert (frozen, round(boiling, 1)) == (0, 0.5)


def test_empty_space_that_comes_to_life_is_no_death():
    world = ferment.life("R2,C3,M0,S0..24,B0..0,NM", size=9, density=0, engine="reference")
    assert [ferment.identify(world)[key] for key in ("kind", "lifespan")] == ["still life", 1]


@pytest.mark.parametrize(
    ("words", "generation", "lifespan"),
    [
        ("diehard", 130, 130),
        ("blinker", 2, 0),
        ("glider --size 9", 36, 0),
        ("glider", 60, 0),
        ("glider --steps 110", 60, 0),
        ("gosper-gun --steps 130", 130, None),
        ("glider --size 9 --topology plane --steps 0", 0, None),
        ("--size 9 --density 0", 0, 0),
    ],
)
def test_a_run_stops_where_it_has_settled(words, generation, lifespan, engine):
    result = run(f"{words} --engine {engine}")
    assert (result["generation"], result["lifespan"]) == (generation, lifespan)


def test_it_waits_for_the_last_event(tmp_path, engine):
    (tmp_path / "late.yaml").write_text("events: [{step: 70, set: {rule: B/S}}]\n")
    result = run(f"block --events {tmp_path / 'late.yaml'} --engine {engine}")
    assert (result["generation"], result["lifespan"]) == (71, 71)


def test_refusals(tmp_path):
    for words, status, message in (
        ("run revolution --size 20 --until-settled", 2, "works on Life"),
        ("run glider", 2, "needs --steps"),
        ("run glider --until-settled --max-size 5 --steps 0", 0, "has not settled in 0 generations"),
        ("run gosper-gun --until-settled --max-size 40", 1, "limit of 40 a side"),
    ):
        result = cli(*words.split())
        assert (result.status, message in result.err) == (status, True), result.err
    for text, message in (("life\nuntil: dawn", "line 2.*settled"), ("revolution\nuntil: settled", "line 2.*random")):
        with pytest.raises(ferment.FermentError, match=message):
            plan_of(tmp_path, f"source: {text}\nsteps: 5\n")


@pytest.mark.parametrize(
    ("source", "stop"), [("--size 5 --seed 20 --topology open", 200), ("--size 17x9 --seed 2", 20)]
)
def test_a_resumed_run_ends_like_a_whole_one(source, stop, interrupted, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    whole = run(f"{source} --stats whole.csv --every 50") | {"seconds": 0}
    words = f"{source} --stats parts.csv --every 50 --checkpoint c.ferment"
    assert json.loads(interrupted(stop, f"{words} --until-settled --json").out)["lifespan"] is None
    assert (whole["generation"] > stop, whole["lifespan"] is None) == (True, False)
    for _ in range(2):  # the second finds it done
        assert run(words) | {"seconds": 0} == whole
    assert Path("parts.csv").read_text() == Path("whole.csv").read_text()

    cli("run", *source.split(), "--steps", 5, "--checkpoint", "plain.ferment")
    result = cli("run", *source.split(), "--until-settled", "--checkpoint", "plain.ferment")
    assert (result.status, "made without --until-settled" in result.err) == (2, True)


# Sweeps

SOUPS = """\
source: life
steps: 70
replicates: 2
seed: 1
series: 25
points:
  - {size: 9x7}
  - {size: 9x7, rule: /2/3}
  - {size: 35x5, topology: plane}
  - {size: 4, topology: open}
  - {size: 5, topology: open, rule: B013/S23}
  - {size: 9x7, events: [{step: 9, set: {rule: HighLife}}]}
"""


@pytest.mark.parametrize("until", ["", "until: settled\n"])
def test_runs_that_share_an_atlas_give_the_rows_of_the_reference(until, tmp_path, monkeypatch):
    def measure(world):
        return {"cells": world.cells().tobytes().hex(), "at": str(world.bounds), "later": world.run(1)["population"][1]}

    plan = plan_of(tmp_path, SOUPS + until)
    runs = list(plan.runs())
    expected = [perform(Job.of(plan, "reference", measure), run, lambda: False) for run in runs]
    alone = []

    run_alone = worker._run_alone
    monkeypatch.setattr(worker, "_run_alone", lambda *arguments: alone.append(1) or run_alone(*arguments))
    found = perform_all(Job.of(plan, "gpu", measure), runs, lambda: False)
    assert [each._replace(renderer="") for each in found] == [each._replace(renderer="") for each in expected]
    assert (len(alone), [each.error for each in found]) == (2, [""] * 12)
    assert (len({each.steps for each in found}) > 3) == bool(until)


def test_a_sweep_until_settled(tmp_path):
    text = "source: life\nsize: 11x9\nsteps: 40\nreplicates: 6\nseed: 1\nuntil: settled\n"
    text += "vary: {rule: [Life, B1357/S02468]}\n"
    runs = ferment.sweep(sweep_file(tmp_path, text), tmp_path / "out", workers=1)
    found = ferment.batch(size=(11, 9), seed=runs["seed"], rule=runs["rule"]).identify(40)["lifespan"]
    assert np.array_equal(runs["lifespan"], found.astype(float), equal_nan=True)
    lives = runs["lifespan"][:6]
    summary = rows_of(tmp_path / "out/summary.csv")[0]
    assert (int(summary["settled"]), float(summary["lifespan_mean"])) == (
        np.isfinite(lives).sum(),
        pytest.approx(np.nanmean(lives)),
    )
    assert "Lifespans" in report_of(plan_of(tmp_path, text), tmp_path / "alone")
    assert rows_of(tmp_path / "alone/runs.csv") == rows_of(tmp_path / "out/runs.csv")
    with pytest.raises(ferment.FermentError, match='it has until "settled", not null'):
        run_here(plan_of(tmp_path, text.replace("until: settled\n", "")), tmp_path / "out")


def test_a_measure_may_be_called_lifespan_where_the_sweep_has_none(tmp_path):
    plan = plan_of(tmp_path, "source: life\nsize: 5\nsteps: 1\n")
    run_here(plan, tmp_path / "out", measure=lambda world: {"lifespan": 7})
    assert rows_of(tmp_path / "out/runs.csv")[0]["lifespan"] == "7"
