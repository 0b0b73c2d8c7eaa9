"""Rounding, the times to a stop condition, and the ranking of a sample's parameters."""

import math
import re

import numpy as np
import pytest
from scipy import stats

from ferment.study.sweep.report import figures, intervals, sensitivity
from ferment.study.sweep.report.intervals import Estimate
from ferment.study.sweep.report.page import write_report
from ferment.study.sweep.report.rounding import interval_text, told_apart, value_text
from ferment.study.sweep.report.summary import summarise
from tests.study.sweeps import commands_in, made_up, plan_of, rows_of

ISHIGAMI = {"x": 0.3139, "y": 0.4424, "z": 0, "idle": 0}  # its first-order indices, with a = 7 and b = 0.1


@pytest.mark.parametrize(
    ("estimate", "style", "value", "interval"),
    [
        ((-20.25, -47.36, 6.859), {"signed": True}, "−20", "−47 to +7"),
        ((0.028714, 0.028493, 0.028935), {}, "0.02871", "0.02849 to 0.02894"),
        ((12345.6, 9876.5, 14814.7), {}, "12,300", "9,900 to 14,800"),
        ((-0.004, -0.5, 0.492), {"signed": True}, "0", "−0.5 to +0.5"),
        ((3.2e-12, 2.1e-12, 4.3e-12), {}, "3.2e-12", "2.1e-12 to 4.3e-12"),
        ((1.234e300, 1e300, 1.5e300), {}, "1.23e+300", "1.00e+300 to 1.50e+300"),
        ((0.1 + 0.2, 0.3, 0.3 + 1e-16), {}, "0.300", ""),
        ((1234567.0, None, None), {}, "1,234,567", ""),
        ((None, None, None), {}, "", ""),
        (intervals.share(3, 24), {"is_share": True}, "13%", "4% to 31%"),
        (intervals.share(9999, 10000), {"is_share": True}, "99.99%", "99.94% to 100.00%"),
    ],
)
def test_a_figure_keeps_the_digits_that_its_interval_supports(estimate, style, value, interval):
    assert (value_text(Estimate(*estimate), **style), interval_text(Estimate(*estimate), **style)) == (value, interval)


def test_two_values_in_a_sentence_never_look_alike():
    assert told_apart([Estimate(0.5012, 0.2, 0.8), Estimate(0.5049, 0.2, 0.8)], False) == ["0.501", "0.505"]


def test_the_tables_and_the_figures_are_rounded_and_the_summary_is_not(tmp_path):
    text = "source: life\nsteps: 1\nreplicates: 3\npaired: true\nvary: {density: [0.1, 0.2], size: [8, 9]}"
    plan = plan_of(tmp_path, text)
    folder = made_up(plan, tmp_path / "out", lambda _, run: {"final_density": run.point * run.replicate / 14})
    page = write_report(folder)[0].read_text("utf-8")
    assert "0.14 <small>0 to 0.32</small>" in page and "+0.14 <small>−0.03 to +0.32</small>" in page
    phases = next(figures.charts(folder, summarise(folder))).figure.axes[0]
    assert [text.get_text() for text in phases.texts] == ["0.14", "0.3", "0.4", "0.6"]
    assert float(rows_of(tmp_path / "out/summary.csv")[0]["final_density_mean"]) == pytest.approx(1 / 7, abs=1e-15)


def test_runs_that_never_reach_the_condition_are_censored(tmp_path):
    text = "source: revolution\nsteps: 100\nreplicates: 10\nuntil: red < 50\nvary: {sight: [1, 2]}"

    def result(_, run):
        if run.replicate == 10:  # its outcome ends it early, and it can never reach the condition
            return {"steps": 5, "outcome": "regime", "reached": False}
        reached = run.replicate <= [8, 2][run.point - 1]
        return {"steps": 10 * run.replicate if reached else 100, "reached": reached}

    folder = made_up(plan_of(tmp_path, text), tmp_path / "out", result)
    first, second = (point.row(()) for point in summarise(folder))
    names = "reached", "reached_share", "steps_to_reach_mean", "steps_to_reach_median", "steps_to_reach_median_low"
    assert [first[name] for name in names] == [8, 0.8, 56, 50, 20]
    assert [second[name] for name in names] == [2, 0.2, 83, None, 20]
    assert first["steps_to_reach_median_high"] is None
    charts = {chart.name: chart.figure for chart in figures.charts(folder, summarise(folder))}
    assert [line.get_ydata()[-1] for line in charts["reaching"].axes[0].lines] == pytest.approx([0.2, 0.8])


def test_a_run_that_the_condition_stopped_is_not_taken_to_have_survived():
    steps, surviving = intervals.survival([30], 4, 100, [10, 20, 40])
    assert (steps[-1], surviving[-1]) == (40, 0.5)


def ishigami(count, seed):
    x, y, z, idle = (stats.qmc.LatinHypercube(4, seed=seed).random(count).T - 0.5) * 2 * math.pi
    results = np.sin(x) + 7 * np.sin(y) ** 2 + 0.1 * z**4 * np.sin(x)
    return sensitivity.effects({"x": list(x), "y": list(y), "z": list(z), "idle": list(idle)}, results)


def test_the_indices_of_ishigamis_function():
    effects = ishigami(4000, 1)
    assert {each.parameter: each.first_order.value for each in effects} == pytest.approx(ISHIGAMI, abs=0.025)
    wave, slope, *idle = effects
    assert (wave.parameter, wave.trend.shape, [each.trend for each in idle]) == ("y", "waves", [None, None])
    assert wave.correlation.low < 0 < wave.correlation.high and slope.correlation.low > 0.3


@pytest.mark.parametrize("trials", [8, pytest.param(300, marks=pytest.mark.slow)])
def test_the_intervals_hold_the_true_indices(trials):
    effects = [each for seed in range(trials) for each in ishigami(200, seed)]
    for name, truth in ISHIGAMI.items():
        found = [each.first_order for each in effects if each.parameter == name]
        assert sum(not low <= truth <= high for _, low, high in found) <= stats.binom.ppf(0.99, trials, 0.05)
        assert np.mean([high - low for _, low, high in found]) < 0.25


def test_a_sample_is_ranked_from_one_run_a_point_and_its_report_stays_short(tmp_path):
    text = "source: revolution\nsteps: 9\nseed: 1\nsample: {points: 300, ranges: {wander: [0, 1], sight: [1, 4]}}"
    random = np.random.default_rng(1)

    def result(settings, run):
        won = random.random() < (0.9 if settings["sight"] <= 2 else 0.1)
        return {"outcome": "error" if run.point == 7 else "regime" if won else "undecided"}

    path, finding = write_report(made_up(plan_of(tmp_path, text), tmp_path / "out", result))
    assert re.search(r"as sight went from 1 to 4, the share of regime wins fell from [89]\d% to 1?\d%\. By", finding)
    rows = rows_of(tmp_path / "out/sensitivity.csv")
    first, second = (row for row in rows if row["result"] == "regime")
    assert [(row["rank"], row["parameter"], row["shape"], row["points"]) for row in (first, second)] == [
        ("1", "sight", "falls", "299"),
        ("2", "wander", "", "299"),
    ]
    assert float(first["index_low"]) < 0.64 < float(first["index_high"])  # 0.4² of the variance 0.25
    assert float(first["rank_correlation_high"]) < 0 == float(second["index_low"])
    assert {row["index"] for row in rows if row["result"] != "regime"} == {""}
    page = path.read_text("utf-8")
    assert (len(commands_in(page)), page.count("<tr>") < 20) == (8, True)
    assert {each.stem for each in (tmp_path / "out/figures").iterdir()} == {"sensitivity", "effects-1", "survival"}
