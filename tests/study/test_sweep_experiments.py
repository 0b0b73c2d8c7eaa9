"""Named points with their own sources and events, paired differences, and a user's own measure."""

import json
import math
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from scipy import stats

import ferment
from ferment.formats.documents.sweep import read_sweep
from ferment.study.sweep.plan import SweepPlan
from ferment.study.sweep.public import as_arrays
from ferment.study.sweep.report import figures, intervals
from ferment.study.sweep.report.summary import summarise
from tests.study.sweeps import commands_in, plan_of, report_of, rows_of, run_here, sweep_file
from tests.support import ROOT, cli, python

CROWD = "model: revolution\nsize: 25x22\nparameters: {white_density: 0.2, cluster_density: 0.015}\n"
PAIRED = """\
source: crowd.yaml
steps: 12
replicates: 3
seed: 1
paired: true
series: 2
points:
  - name: control
  - name: <b>no fear</b>
    events: [{step: 6, set: {fear_factor: 0}, fill: {at: [1, 1], size: 9x9, value: WHITE}}]
  - {name: plane, source: plane.yaml, sight: 2}
"""
SOUP = "source: life\nsize: 17x12\nsteps: 3\nreplicates: 2\nseed: 5\nvary: {density: [0.2, 0.4]}\n"


@pytest.fixture
def sources(tmp_path):
    sweep_file(tmp_path, CROWD, "crowd.yaml")
    sweep_file(tmp_path, CROWD + "topology: plane\n", "plane.yaml")


def charts_of(folder):
    return {chart.name: chart.figure for chart in figures.charts(folder, summarise(folder))}


def pairs(both, only_ours, only_theirs, neither):
    counts = both, only_ours, only_theirs, neither
    return np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)


def test_a_paired_share_against_worked_values():
    assert intervals.paired_share(*pairs(36, 12, 2, 0)) == pytest.approx((0.2, 0.0569, 0.3404), abs=1e-4)
    assert intervals.paired_share(*pairs(20, 12, 2, 16)) == pytest.approx((0.2, 0.0562, 0.3292), abs=1e-4)
    assert intervals.paired_share(*pairs(0, 24, 0, 0)) == pytest.approx((1, 0.805, 1), abs=1e-3)


def test_an_interval_stops_at_what_is_possible():
    assert intervals.mean([0, 0, 90]).low < -90
    assert intervals.mean([0, 0, 90], (0, 100)) == (30, 0, 100)


def test_a_paired_sweep_shares_its_seeds_and_reports_differences(sources, tmp_path, monkeypatch):
    out = tmp_path / "out"
    page = report_of(plan_of(tmp_path, PAIRED), out)
    runs = rows_of(out / "runs.csv")
    control, treated, plane = runs[:3], runs[3:6], runs[6:]
    assert len({run["seed"] for run in runs}) == len({run["seed"] for run in control}) == 3
    assert [(run["name"], run["source"]) for run in runs[::4]] == [
        ("control", "crowd.yaml"),
        ("<b>no fear</b>", "crowd.yaml"),
        ("plane", "plane.yaml"),
    ]
    for replicate in (1, 2, 3):  # the two are one run until the event
        ours, theirs = (rows_of(out / f"series/{point}-{replicate}.csv") for point in (1, 2))
        same = [our | {"point": ""} == their | {"point": ""} for our, their in zip(ours[:4], theirs, strict=False)]
        assert same == [True, True, True, False]

    whites = [[int(run["final_white"]) for run in point] for point in (treated, control)]
    expected = stats.ttest_rel(*whites).confidence_interval()
    first, second, _ = rows_of(out / "summary.csv")
    found = [float(second[f"final_white_difference{end}"]) for end in ("_low", "", "_high")]
    assert found == pytest.approx([expected.low, sum(expected) / 2, expected.high])
    assert first["final_white_difference"] == ""
    assert 0 <= float(second["final_red_low"]) <= float(second["final_red_high"]) <= 25 * 22

    assert {"differences", "series"} <= {path.stem for path in (out / "figures").iterdir()}
    assert "<b>no fear" not in page and "&lt;b&gt;no fear" in page
    monkeypatch.chdir(out)
    for command, run in zip(commands_in(page), (control[0], treated[0], plane[0]), strict=True):
        again = json.loads(cli("run", *command, "--steps", 12, "--json").out)
        assert all(run[f"final_{name}"] == str(again[name]) for name in ("seed", "red", "white", "stress"))


def test_a_points_picture_is_of_its_first_run(tmp_path):
    plan = plan_of(tmp_path, SOUP)
    run_here(plan, tmp_path / "out")
    for point, density in ((1, 0.2), (2, 0.4)):
        world = ferment.life(size=(17, 12), density=density, seed=plan.run(point, 1).seed)
        world.step(3)
        picture = Image.open(tmp_path / f"out/points/{point}.png")
        assert picture.tobytes() == world.image(picture.size, "no-glow").tobytes()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("paired: true", "paired: no", "paired"),
        ("step: 6", "step: 7", "events differ"),
        ("plane.y", "crowd.y", "differ"),
    ],
)
def test_a_folder_refuses_another_experiment_but_takes_new_names(old, new, cause, sources, tmp_path):
    run_here(plan_of(tmp_path, PAIRED), tmp_path / "out", most=3)
    with pytest.raises(ferment.FermentError, match=cause):
        run_here(plan_of(tmp_path, PAIRED.replace(old, new)), tmp_path / "out")
    run_here(plan_of(tmp_path, PAIRED.replace("control", "as it was")), tmp_path / "out", most=1)
    assert [run["name"] for run in rows_of(tmp_path / "out/runs.csv")[:2]] == ["as it was"] * 2


def test_every_plot_of_runs_from_a_snapshot_counts_from_it(sources, tmp_path):
    cli("run", tmp_path / "crowd.yaml", "--seed", 1, "--steps", 20, "--out", tmp_path / "late.ferment")
    text = "source: late.ferment\nsteps: 6\nseries: 2\npoints: [{}, {events: {step: 24, set: {sight: 1}}}]"
    charts = charts_of(run_here(plan_of(tmp_path, text), tmp_path / "out"))
    for axes in (*charts["series"].axes, *charts["survival"].axes):
        assert (axes.get_xlabel(), axes.get_xlim()) == ("steps since generation 20", (0, 6))
    control, _, mark = charts["series"].axes[1].lines
    assert mark.get_xdata()[0] == 4
    whites = ferment.load(tmp_path / "late.ferment", seed=plan_of(tmp_path, text).run(1, 1).seed).stats()["white"]
    assert control.get_ydata()[0] == whites


def test_many_points_are_sorted_and_labelled_by_what_sets_them_apart(tmp_path):
    densities = [0.3, 0.1, 0.9, 0.5, 0.7, 0.2, 0.8, 0.4, 0.6]
    points = [{"density": density} for density in densities]
    text = json.dumps({"source": "life", "size": 40, "steps": 0, "seed": 1, "set": {"rule": "B2/S"}, "points": points})
    text = text.replace('"density": 0.3}', '"density": 0.3, "name": "mine"}')
    axes = charts_of(run_here(plan_of(tmp_path, text), tmp_path / "out"))["means"].axes[0]
    expected = ["mine" if density == 0.3 else f"density {density}" for density in sorted(densities, reverse=True)]
    assert [label.get_text() for label in axes.get_yticklabels()] == expected


def test_a_measure_adds_columns_of_each_kind(tmp_path):
    def measure(world):
        left = world.cells()[:, :8].sum()
        return {"left": left, "even": left % 2 == 0, "word": "=1+1", "rare": left if left > 25 else None}

    plan = plan_of(tmp_path, SOUP)
    assert "Your measure" in report_of(plan, tmp_path / "out", measure)
    table = as_arrays(run_here(plan, tmp_path / "out", measure=measure))
    worlds = [
        ferment.life(size=(17, 12), density=density, seed=int(seed), engine="reference")
        for density, seed in zip(table["density"], table["seed"], strict=True)
    ]
    for number, world in enumerate(worlds):
        world.step(3)
        found = {name: table[name][number] for name in ("left", "even", "word", "rare")}
        assert found | {"rare": None if math.isnan(found["rare"]) else found["rare"]} == measure(world)
    assert float(rows_of(tmp_path / "out/summary.csv")[0]["left_mean"]) == table["left"][:2].mean()

    with pytest.raises(ferment.FermentError, match="measure"):
        run_here(plan_of(tmp_path, SOUP.replace("tes: 2", "tes: 3")), tmp_path / "out", measure=lambda world: {})


@pytest.mark.parametrize(
    ("measure", "cause"),
    [
        (lambda world: 1 / 0, "raised ZeroDivisionError in .*test_sweep_experiments.py, line"),
        (lambda world: 3, "must return a dict"),
        (lambda world: {"cells": world.cells()}, "returned a ndarray"),
        (lambda world: {"density": 1}, "own columns use"),
        (lambda world: {"=cmd": 1}, "plain text"),
    ],
)
def test_a_faulty_measure_fails_its_run_with_the_cause(measure, cause, tmp_path):
    run_here(plan_of(tmp_path, SOUP), tmp_path / "out", most=1, measure=measure)
    [run] = rows_of(tmp_path / "out/runs.csv")
    assert run["outcome"] == "error" and re.search(cause, run["error"])


def test_a_plain_script_measures_on_dasks_workers(tmp_path):
    """With no `if __name__` guard, and a first measure that is faulty."""
    sweep_file(tmp_path, SOUP)
    script = """\
import os, ferment
SCALE = 2
def measure(world):
    return {"twice": SCALE * world.cells().sum(), "process": os.getpid()}
try:
    ferment.sweep("sweep.yaml", "out", lambda world: world.nothing, workers=1, engine="reference")
except ferment.FermentError as error:
    print(error)
runs = ferment.sweep("sweep.yaml", "out", measure, workers=1, engine="reference")
print((runs["twice"] == 2 * runs["final_population"]).sum(), os.getpid() in runs["process"])
"""
    result = python(sweep_file(tmp_path, script, "script.py"), cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    complaint, answer = result.stdout.splitlines()
    assert ("measure raised AttributeError" in complaint, answer) == (True, "4 False")
    assert (tmp_path / "out/report.html").exists()


@pytest.mark.filterwarnings("ignore:.*other shaders")
def test_a_released_paired_folder_resumes(tmp_path):
    released = shutil.copytree(ROOT / "tests/formats/released/paired-v1", tmp_path / "released")
    plan = SweepPlan(read_sweep(released / "sweep.yaml"))
    stored = rows_of(released / "runs.csv")
    assert (len(stored), run_here(plan, released).done) == (4, 6)
    run_here(plan, tmp_path / "fresh")
    resumed, fresh = rows_of(released / "runs.csv"), rows_of(tmp_path / "fresh/runs.csv")
    assert all(row in resumed for row in stored)
    assert all(ours.items() <= theirs.items() for ours, theirs in zip(resumed, fresh, strict=True))
