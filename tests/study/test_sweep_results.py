import json
import re
import shutil

import pytest

import ferment
from ferment.formats.csv_rows import csv_line, write_csv
from ferment.formats.documents.sweep import read_sweep
from ferment.study.sweep.folder import open_folder
from ferment.study.sweep.plan import SweepPlan
from ferment.study.sweep.report import intervals
from tests.study.sweeps import CROWD, commands_in, plan_of, report_of, rows_of, run_here, sweep_file
from tests.support import ROOT, cli

SOUP = "source: life\nsize: 17x12\nsteps: 9\nreplicates: 2\nseed: 5\nvary: {density: [0.2, 0.4]}\n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_intervals_and_survival_against_worked_values():
    assert intervals.share(8, 10) == pytest.approx((0.8, 0.4902, 0.9433), abs=1e-4)
    assert intervals.share(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)
    assert intervals.mean([1, 2, 3, 4, 5]) == pytest.approx((3, 1.0368, 4.9632), abs=1e-4)
    assert (intervals.mean([7]), intervals.share(0, 0)) == ((7, None, None), (None, None, None))
    assert intervals.survival([10, 10, 30], 4, 50) == ([0, 10, 30, 50, 50], [1, 0.5, 0.25, 0.25, 0.25])
    assert intervals.survival([], 4, 50)[1] == [1, 1, 1]


def test_the_tables_and_the_report_tell_what_the_runs_did(tmp_path, monkeypatch):
    out = tmp_path / "out"
    page = report_of(plan_of(tmp_path, CROWD + "description: <script>$x^$</script>\nseries: 15\n"), out)
    runs, points = rows_of(out / "runs.csv"), rows_of(out / "summary.csv")
    assert {run["outcome"] for run in runs} == {"revolution", "regime", "undecided"}
    for run in runs:
        assert run["outcome"] == (run["final_outcome"] or "undecided")
        assert run["steps"] == (run["final_outcome_step"] or "40")
        series = rows_of(out / f"series/{run['point']}-{run['replicate']}.csv")
        assert [int(row["generation"]) for row in series] == [*range(0, int(run["steps"]), 15), int(run["steps"])]
        assert series[-1]["red"] == run["final_red"]
    for point, own in zip(points, (runs[n : n + 3] for n in range(0, 12, 3)), strict=True):
        assert float(point["regime_share"]) == sum(run["outcome"] == "regime" for run in own) / 3
        assert float(point["final_white_mean"]) == pytest.approx(sum(int(run["final_white"]) for run in own) / 3)

    assert "<script" not in page and "&lt;script&gt;" in page
    assert re.findall('src="(.{15})', page) == ["data:image/png;"] * (5 + 4) and "href" not in page  # figures, points
    assert "Phase diagram" in page and "Kaplan–Meier" in page
    monkeypatch.chdir(out)
    for command, run in zip(commands_in(page), runs[::3], strict=True):
        again = json.loads(cli("run", *command, "--steps", 40, "--json").out)
        assert all(run[f"final_{name}"] == str(again[name]) for name in ("seed", "generation", "white", "stress"))


@pytest.mark.parametrize(
    ("varied", "figures"),
    [
        ("", {"outcomes", "means", "survival"}),
        ("vary: {topology: [torus, plane]}", {"outcomes", "means", "survival"}),
        ("points: [{}, {sight: 1}, {wander: 1}]", {"outcomes", "means", "survival"}),
        ("vary: {sight: [1, 2], wander: [0, 1], size: [20, 21]}", {"phases", "outcomes", "means", "survival"}),
    ],
)
def test_any_shape_of_sweep_gets_its_figures(varied, figures, tmp_path):
    report_of(plan_of(tmp_path, f"source: fortress\nsteps: 1\n{varied}"), tmp_path / "out")
    assert {path.stem for path in (tmp_path / "out/figures").iterdir()} == figures


def test_a_failing_run_is_recorded_and_left_out(tmp_path):
    text = "source: glider\nsteps: 30\nmax_size: 20\nvary: {rule: [Gnarl, Life]}"
    assert "1 runs failed" in report_of(plan_of(tmp_path, text), tmp_path / "out")
    bad, good = rows_of(tmp_path / "out/runs.csv")
    assert (bad["outcome"], "limit of 20" in bad["error"], good["final_population"]) == ("error", True, "5")
    assert [(p["runs"], p["failed"]) for p in rows_of(tmp_path / "out/summary.csv")] == [("0", "1"), ("1", "0")]
    result = cli("sweep", tmp_path / "sweep.yaml", "--out", tmp_path / "out")
    assert (result.status, "1 of 2 runs failed" in result.err) == (1, True)


def test_text_stays_text_in_a_table():
    assert csv_line(["=1+1", "a,\nb\x1b", -1, None]) == b'\'=1+1,"a, b\\x1b",-1,\n'


def test_a_torn_row_is_run_again_and_more_replicates_add_runs(tmp_path):
    run_here(plan_of(tmp_path, SOUP.replace("replicates: 2", "replicates: 3")), tmp_path / "whole")
    run_here(plan_of(tmp_path, SOUP), tmp_path / "out")
    table = tmp_path / "out/runs.csv"
    table.write_bytes(table.read_bytes()[:-9])
    reworded = "# the same\n" + SOUP.replace("0.2", "20%").replace("replicates: 2", "replicates: 3")
    plan = plan_of(tmp_path, reworded.replace("seed: 5", "set: {rule: Life}"))
    with open_folder(tmp_path / "out", plan, "gpu") as folder:
        assert [run[:2] for run in folder.missing()] == [(2, 2), (1, 3), (2, 3)]
    run_here(plan, tmp_path / "out")
    assert table.read_bytes() == (tmp_path / "whole/runs.csv").read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("steps: 9", "steps: 10", "steps 9, not 10"),
        ("seed: 5", "seed: 6", "seed 5, not 6"),
        ("17x12", "17x13", 'size "17x12"'),
        ("0.4]", "0.4, 0.6]", "points differ"),
        ("replicates: 2", "replicates: 1", "can only rise"),
        ("seed: 5", "series: 2", "series null"),
        ("source: life", "source: other.yaml", "other cells"),
        ("seed: 5", "set: {rule: HighLife}", "B36/S23"),
    ],
)
def test_any_other_change_is_refused_and_the_folder_is_untouched(old, new, cause, tmp_path):
    sweep_file(tmp_path, "start: random\ncells: OOO", "other.yaml")
    run_here(plan_of(tmp_path, SOUP), tmp_path / "out")
    before = contents(tmp_path / "out")
    result = cli("sweep", sweep_file(tmp_path, SOUP.replace(old, new)), "--out", tmp_path / "out")
    assert (result.status, cause in result.err) == (2, True)
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("runs.csv", "\n1,0.2,2,", "\n1,0.2,1,", "runs.csv, line 3"),
        ("runs.csv", ",9,undecided", ",nine,undecided", "runs.csv, line 2"),
        ("runs.csv", "point,", "point;", "runs.csv, line 1"),
        ("manifest.json", '"version": 1', '"version": 2', "Upgrade"),
        ("manifest.json", '"experiment"', "experiment", "damaged"),
    ],
)
def test_damaged_or_newer_results_are_refused(name, old, new, cause, tmp_path):
    plan = plan_of(tmp_path, SOUP)
    run_here(plan, tmp_path)
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new, 1))
    with pytest.raises(ferment.FermentError, match=cause):
        run_here(plan, tmp_path)


def test_a_folder_in_use_or_with_a_strangers_files_is_refused(tmp_path):
    plan = plan_of(tmp_path, SOUP)
    with open_folder(tmp_path / "out", plan, "gpu"), pytest.raises(ferment.FermentError, match="another sweep"):
        run_here(plan, tmp_path / "out")
    (tmp_path / "runs.csv").write_text("mine")
    with pytest.raises(ferment.FermentError, match="no manifest.json"):
        run_here(plan, tmp_path)


@pytest.mark.filterwarnings("ignore:.*other shaders")
def test_released_results_resume(tmp_path):
    released = shutil.copytree(ROOT / "tests/formats/released/sweep-v1", tmp_path / "released")
    plan, stored = SweepPlan(read_sweep(released / "sweep.yaml")), rows_of(released / "runs.csv")
    assert (len(stored), run_here(plan, released).done) == (6, 12)
    run_here(plan, tmp_path / "fresh")
    resumed, fresh = rows_of(released / "runs.csv"), rows_of(tmp_path / "fresh/runs.csv")
    assert all(row in resumed for row in stored)
    assert all(ours.items() <= theirs.items() for ours, theirs in zip(resumed, fresh, strict=True))


def test_runs_that_began_with_no_red_are_counted_and_are_no_revolutions(tmp_path):
    plan = plan_of(tmp_path, "source: revolution\nsize: 24\nsteps: 2\nreplicates: 8\nseed: 1")
    starts = [ferment.revolution(size=24, seed=run.seed, engine="reference").stats()["red"] for run in plan.runs()]
    count = starts.count(0)
    assert 0 < count < 8
    for _ in range(2):  # the second time with rows as the first release wrote them
        with pytest.warns(ferment.FermentWarning, match=f"{count} of 8 runs began with no RED"):
            assert f"{count} of 8 runs began with no RED" in report_of(plan, tmp_path / "out")
        [point] = rows_of(tmp_path / "out/summary.csv")
        assert (point["revolution"], point["undecided"], point["false_starts"]) == ("0", "8", str(count))
        rows = rows_of(tmp_path / "out/runs.csv")
        old = [row | {"outcome": "revolution"} if row["final_red"] == "0" else row for row in rows]
        write_csv(tmp_path / "out/runs.csv", old)


def test_results_that_lack_a_column_still_get_their_report(tmp_path):
    plan = plan_of(tmp_path, "source: life\nsize: 9\nsteps: 1\nvary: {density: [0.2, 0.4], rule: [Life, 12/3/4]}")
    run_here(plan, tmp_path / "out", most=3)
    rows = rows_of(tmp_path / "out/runs.csv")
    assert rows[1]["rule"] == rows[1]["final_rule"] == "B3/S12/C4"
    write_csv(tmp_path / "out/runs.csv", [{k: v for k, v in row.items() if k != "final_density"} for row in rows])
    with pytest.warns(ferment.FermentWarning, match="no column final_density"):
        assert "Final entropy, as a mean" in report_of(plan, tmp_path / "out")


def test_users_text_reaches_the_report_and_the_terminal_as_text(tmp_path, monkeypatch):
    name = "実験\u3000می\u200cشود  👩\u200d🔬"
    (tmp_path / f"{name}.rle").write_text("3o!")
    plan = plan_of(tmp_path, json.dumps({"description": name, "source": f"{name}.rle", "steps": 1}))
    run_here(plan, tmp_path / "out\x1b[2J")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert cli("sweep", "~/sweep.yaml", "--out=~/out\x1b[2J").out == f"{tmp_path}/out\\x1b[2J/report.html\n"
    page = (tmp_path / "out\x1b[2J/report.html").read_text("utf-8")
    [command] = commands_in(page)
    monkeypatch.chdir(tmp_path / "out\x1b[2J")
    assert f"<h1>{name}</h1>" in page
    assert cli("run", *command, "--steps", 1).status == 0
