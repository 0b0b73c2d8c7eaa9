import json

import pytest

from ferment.formats.documents.sweep import read_sweep
from ferment.formats.library import built_in
from ferment.study.sweep.plan import SweepPlan
from tests.study.sweeps import CROWD, plan_of, sweep_file
from tests.support import ROOT, cli

LIFE = "source: life\nsteps: 5\n"


def test_every_combination_with_replicates_interleaved(tmp_path):
    plan = plan_of(tmp_path, CROWD)
    assert [tuple(point.values()) for point in plan.points] == [(0, 0), (0, 1), (4, 0), (4, 1)]
    runs = list(plan.runs())
    assert [(run.replicate, run.point) for run in runs] == [(r, p) for r in (1, 2, 3) for p in (1, 2, 3, 4)]
    assert len({run.seed for run in runs}) == 12
    assert [run.seed for run in runs[:1] + runs[4:5]] == [123788455565157, 75399608888094]  # for ever


def test_values_are_read_as_meant(tmp_path):
    text = LIFE + "vary:\n  density: {from: 10%, to: 5e-1, count: 5}\n  rule: [HighLife, 23/3]\n  size: [9, [4, 5]]\n"
    points = plan_of(tmp_path, "\ufeff" + text.replace("\n", "\r\n")).points
    assert [point["density"] for point in points[::4]] == [0.1, 0.2, 0.3, 0.4, 0.5]
    assert [(p["rule"], p["size"]) for p in points[1:3]] == [("B36/S23", "4x5"), ("B3/S23", "9x9")]


def test_listed_points_fall_back_on_set_and_the_source(tmp_path):
    content = {"source": "backfire", "steps": 1, "set": {"sight": 2}, "points": [{}, {"sight": 3}, {"reaction": 9}]}
    points = plan_of(tmp_path, json.dumps(content)).points
    assert [(point["sight"], point["reaction"]) for point in points] == [(2, 0), (3, 0), (2, 9)]


@pytest.mark.parametrize("name", built_in("sweeps"))
def test_the_shipped_studies_are_valid(name):
    plan = SweepPlan(read_sweep(built_in("sweeps")[name]))
    if name.startswith("claim-"):  # a trial against a control, and not a map
        assert plan.file.paired and plan.file.replicates >= 100 and len(plan.cases) > 1
        assert f"`{name}`" in (ROOT / "docs/revolution.md").read_text("utf-8")
    else:
        assert plan.total >= 400


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("30%", [0.3]),
        ("{from: 0.1, to: 0.3, step: 0.1}", [0.1, 0.2, 0.3]),
        ("{from: 0, to: 1, step: 40%}", [0, 0.4, 0.8]),
        ("{from: 0.3, to: 0.1, step: -0.1}", [0.3, 0.2, 0.1]),
        ("{from: 0.3, to: 0.1, step: 0.1}", [0.3, 0.2, 0.1]),
    ],
)
def test_one_value_or_a_range_with_a_step(written, values, tmp_path):
    assert [point["density"] for point in plan_of(tmp_path, LIFE + f"vary: {{density: {written}}}").points] == values


def test_a_paired_sweep_has_the_first_points_seeds_at_every_point(tmp_path):
    plain = [run.seed for run in plan_of(tmp_path, CROWD).runs() if run.point == 1]
    paired = plan_of(tmp_path, CROWD + "paired: true")
    assert [[run.seed for run in paired.runs() if run.point == point] for point in (1, 2, 3, 4)] == [plain] * 4


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("source: life\n", 1, 'needs "steps"'),
        (LIFE + "replicate: 3", 3, 'mean "replicates"'),
        (LIFE + "replicates: 0", 3, "from 1 to"),
        (LIFE + "version: 2\nnovelty: 1", 3, "Upgrade"),
        (LIFE + "density: 0.3", 3, 'under "set:"'),
        (LIFE + "vary:\n  densty: [0.1]", 4, 'mean "density"'),
        (LIFE + "vary:\n  density:\n  - 0.1\n  - 1.1", 6, "from 0 to 1"),
        (LIFE + "vary:\n  density: [0.1, 10%]", 4, "comes twice"),
        (LIFE + "vary:\n  density: []", 4, "no values"),
        (LIFE + "vary:\n  density: {from: 0, to: 1, step: 0}", 4, "never leads"),
        (LIFE + "vary:\n  density: {from: 0, to: 1, step: -1}", 4, "never leads"),
        (LIFE + "vary:\n  density: {from: 0, to: 1, step: 1e-9}", 4, "limit"),
        (LIFE + "vary:\n  density: {from: 0, to: 1, step: 1, count: 2}", 4, "either count or step"),
        (LIFE + "vary:\n  source: [life, glider]", 4, 'under "points:"'),
        (LIFE + "paired: maybe", 3, "true"),
        (LIFE + "events: []", 3, "belong to a point"),
        (LIFE + "points:\n- {name: a}\n- {name: a, density: 0.1}", 5, "names two points"),
        (LIFE + "points:\n- {name: a}\n- {name: b}", 5, "comes twice"),
        (LIFE + "points:\n- {name: a, set: {density: 0.1}}", 4, "beside its name"),
        (LIFE + "points:\n- {}\n- {source: revolution}", 5, "one model"),
        (LIFE + "points:\n- {}\n- {source: lfie}", 5, 'mean "life"'),
        (LIFE + "points:\n- events: {step: 6, set: {rule: B2/S}}", 4, "never comes"),
        (LIFE + "points:\n- events: {step: 1, set: {rule: B9/S}}", 4, "at most 8"),
        (LIFE + "vary:\n  density: {from: 0, to: 1}", 4, "count"),
        (LIFE + "vary:\n  density: {from: nan, to: 1, count: 2}", 4, "a number"),
        (LIFE + "vary:\n  rule: [B3/S23, B9/S]", 4, "at most 8"),
        (LIFE + "vary:\n  seed: [1, 2]", 4, "Each run gets its own"),
        (LIFE + "set: {density: 0.1}\nvary: {density: [0.2]}", 4, "twice, here and on line 3"),
        (LIFE + "vary: {density: [0.2]}\npoints: [{}]", 4, "not both"),
        (LIFE + "vary:\n  density: {from: 0, to: 1, count: 999}\n  size: {from: 1, to: 99, count: 99}", 3, "limit"),
        ("source: revolution\nsteps: 5\nvary:\n  max_fear: {from: 1, to: 2, count: 3}", 4, "whole number"),
        ("source: revolution\nsteps: 5\nvary:\n  size: [64, 8]", 4, "at least 20"),
        ("source: glider\nsteps: 5\nvary:\n  density: [0.1]", 4, "cells come from"),
        ("steps: 5\nsource: revolutoin", 2, 'mean "revolution"'),
    ],
)
def test_the_whole_file_is_checked_before_anything_is_run_or_written(text, line, cause, tmp_path):
    result = cli("sweep", sweep_file(tmp_path, text), "--out", tmp_path / "out")
    assert result.status == 2
    assert f"sweep.yaml, line {line}: " in result.err and cause in result.err
    assert not (tmp_path / "out").exists()
