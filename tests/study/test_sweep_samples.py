"""A sweep's `sample`: how its points are spread, and that a folder keeps them."""

import json
from collections import Counter

import pytest

import ferment
from ferment.formats.documents.sweep import Sample
from ferment.study.sweep import plan as planning
from ferment.study.sweep.sampled_points import draw_points
from tests.study.sweeps import plan_of, report_of, rows_of, run_here

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # as Sobol gives for a count that is no power of two

SAMPLE = """\
source: revolution
size: 21x20
steps: 1
sample:
  points: 5
  ranges:
    fear_factor: [0, 4]
    max_fear: [8, 24]
"""


@pytest.mark.parametrize(("method", "count"), [("latin", 1), ("latin", 200), ("latin", 10_000), ("sobol", 256)])
@pytest.mark.parametrize(("low", "high"), [(0.0, 4.0), (-3e-7, 1e-7), (1000.00001, 1000.001), (0.0, 5e9)])
def test_each_stratum_has_one_point_after_rounding(method, count, low, high):
    values = [each["a"] for each in draw_points(Sample(method, count, {"a": (low, high)}, {}), 1, ())]
    assert sorted(int((value - low) / (high - low) * count) for value in values) == list(range(count))


@pytest.mark.parametrize(("method", "spread"), [("latin", 0), ("sobol", 4), ("random", 60)])
def test_whole_numbers_are_equally_likely_and_floats_are_short(method, spread):
    points = draw_points(Sample(method, 1000, {"n": (-2.0, 2.0), "a": (0.0, 4.0)}, {}), 1, ["n"])
    counts = Counter(each["n"] for each in points)
    assert sorted(counts) == [-2, -1, 0, 1, 2] and all(abs(count - 200) <= spread for count in counts.values())
    assert sum(len(repr(each["a"])) for each in points) < 6 * len(points)


@pytest.mark.parametrize("method", ["latin", "sobol", "random"])
def test_points_follow_from_the_seed(method, tmp_path):
    first, again, other = (plan_of(tmp_path, f"{SAMPLE}  method: {method}\nseed: {seed}") for seed in (1, 1, 2))
    assert first.points == again.points != other.points
    assert (first.varied, len(first.points), first.file.crossed) == (["fear_factor", "max_fear"], 5, False)
    assert all(type(each["max_fear"]) is int and 0 < each["fear_factor"] < 4 for each in first.points)


def test_equal_points_are_allowed(tmp_path):
    plan = plan_of(tmp_path, "source: revolution\nsteps: 1\nsample: {points: 4, ranges: {max_fear: [8, 9]}}")
    assert sorted(each["max_fear"] for each in plan.points) == [8, 8, 9, 9]


@pytest.mark.parametrize("seed", ["", "seed: 1\n"])
def test_a_folder_resumes_with_its_own_points(seed, tmp_path, monkeypatch):
    out = tmp_path / "out"
    first = run_here(plan_of(tmp_path, SAMPLE + seed), out, most=2).plan
    monkeypatch.setattr(planning, "draw_points", lambda sample, seed, whole: draw_points(sample, seed ^ 1, whole))
    run_here(plan_of(tmp_path, SAMPLE + seed), out)
    rows = rows_of(out / "runs.csv")
    assert [{name: float(row[name]) for name in first.varied} for row in rows] == first.points
    run_here(first, tmp_path / "whole")
    assert rows == rows_of(tmp_path / "whole/runs.csv")


def test_a_folder_refuses_another_sample(tmp_path):
    out = tmp_path / "out"
    run_here(plan_of(tmp_path, SAMPLE), out, most=1)
    for other in (SAMPLE.replace("24]", "25]"), SAMPLE.replace(": 5", ": 6"), SAMPLE + "  method: sobol"):
        with pytest.raises(ferment.FermentError, match="another experiment: its sample has another"):
            run_here(plan_of(tmp_path, other), out)
    manifest = json.loads((out / "manifest.json").read_text())
    manifest["experiment"]["points"].pop()
    (out / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(ferment.FermentError, match="damaged"):
        run_here(plan_of(tmp_path, SAMPLE), out)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[0, 4]", "[0, 4000]", "line 7: fear_factor must be a number from"),
        ("[8, 24]", "[8, 23.5]", "line 8: max_fear must be a whole number"),
        ("[8, 24]", "[24, 8]", "line 8: .*lower end first"),
        ("[8, 24]", "[8, 8]", 'line 8: .*under "set:"'),
        ("[8, 24]", "[8, 16, 24]", "line 8: .*its two ends"),
        ("[8, 24]", "[8, many]", "line 8: max_fear must be a number"),
        ("max_fear", "max_feer", 'line 8: unknown parameter.*"max_fear"'),
        ("max_fear", "max_size", "line 8: max_size cannot be sampled"),
        ("steps: 1", "steps: 1\nset: {max_fear: 9}", "line 9: max_fear is given twice"),
        ("steps: 1", "steps: 1\nvary: {sight: 2}", 'line 5: give either "vary" or "sample"'),
        ("points: 5", "points: 10001", "line 5: points must be"),
        ("points: 5", "method: sobol", 'line 4: a sample needs "points"'),
        ("points: 5", "points: 5\n  method: sobel", 'line 6: .*Did you mean "sobol"'),
        ("steps: 1", "steps: 1\nmethod: sobol", 'line 4: method belongs under "sample:"'),
    ],
)
def test_a_bad_sample_is_refused_with_its_line(old, new, message, tmp_path):
    with pytest.raises(ferment.FermentError, match=message):
        plan_of(tmp_path, SAMPLE.replace(old, new))


def test_a_sample_gets_its_report(tmp_path):
    text = "source: life\nsize: 9\nsteps: 2\nseed: 1\nsample: {points: 3, ranges: {density: [10%, 50%]}}"
    plan = plan_of(tmp_path, text)
    assert f"--density {plan.points[0]['density']} " in report_of(plan, tmp_path / "out")


def test_only_numbers_can_be_sampled(tmp_path):
    with pytest.raises(ferment.FermentError, match="line 3: rule is no number"):
        plan_of(tmp_path, "source: life\nsteps: 1\nsample: {points: 2, ranges: {rule: [0, 1]}}")
