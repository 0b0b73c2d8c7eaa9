"""Checkpoints and sweep folders refuse a start that differs in anything that decides its future."""

import json
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import ferment
from ferment.models.cellwise.files import built_in_models, model_text
from ferment.models.cellwise.shipped import shipped_texts, text_digest
from ferment.study.sweep.fingerprint import fingerprint_of_uses
from tests.study.sweeps import plan_of, rows_of, run_here
from tests.support import ROOT, cli, edit_file

RELEASED = ROOT / "tests/formats/released"
PLAIN = "x = 12, y = 12, rule = LifeHistory{}\n.A$2.A$3A8$11.B!\n"
WALLED = PLAIN.replace("3A8$", "3A4$4.8F4$")
TRUE_CELLS = "x = 2, y = 1, rule = R2,C0,M0,S2..9,B0..3,NM:T16,16\n2o!\n"
CHANGES = {
    "walls": ("a.rle", PLAIN.format(":T32,32"), WALLED.format(":T32,32")),
    "open walls": ("a.rle", PLAIN.format(""), WALLED.format("")),
    "a wall far off": ("a.rle", PLAIN.format(""), PLAIN.format("").replace("B!", "B900$F!")),
    "super": ("a.rle", PLAIN.format(""), PLAIN.format("").replace("History", "Super")),
    "soup or none": ("a.yaml", "size: 9\nstart: empty\n", "size: 9\nstart: random\n"),
    "true cells": ("a.rle", TRUE_CELLS, TRUE_CELLS.replace("M0,S2..9,B0..3,NM", "S2-9,B0-3")),
    "an event's wall": (
        "a.yaml",
        "size: 9\nparameters: {rule: LifeHistory}\nevents: [{step: 1, cells: {at: [2, 2], rle: 2AB$2A!}}]",
        "size: 9\nparameters: {rule: LifeHistory}\nevents: [{step: 1, cells: {at: [2, 2], rle: 2AF$2A!}}]",
    ),
}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def resume(source, steps, *more):
    return cli("run", source, "--engine", "reference", "--checkpoint", "c.ferment", "--steps", steps, *more)


@pytest.mark.filterwarnings("ignore:.*read as the live ones")
@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_start_is_refused(change, tmp_path):
    name, before, after = CHANGES[change]
    sweep = f"source: {name}\nsteps: 2\nseed: 1\nreplicates: "
    Path(name).write_text(before)
    assert (resume(name, 2).status, run_here(plan_of(tmp_path, sweep + "1"), tmp_path / "out").done) == (0, 1)
    Path(name).write_text(after)
    assert "checkpoint of another run" in resume(name, 4).err
    with pytest.raises(ferment.FermentError, match="another experiment"):
        run_here(plan_of(tmp_path, sweep + "2"), tmp_path / "out")
    Path(name).write_text("# Reworded.\n" + before)
    assert "at generation 2" in resume(name, 4).err
    assert run_here(plan_of(tmp_path, sweep + "2"), tmp_path / "out").done == 2


@pytest.mark.parametrize("what", ["energy", "stress"])
def test_a_snapshot_that_differs_in_another_field_or_a_value_is_refused(what):
    world = ferment.revolution(size=(31, 23), seed=4, cluster_density=0.01, engine="reference")
    world.save("a.ferment")
    if what == "energy":
        world.paint(0, 0, np.zeros((23, 31)), mask=world.cells() == 1, field="energy")
    else:
        world._simulation.writer.set_values(world._simulation.reader.values() | {"stress": 5})
    world.save("b.ferment")
    assert (resume("a.ferment", 1).status, "other cells" in resume("b.ferment", 2).err) == (0, True)
    result = cli("run", "a.ferment", "--checkpoint", "c.ferment", "--steps", 1)  # the other engine agrees
    assert "at generation 1" in result.err


def test_only_shader_copies_that_change_cells_count(shader_copies):
    words = "glider", 2, "--shaders", shader_copies
    resume(*words)
    edit_file(shader_copies / "life/read/inks.glsl", "\n", "\n// brighter\n")
    assert (resume(*words).status, "other shader copies" in resume("glider", 2).err) == (0, True)
    edit_file(shader_copies / "life/step.frag", "\n", "\n// another rule\n")
    assert "other shader copies" in resume(*words).err


def test_a_sweep_keeps_the_marks_that_its_rule_asks_for(tmp_path):
    def measure(world):
        return {"has_marks": "history" in world.fields}

    plan = plan_of(tmp_path, "source: life\nsize: 9\nsteps: 1\nvary: {rule: [Life, LifeHistory]}")
    run_here(plan, tmp_path / "out", measure=measure)
    assert [row["has_marks"] for row in rows_of(tmp_path / "out/runs.csv")] == ["False", "True"]


MEASURE = """
import numpy as np
LIMIT, MASK, gain = 3, np.ones(4), 1
def helper(world, scale=2): return [scale * each for each in MASK if each < LIMIT]
class Tool:
    def __init__(self): self.gain = 5
    def __call__(self, world): return self.gain - 1
tool = Tool()
def measure(world): return {"a": sum(helper(world)), "b": (lambda: tool(world))()}
"""


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("= 3,", "= 4,", True),
        ("ones(4)", "zeros(4)", True),
        ("scale=2", "scale=3", True),
        ("each < LIMIT", "each > LIMIT", True),
        ("gain = 5", "gain = 6", True),
        ("gain - 1", "gain + 1", True),
        ("(4), 1", "(4), 2", False),
        ("import numpy", "\n\nimport numpy", False),
    ],
)
def test_a_measure_is_known_by_all_that_it_uses(old, new, differs):
    def known_as(text):
        exec(text, names := {"__name__": "__main__"})
        return fingerprint_of_uses(names["measure"])

    assert (known_as(MEASURE) != known_as(MEASURE.replace(old, new))) == differs


def test_a_folder_refuses_a_measure_with_other_arguments(tmp_path):
    def measure(world, level):
        return {"level": level}

    plan = plan_of(tmp_path, "source: life\nsize: 9\nsteps: 1\nreplicates: 3")
    for done in (1, 2):
        assert run_here(plan, tmp_path / "out", 1, partial(measure, level=1)).done == done
    with pytest.raises(ferment.FermentError, match="its measure used other"):
        run_here(plan, tmp_path / "out", 1, partial(measure, level=2))


# What earlier releases stored


def test_a_released_checkpoint_with_walls_resumes_and_then_knows_them():
    shutil.copy(RELEASED / "walls-v4.ferment", "c.ferment")
    assert "at generation 5" in resume(RELEASED / "walls.rle", 7).err
    Path("plain.rle").write_text(PLAIN.format(":T32,32"))
    assert "other cells" in resume("plain.rle", 9).err


def test_every_built_in_text_is_listed():
    """Or runs that are stored under it would be refused after its next edit. config/models/shipped.yaml says how."""
    for name, path in built_in_models().items():
        twin = path.with_suffix(".py")
        assert shipped_texts()[name][text_digest(model_text(path))] == (twin.name if twin.exists() else None)


@pytest.mark.parametrize("source", ["civil-violence", "by-name.yaml"])
def test_a_checkpoint_of_a_built_in_model_goes_on_under_its_own_text(source):
    Path("by-name.yaml").write_text("model: civil-violence")
    shutil.copy(RELEASED / "built-in-v4.ferment", "c.ferment")
    words = "--size 21x17 --seed 2 --set legitimacy=0.5 --json --checkpoint c.ferment --steps"
    assert cli("run", source, *words.split(), 9).status == 0
    result = cli("run", source, *words.split(), 14)
    assert (json.loads(result.out)["kind_jailed"], "earlier text" in result.err) == (129, True)


def test_a_users_own_text_is_not_taken_for_a_built_in_models():
    cli("new", "life-cells.glsl")
    edit_file(Path("life-cells.glsl"), "*/", "*/ // mine")
    words = "--size", 8, "--steps", 0, "--checkpoint", "c.ferment"
    assert cli("run", "life-cells.glsl", *words).status == 0
    assert "another text of the model" in cli("run", "life-cells", *words).err


def test_a_sweep_of_a_built_in_model_goes_on_under_its_own_text():
    folder = shutil.copytree(RELEASED / "built-in-sweep-v1", Path("out"))
    edit_file(folder / "sweep.yaml", "replicates: 1", "replicates: 2")
    assert cli("sweep", folder / "sweep.yaml", "--out", folder, "--workers", 1).status == 0
    assert [row["final_kind_jailed"] for row in rows_of(folder / "runs.csv")] == ["83", "88"]
    assert "points/civil-violence.glsl" in (folder / "report.html").read_text()
    assert "keep their place" in (folder / "points/civil-violence.glsl").read_text()


def test_a_snapshot_keeps_its_twin_when_the_built_in_model_is_edited(monkeypatch, tmp_path):
    ferment.load("forest-fire", size=9, seed=1, engine="reference").save("w.ferment")
    shutil.copytree(ROOT / "config/models", tmp_path / "config/models")
    edit_file(tmp_path / "config/models/forest-fire.glsl", "title:", "speed: 31\ntitle:")
    monkeypatch.setattr("ferment.models.cellwise.shipped.data_folder", lambda name: tmp_path / name)
    ferment.models.cellwise.twin.built_in_twin.cache_clear()
    assert ferment.load("w.ferment", engine="reference").stats()["population"] > 0
    ferment.models.cellwise.twin.built_in_twin.cache_clear()


def test_stored_runs_whose_events_lost_their_marks_resume_unless_those_were_walls(tmp_path):
    shutil.copytree(RELEASED / "marked-events-v4", tmp_path, dirs_exist_ok=True)
    sweep = "source: marks.yaml\nsteps: 6\nseed: 1\nreplicates: 2"
    marks = Path("marks.yaml").read_text()
    Path("marks.yaml").write_text(marks.replace("3B$", "2BF$"))
    assert "with other events" in resume("marks.yaml", 9).err
    with pytest.raises(ferment.FermentError, match="its events differ"):
        run_here(plan_of(tmp_path, sweep), tmp_path / "out")
    Path("marks.yaml").write_text(marks)
    for done, steps in ((2, 9), (9, 12)):
        assert f"at generation {done}" in resume("marks.yaml", steps).err
    with pytest.warns(ferment.FermentWarning, match="other shaders"):
        assert run_here(plan_of(tmp_path, sweep), tmp_path / "out").done == 2
