"""The running totals, the counts of bold and afraid WHITE, and the run summary that is made of them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.models import MODELS
from ferment.models.revolution.fields import EVENT_COUNTS
from tests.formats.test_released import RELEASED
from tests.models.revolution.stage import Stage
from tests.study.sweeps import rows_of
from tests.support import cli

EVENTS = [statistic.name for statistic in EVENT_COUNTS]
CROWDED = {"white_density": 0.25, "neutral_density": 0.1, "cluster_density": 0.015, "legitimacy": 3}
MODEL = MODELS["revolution"]


@pytest.mark.parametrize(("size", "topology"), [((45, 37), "torus"), ((38, 51), "plane")])
def test_totals_sum_every_step_and_account_for_every_cell(engine, size, topology):
    options = {"size": size, "topology": topology, "seed": 1, "engine": engine, **CROWDED}
    options |= {"rebuild_chance": 0.5, "collapse_ring": 5, "legitimacy": 8}
    rows = ferment.revolution(**options).run(40)
    uncounted = ferment.revolution(**options)
    uncounted.step(40)
    last = uncounted.stats()
    for name in EVENTS:
        assert last[f"total_{name}"] == rows[name].sum() > 0
    assert (last["peak_red"], last["totals_from"]) == (rows["red"].max(), 0)
    assert 0 < last["total_converted_red"] < last["total_converted"]

    red_lost, red_gained, white_lost, white_gained = MODEL.outcomes.summary(
        last | {"outcome": "regime"}, rows.get
    ).tallies
    assert red_gained.total - red_lost.total == last["red"] - rows["red"][0]
    assert white_gained.total - white_lost.total == last["white"] - rows["white"][0]


@pytest.mark.parametrize("topology", ["torus", "plane"])
def test_bold_and_afraid_are_of_the_cells_as_they_stand(engine, topology):
    world = ferment.revolution(size=(45, 37), topology=topology, seed=2, engine=engine, **CROWDED)
    changes = [
        world.step,
        world.step,
        lambda: world.set(base_allies=6),
        lambda: world.paint(36, 30, np.full((7, 9), 2)),
    ]
    for change in changes:
        change()
        stats = world.stats()
        assert 0 < stats["bold"] == world.field("bold").sum() < stats["white"]
        assert stats["afraid"] == stats["white"] - stats["bold"]


def test_a_total_carries_past_32_bits(engine):
    world = ferment.revolution(size=(45, 37), seed=1, engine=engine, **CROWDED)
    start = 3 * 2**32 - 1
    simulation = world._simulation
    simulation.writer.set_values(simulation.reader.values() | {f"total_{name}": start for name in EVENTS})
    rows = world.run(25)
    assert [world.stats()[f"total_{name}"] for name in EVENTS] == [start + rows[name].sum() for name in EVENTS]


def test_the_peak_counts_red_that_fell_in_the_first_step(engine):
    world = Stage(engine, "R.R.R", legitimacy=1).world
    world.step()
    assert (world.stats()["red"], world.stats()["peak_red"]) == (0, 3)


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_snapshot_counts_from_where_it_resumes_and_says_so(version, tmp_path):
    old = RELEASED / f"revolution-v{version}.ferment"
    cli("run", old, "--steps", 6, "--out", tmp_path / "new.ferment")
    result = cli("run", tmp_path / "new.ferment", "--steps", 4, "--json")
    stats = json.loads(result.out)
    assert stats["total_spawned"] == ferment.load(old).run(10)["spawned"][1:].sum() > 0
    assert (stats["totals_from"], "Totals count from step 30," in result.err) == (30, True)


def test_rows_from_before_the_totals_are_carried_on_twice(tmp_path):
    saved, csv_file = (shutil.copy(RELEASED / f"progress-v2.{end}", tmp_path) for end in ("ferment", "csv"))
    command = "run", "revolution", "--size", 40, "--seed", 1, "--stats", csv_file, "--checkpoint", saved
    assert [cli(*command, "--steps", steps).status for steps in (3, 4)] == [0, 0]
    rows = rows_of(Path(csv_file))
    assert [row["generation"] for row in rows] == list("01234")
    assert [row["totals_from"] for row in rows] == ["", "", "2", "2", "2"]


def summary_of(steps, red, **last):
    stats = ferment.revolution(size=20, engine="reference").stats()
    stats |= {"generation": steps[-1], "red": red[-1], "peak_red": max(red), **last}
    lines = {"generation": np.array(steps), "red": np.array(red), "stress": np.array(steps) / 1000}
    return MODEL.outcomes.verdict(stats), MODEL.outcomes.summary(stats, lines.get)


def test_the_turning_point_is_where_the_calm_ends():
    steps = [0, 100, 200, 300, 310, 320, 400, 500]
    red = [150, 150, 141, 141, 100, 30, 9, 0]
    _, summary = summary_of(steps, red, outcome="revolution", outcome_step=500)
    assert summary.turning_point == 300
    assert "held for 320 steps" in summary.overview
    assert (
        summary.turning_point_text == "RED then fell from 141 to 30 in 20 steps, while stress went from 0.30 to 0.32."
    )


def test_a_regime_turns_at_its_weakest_and_later_steps_do_not_count():
    _, summary = summary_of([0, 10, 20, 30, 40], [90, 40, 60, 900, 5], outcome="regime", outcome_step=30)
    assert (summary.turning_point, summary.turning_point_text) == (10, "RED was at its weakest, with 40.")


def test_a_lingering_block_does_not_hide_the_fall():
    verdict, summary = summary_of([0, 50, 60, 900], [90, 90, 9, 9], legitimate=9)
    assert verdict == "Most of RED has fallen: 9 of 90 are left, and a block still stands."
    assert summary.turning_point == 50
    assert summary_of([0, 900], [90, 30], legitimate=27) == ("Undecided: RED has a block standing.", None)


def test_a_run_that_was_opened_late_tells_only_what_it_knows():
    _, summary = summary_of([400, 401, 402, 403], [90, 90, 50, 9], peak_red=99)
    assert (summary.turning_point, "Only the steps from 400," in summary.turning_point_text) == (401, True)
    _, summary = summary_of([500, 501], [9, 9], peak_red=99)
    assert (summary.overview, summary.turning_point) == ("", None)
