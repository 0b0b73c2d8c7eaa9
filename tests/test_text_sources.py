"""`load`, `batch` and `sweep` take a file's text, and `sweep` a dict."""

import pickle
import re
import shlex
from textwrap import indent

import numpy as np
import pytest

import ferment
from ferment.formats.documents.sweep import read_sweep, sweep_of_dict
from tests.support import GLIDER, ROOT, cli, whole_state

FOREST = (ROOT / "config/models/forest-fire.glsl").read_text("utf-8")


@pytest.mark.parametrize(
    "text", ["x = 3, y = 3\nbo$2bo$3o!", "x = 3, y = 3\r\nbo$2bo$3o!\r\n", "\n    .O.\n    ..O\n    OOO\n    "]
)
def test_a_pattern_as_text(text):
    assert np.array_equal(ferment.load(text).cells(), GLIDER)
    assert np.array_equal(ferment.batch(text, rule=["Life", "HighLife"]).cells(), [GLIDER, GLIDER])


@pytest.mark.parametrize("path", ["config/scenarios/crackdown.yaml", "config/models/forest-fire.glsl"])
def test_an_indented_scenario_or_model_is_the_world_of_its_file(path, tmp_path):
    text = "\n" + indent((ROOT / path).read_text("utf-8"), "    ")
    given, expected = (ferment.load(source, size=(33, 21), seed=4) for source in (text, ROOT / path))
    given.save(tmp_path / "saved.ferment")
    expected.step(3)
    for world in (pickle.loads(pickle.dumps(given)), ferment.load(tmp_path / "saved.ferment"), given):
        world.step(3)
        assert whole_state(world)[2:] == whole_state(expected)[2:]


def test_an_error_names_the_line_of_the_text():
    with pytest.raises(ferment.FermentError, match=r'^<text>, line 2: size "3x"'):
        ferment.load("model: life\nsize: 3x\n")


def test_a_file_with_a_line_break_in_its_name_is_still_a_file(tmp_path):
    (tmp_path / "a\nb.rle").write_text("x = 3, y = 3\nbo$2bo$3o!")
    assert np.array_equal(ferment.load(str(tmp_path / "a\nb.rle")).cells(), GLIDER)


def test_a_dict_reads_as_the_file_with_its_keys(tmp_path):
    (tmp_path / "s.yaml").write_text(
        "source: life\nsteps: 7\nsize: [33, 21]\npaired: true\nvary: {density: [0.25, 0.5], rule: [Life, B36/S23]}"
    )
    vary = {"density": np.array([0.25, 0.5]), "rule": ("Life", "B36/S23")}
    plan = {"source": "life", "steps": np.int64(7), "size": (33, 21), "paired": True, "seed": None, "vary": vary}

    def facts(sweep):
        groups = [sweep.fixed, *(point.values for point in sweep.points)]
        return (
            sweep.steps,
            sweep.seed,
            sweep.paired,
            [{key: value[0] for key, value in each.items()} for each in groups],
        )

    assert facts(sweep_of_dict(plan)) == facts(read_sweep(tmp_path / "s.yaml"))


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"step": 1}, 'sweep["step"]: unknown key "step". Did you mean "steps"?'),
        ({"vary": {"density": [0.5, 7]}}, 'sweep["vary"]["density"][1]: density must be'),
        (
            {"vary": {"density": {0.1, 0.2}}},
            'sweep["vary"]["density"]: this must be a number, a text, a list or a dict',
        ),
        ({"vary": {"density": range(10**15)}}, "passes the limit of 200,000 values"),
        ({"version": 2}, "Upgrade Ferment"),
    ],
)
def test_an_error_in_a_dict_names_its_keys(more, message, tmp_path):
    with pytest.raises(ferment.FermentError, match=re.escape(message)):
        ferment.sweep({"source": "life", "size": 8, "steps": 1, **more}, tmp_path / "out")


def test_a_sweep_of_a_models_text_runs_resumes_and_can_be_watched(tmp_path, monkeypatch):
    plan = {"source": FOREST, "size": (33, 21), "steps": 4, "seed": 1, "vary": {"growth": [0, 0.1]}}
    runs = ferment.sweep(plan, tmp_path, workers=1)
    assert runs["final_kind_tree"][0] < runs["final_kind_tree"][1]
    assert ferment.sweep(plan, tmp_path)["seed"].tolist() == runs["seed"].tolist()
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "Sweep of Forest fire" in report
    monkeypatch.chdir(tmp_path)
    command = shlex.split(re.search(r"ferment (points/source[^<]*)", report)[1])
    assert f'"kind_tree": {runs["final_kind_tree"][0]},' in cli("run", *command, "--steps", 4, "--json").out
