"""The exported statistics and the summary of a run, which need more rows than the plots keep."""

import csv
import shutil
import sqlite3

import numpy as np
import pytest

import ferment
from ferment.app.state.disk.export import export_statistics
from ferment.app.undo import row_log
from ferment.core.simulation.edits import Paint
from ferment.models import MODELS
from tests.app.sessions import editor_on, lose_history, run
from tests.support import GLIDER, ROOT

FALL = {"size": (25, 23), "seed": 3, "cluster_density": 0.01, "white_density": 0.3, "fear_factor": 0}


def step_singly(session, generations):
    run(session)
    for _ in range(generations):
        session.playback.step()
        run(session)


def go_to(session, generation, **how):
    session.playback.go_to_generation(generation, **how)
    run(session)


def exported(session, folder):
    export_statistics(session.timeline, folder / "counts.csv")
    return list(csv.DictReader((folder / "counts.csv").read_text().splitlines()))


def populations(session, folder):
    return [(int(row["generation"]), int(row["population"])) for row in exported(session, folder)]


def test_the_export_has_every_row_that_was_counted(tmp_path, monkeypatch):
    monkeypatch.setattr("ferment.app.undo.trace.MAX_POINTS", 10)
    session = editor_on("r-pentomino").session
    step_singly(session, 45)
    world, expected = ferment.load("r-pentomino", engine="reference"), []
    for generation in range(46):
        expected.append((generation, world.stats()["population"]))
        world.step()
    assert populations(session, tmp_path) == expected and len(session.trace.rows) <= 11


def test_the_export_follows_rewinds_edits_and_undo(tmp_path):
    session = editor_on("block").session
    step_singly(session, 5)
    go_to(session, 2)
    assert populations(session, tmp_path) == [(generation, 4) for generation in range(6)]
    session.edits.apply(Paint(20, 20, GLIDER))
    step_singly(session, 1)
    assert populations(session, tmp_path) == [(0, 4), (1, 4), (2, 9), (3, 9)]
    session.playback.undo()
    step_singly(session, 2)
    assert populations(session, tmp_path) == [(generation, 4) for generation in range(5)]
    session.starts.clear()
    run(session)
    assert populations(session, tmp_path) == [(0, 0)]


def test_a_models_name_is_exported_as_text(tmp_path):
    path = shutil.copy(ROOT / "config/models/forest-fire.glsl", tmp_path / "=1+1.glsl")
    session = editor_on(path, size=8, engine="gpu").session
    session.playback.pause()
    run(session)
    assert [row["model"] for row in exported(session, tmp_path)] == ["'=1+1"]


def test_rows_that_the_disk_could_not_take_are_not_left_out_in_silence(tmp_path, monkeypatch):
    session = editor_on("block").session
    with monkeypatch.context() as patch:
        patch.setattr(row_log, "_database", lambda: sqlite3.connect(":memory:"))  # which has no table to write to
        step_singly(session, 1)
    step_singly(session, 1)
    with pytest.raises(ferment.FermentError, match="could not all be kept"):
        export_statistics(session.timeline, tmp_path / "counts.csv")
    assert not (tmp_path / "counts.csv").exists()


@pytest.fixture(scope="module")
def fall():
    """The last generation, and the summary from every generation's statistics, as `ferment run --stats` has them."""
    world = ferment.revolution(engine="reference", **FALL)
    rows = [world.stats()]
    while not rows[-1]["outcome"]:
        world.step()
        rows.append(world.stats())
    summary = MODELS["revolution"].outcomes.summary(rows[-1], lambda name: np.array([row[name] for row in rows]))
    assert 0 < summary.turning_point < world.generation
    return world.generation, summary


@pytest.mark.parametrize("how", ["at full speed", "with no history", "past the outcome", "rewound and run again"])
def test_the_summary_is_that_of_every_generation_at_any_speed(how, fall, engine):
    end, summary = fall
    session = editor_on("revolution", engine=engine, **FALL).session
    session.pacer.unlimited = True
    if how == "with no history":
        lose_history(session)
    if how == "past the outcome":
        go_to(session, end + 9, at_once=True)
    else:
        if how == "rewound and run again":
            go_to(session, end // 2, at_once=True)
            go_to(session, 3)
            session.playback.toggle_play()
        assert run(session) == end
    assert session.story.summary == summary


def test_brittle_turns_at_410_even_at_full_speed():
    session = editor_on("brittle", engine="gpu", seed=None).session
    go_to(session, 482, at_once=True)
    assert session.story.summary.turning_point == 410 and "held for 448 steps" in session.story.summary.overview
