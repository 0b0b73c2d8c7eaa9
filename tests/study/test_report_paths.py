"""A report shows no absolute path, and its commands work from its folder."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from ferment.study.sweep.report import figures, replay
from ferment.study.sweep.report.labels import without_folders
from ferment.study.sweep.report.page import write_report
from tests.study.sweeps import commands_in, made_up, plan_of, report_of, rows_of, run_here, sweep_file
from tests.support import cli

TABLE = "@RULE Spread\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n"
MODEL = """\
/* ferment
size: 5x3
fields: {sum: {type: float}}
inputs: {rates: rates.npy}
*/
void update(inout Cell me) { me.sum += rates(0); }
"""


@pytest.fixture(params=["near", "far"])
def home(request, tmp_path, monkeypatch):
    """A folder of the user's files. A far one stands for one that shares only the root with the results."""
    home = tmp_path / "my secrets"
    (home / "parts").mkdir(parents=True)
    if request.param == "far":
        monkeypatch.setattr(replay, "_share_a_folder", lambda a, b: a.is_relative_to(home) == b.is_relative_to(home))
    monkeypatch.setattr(figures, "charts", lambda *_: iter(()))  # which take most of the time
    return home


def check_replays(page, home, statistic, monkeypatch):
    out = home.parent / "out"
    assert str(home.parent) not in page and home.parent.name not in page
    monkeypatch.chdir(out)
    runs = rows_of(out / "runs.csv")
    for command, run in zip(commands_in(page), runs, strict=True):
        assert not any(Path(word.rpartition("=")[2]).is_absolute() for word in command)
        again = cli("run", *command, "--steps", 3, "--json")
        assert (again.err, str(json.loads(again.out)[statistic])) == ("", run[f"final_{statistic}"])
    assert len({run[f"final_{statistic}"] for run in runs}) == len(runs)


def test_sources_their_parts_and_rule_folders(home, monkeypatch):
    (home / "rules").mkdir()
    sweep_file(home, TABLE, "rules/Spread.rule")
    sweep_file(home, "x = 1, y = 1, rule = Spread\no!", "dot.rle")
    sweep_file(home, "2o$2o2b3o!", "parts/piece.rle")
    scenario = sweep_file(home, "size: 20\ncells: {file: parts/piece.rle}", "scene.yaml")
    points = [{}, {"rule": "Spread"}, {"source": str(home / "dot.rle")}, {"source": "xq4_153"}]
    points += [{"events": [{"step": 1, "fill": {"at": [0, 0], "size": "5x5", "value": 1}}]}]
    text = json.dumps({"source": str(scenario), "steps": 3, "rule_folder": str(home / "rules"), "points": points})
    page = report_of(plan_of(home, text), home.parent / "out")
    check_replays(page, home, "population", monkeypatch)
    assert "Sweep of scene.yaml" in page


def test_inputs(home, monkeypatch):
    for number, name in enumerate(("rates.npy", "parts/fast.npy", "parts/later.npy"), 1):
        np.save(home / name, np.array([number], np.float32))
    sweep_file(home, MODEL, "mine.glsl")
    event = {"step": 1, "set": {"rates": str(home / "parts/later.npy")}}
    points = [{}, {"rates": str(home / "parts/fast.npy")}, {"events": [event]}]
    plan = plan_of(home, json.dumps({"source": "mine.glsl", "steps": 3, "points": points}))
    page = write_report(run_here(plan, home.parent / "out", engine="gpu"))[0].read_text("utf-8")
    check_replays(page, home, "sum_mean", monkeypatch)
    assert "rates fast.npy" in page and "rates later.npy" in page


def test_errors_and_pictures(tmp_path):
    plan = plan_of(tmp_path, "source: life\nsize: 9\nsteps: 1\nreplicates: 2")
    error = {"outcome": "error", "error": f"measure raised KeyError in {tmp_path}/my work/study.py, line 4: 'a'"}
    path, _ = write_report(made_up(plan, tmp_path / "out", lambda _, run: error if run.replicate == 1 else {}))
    assert "measure raised KeyError in study.py, line 4" in path.read_text("utf-8")
    assert not Image.open(tmp_path / "out/figures/means.png").text


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("/home/ann/a.glsl, line 3: B3/S23 or /2/3 fails", "a.glsl, line 3: B3/S23 or /2/3 fails"),
        ("OSError(2, '/data/My Drive - 2/x.npy') and /a/b.rle in 3/4", "OSError(2, 'x.npy') and b.rle in 3/4"),
        (r"no file C:\Users\Ann Lee\x.rle or 'D:\\runs\\y.rle' or \\host\share\z", "no file x.rle or 'y.rle' or z"),
        ("/home/ann.lee/.venv/lib/python3.11/m.py: /2024/runs/a.py", "m.py: a.py"),
        ("parts/a.rle, ../b.rle, a / b, </b> and tcp://host/x", "parts/a.rle, ../b.rle, a / b, </b> and tcp://host/x"),
    ],
)
def test_only_the_folders_of_absolute_paths_are_taken_from_a_message(message, expected):
    assert without_folders(message) == expected
