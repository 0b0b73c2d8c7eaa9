"""`World.record`, and what a page holds. tests/view/test_page.py opens pages in a browser."""

import html
import json
import os
import re

import numpy as np
import pytest

import ferment
from ferment.core.simulation.simulation import Simulation
from ferment.study.outputs.checkpoint import Checkpoints
from ferment.view.film_files import recorded_pictures
from ferment.view.web.page import entries_of_page
from tests.support import cli

STORY = """
model: life
description: A soup, and then another rule.
size: 33x21
seed: 1
events:
  - {step: 4, set: {rule: B2/S}, note: The rule changes.}
"""


def difference(first, second):
    return np.abs(np.asarray(first, int) - np.asarray(second, int)).mean()


@pytest.mark.parametrize("suffix", [".gif", ".mp4", ".html"])
def test_a_film_has_the_start_every_so_many_steps_and_the_end(suffix, tmp_path):
    world, twin = (ferment.life(size=(33, 21), seed=1) for _ in range(2))
    film = world.record(tmp_path / f"run{suffix}", steps=7, every=3, size=(132, 84), look="no-glow")
    assert (world.generation, film.pictures, os.fspath(film)) == (7, 4, str(tmp_path / f"run{suffix}"))
    expected = []
    for steps in (0, 3, 3, 1):
        twin.step(steps)
        expected.append(twin.image((132, 84), "no-glow"))
    nearest = [np.argmin([difference(each, other) for other in expected]) for each in recorded_pictures(film.path)]
    assert nearest == [0, 1, 2, 3]
    assert {".gif": "<img", ".mp4": "<video", ".html": "<iframe"}[suffix] in film._repr_html_()
    assert [path.name for path in tmp_path.iterdir()] == [film.path.name]


def test_by_default_a_film_has_the_grids_shape(tmp_path):
    assert ferment.life(size=(64, 16)).record(tmp_path / "a.gif", steps=0).size == (800, 200)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.png", {}, r"\.gif, \.mp4 or \.html"),
        ("none/a.gif", {}, "does not exist"),
        ("a.gif", {"fps": 60}, "1 to 50"),
        ("a.gif", {"every": 0}, "every must be"),
        ("a.gif", {"size": 9000}, "too large"),
        ("a.gif", {"look": "lihgt"}, '"light"'),
    ],
)
def test_a_bad_recording_is_refused_before_the_first_step(name, options, message, tmp_path):
    world = ferment.life(size=16)
    with pytest.raises(ferment.FermentError, match=message):
        world.record(tmp_path / name, **options)
    assert (world.generation, list(tmp_path.iterdir())) == (0, [])


def test_ctrl_c_keeps_the_pictures_so_far(tmp_path, monkeypatch):
    def throttle(simulation):
        if simulation.generation == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(Simulation, "throttle", throttle)
    with pytest.raises(KeyboardInterrupt):
        ferment.life(size=16).record(tmp_path / "a.html", size=32)
    assert len(entries_of_page(tmp_path / "a.html")) == len(list(recorded_pictures(tmp_path / "a.html"))) == 3


def test_a_page_holds_the_statistics_the_notes_and_the_changes(tmp_path):
    ferment.load(STORY).record(tmp_path / "a.html", steps=7, every=3, size=32)
    entries = entries_of_page(tmp_path / "a.html")
    series = ferment.load(STORY).run(7, every=3)
    assert [int(entry["generation"]) for entry in entries] == series["generation"].tolist()
    assert [entry["values"]["population"] for entry in entries] == series["population"].tolist()
    assert [entry.get("notes") for entry in entries] == [None, None, [["4", "The rule changes."]], None]
    assert [entry["parameters"][0]["value"] for entry in entries if "parameters" in entry] == ["B3/S23", "B2/S"]
    assert entries[0]["about"]["notes"] == "A soup, and then another rule."


def test_a_page_names_no_folder(tmp_path):
    np.save(tmp_path / "ground.npy", np.ones((4, 4), np.float32))
    model = "/* ferment\nfields: {a: {type: float}}\ninputs: {ground: ground.npy}\n*/\nvoid update(inout Cell me) {}"
    (tmp_path / "flat.glsl").write_text(model)
    world = ferment.load(tmp_path / "flat.glsl", size=4, ground=tmp_path / "ground.npy")
    page = world.record(tmp_path / "a.html", steps=1, size=16).path.read_text("utf-8")
    assert "ground.npy" in page and tmp_path.name not in page


def test_a_notebook_gets_the_page_whole_and_in_a_sandbox(tmp_path):
    film = ferment.load("glider").record(tmp_path / 'a"<b>.html', steps=1, size=16)
    shown = film._repr_html_()
    assert html.unescape(re.search(r'srcdoc="([^"]*)"', shown)[1]) == film.path.read_text("utf-8")
    assert 'sandbox="allow-scripts"' in shown and "<b>" not in shown


def test_a_page_that_is_checkpointed_and_resumed_is_that_of_one_run(tmp_path, monkeypatch):
    (tmp_path / "story.yaml").write_text(STORY)
    command = "run", tmp_path / "story.yaml", "--every", 2, "--frame", 64
    assert cli(*command, "--steps", 9, "--record", tmp_path / "whole.html").status == 0
    monkeypatch.setattr(Checkpoints, "due", True)
    for steps in (5, 9):
        result = cli(
            *command, "--steps", steps, "--record", tmp_path / "parts.html", "--checkpoint", tmp_path / "c.ferment"
        )
        assert (result.status, "warning" in result.err) == (0, False), result.err
    whole, parts = (tmp_path / f"{name}.html" for name in ("whole", "parts"))
    assert json.dumps(entries_of_page(parts)) == json.dumps(entries_of_page(whole))
    assert all(difference(*pair) < 6 for pair in zip(recorded_pictures(whole), recorded_pictures(parts), strict=True))


@pytest.mark.slow
def test_600_pictures_of_noise_stay_under_20_mb(tmp_path):
    film = ferment.life("B2/S", size=(800, 600), seed=1).record(tmp_path / "a.html", steps=599, size=(800, 600))
    assert film.pictures == 600 and film.path.stat().st_size < 20e6
