"""A model file in the real window: its controls, reloading it, and the editor."""

import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest

from ferment import FermentWarning
from ferment.app.state.model_editor import Draft
from ferment.app.state.model_file import own_folder
from ferment.models.cellwise.files import built_in_models
from tests.app.window_process import in_window
from tests.models.cellwise.samples import WILDFIRE
from tests.support import edit_file, whole_state


@in_window
def test_a_model_file_gets_the_whole_window(window, folder):
    window.open(WILDFIRE, size=64)
    window.key("space", "ctrl+Delete")
    for brush, cell in (("tree", (30, 30)), ("tree", (31, 30)), ("fire", (32, 30))):
        window.click(f"{brush}##brush")
        window.click_at(*window.pixel(*cell))
    window.click("##growth", 0.02)
    painted = whole_state(window.world)
    assert painted[2]["growth"] != 0.01

    window.click("Phase")
    window.move(*window.pixel(31, 30))
    assert window.shows("Phase 1 of 2: burn")
    assert window.shows("kind fire, heat 1.225, age 0")
    window.click("Step")
    assert window.world.cells((30, 30, 2, 1)).tolist() == [[1, 2]]
    window.key("b")
    assert whole_state(window.world) == painted

    window.key("ctrl+a", "ctrl+c", "Delete", "ctrl+v")
    window.click_at(*window.pixel(9, 9))
    assert window.world.cells((8, 9, 3, 1)).tolist() == [[1, 1, 2]]

    window.open_from_gallery("Model files", "forest-fire")
    window.click("##lightning", 0.3)
    assert 1e-7 < window.world.parameters["lightning"] < 5e-6
    window.key("space")
    window.send("keydown", "ctrl")
    window.click("##lightning")
    window.send("keyup", "ctrl")
    window.send("type", "--delay", 0, "1.25e-9")
    window.key("Return")
    assert window.world.parameters["lightning"] == 1.25e-9


@in_window
def test_saving_reloads_it_and_keeps_the_world(window, folder):
    path = Path(shutil.copy(WILDFIRE, "mine.glsl"))
    session = window.open(path, size=(67, 33), seed=1)
    window.until(lambda: window.world.generation > 3)
    window.key("space")
    before = whole_state(window.world)
    cells = window.world.cells()

    for old, new, message in [
        ("0.6 * me.heat", "0.6 * me.haet", "mine.glsl, line 19: "),
        ("    me.heat = 0.6", "    while (true) me.heat = 0.6", "mine.glsl, line 19: this loop was cut off"),
        ("phases:", "size_multiple: 2\nphases:", "Resize the grid"),
    ]:
        path.write_text(WILDFIRE.read_text().replace(old, new))
        window.until(lambda: window.shows(message))  # noqa: B023
        assert window.shows("The last good model is still running.")
        assert whole_state(window.world) == before

    path.write_text(WILDFIRE.read_text().replace("age", "years").replace("random(0) < density", "true"))
    window.until(lambda: window.shows("age is gone; years is new, and starts as 0"))
    assert not window.shows("last good model")
    assert (window.world.generation, np.array_equal(window.world.cells(), cells)) == (before[1]["generation"], True)
    window.key("n", "n")
    after = whole_state(window.world)
    window.key("ctrl+z")
    assert whole_state(window.world) == before
    assert window.shows("an earlier text than the file's")
    window.key("ctrl+y")
    assert whole_state(window.world) == after
    window.key("ctrl+r")
    assert window.world.stats()["kind_tree"] == 67 * 33  # by the new start

    edit_file(path, "if (catches) me.kind = FIRE;", "if (generation == 3 && place == ivec2(5, 6)) me.kind = 7;")
    window.until(lambda: window.shows("Reloaded"))
    window.until(lambda: "== 3" in session.simulation.model.text)
    window.key("space")
    window.until(lambda: window.shows("kind of cell (5, 6) is 7"))
    assert not session.pacer.playing


@in_window
def test_the_editor_works_on_a_copy_and_overwrites_no_outside_change(window, folder):
    def add(text, *keys):
        window.click_at(1100, 400)
        window.key("ctrl+End")
        window.send("type", "--delay", 0, text)
        window.key(*keys)

    original = built_in_models()["life-cells"].read_text()
    session = window.open("life-cells", size=(67, 33), seed=1)
    window.key("space")
    cells = window.world.cells()
    window.click("Edit this model")
    path = session.simulation.model.path
    assert (path.read_text(), path.parent.parent.name) == (original, "ferment")

    add("int n = oops;", "ctrl+Return")
    editor = window.app.overlay._model_text._editors[path]
    assert window.shows(f"Line {original.count(chr(10)) + 1}: ") and editor._widget.has_markers()
    assert (path.read_text(), session.simulation.model.text) == (original + "int n = oops;\n", original)
    window.key(*["BackSpace"] * 5)
    add("1;", "ctrl+s")
    assert (session.simulation.model.text, editor._widget.has_markers()) == (original + "int n = 1;\n", False)
    assert np.array_equal(window.world.cells(), cells)  # no key that was typed has acted as a shortcut

    window.key("Escape", "n")
    assert (window.world.generation, editor.draft.unsaved) == (session.timeline.span[1], False)
    assert not np.array_equal(window.world.cells(), cells)
    assert session.camera.visible.holds(session.simulation.grid)

    add(" // mine")
    path.write_text(original + "// theirs")
    window.key("ctrl+Return")
    assert window.shows("Neither has been overwritten")
    window.click("Keep both")
    assert (path.read_text(), session.simulation.model.text) == (
        original + "// theirs",
        original + "int n = 1; // mine\n",
    )

    add(" and more")
    with warnings.catch_warnings(record=True, action="always") as said:
        window.app.save_on_exit()
    kept = Path(str(said[0].message).rpartition("kept in ")[2][:-1])
    assert kept.read_text().endswith("and more\n")
    assert built_in_models()["life-cells"].read_text() == original


@in_window
def test_a_button_makes_editable_shaders_and_runs_them(window, folder):
    session = window.open(size=32)
    window.key("space")
    window.click("world tab")
    window.click("Make editable copies")
    assert window.shows(str(session.shaders.folder))
    edit_file(session.shaders.folder / "life/step.frag", "return next;", "return ~alive;")
    window.until(lambda: window.shows("Shaders reloaded"))
    before = window.world.cells()
    window.key("n")
    assert np.array_equal(window.world.cells(), 1 - before)


def test_a_draft_whose_folder_is_gone_is_kept_among_the_users_models(tmp_path):
    draft = Draft(tmp_path / "gone" / "a.glsl", "one")
    draft.text = "mine"
    with pytest.warns(FermentWarning, match="are kept in"):
        draft.keep()
    assert (own_folder() / "models" / "a-draft.glsl").read_text() == "mine"


def test_a_draft_follows_its_file_until_it_is_typed_in(tmp_path):
    path = tmp_path / "a.glsl"
    path.write_text("one")
    draft = Draft(path, "")
    path.write_text("two!")
    draft.follow_file()
    assert (draft.text, draft.in_conflict) == ("two!", False)
    draft.text = "mine"
    path.write_text("else")  # unseen, and of the same size
    assert (draft.save(), path.read_text(), draft.text) == (False, "else", "mine")
    draft.take_file()
    draft.text += "!"
    path.unlink()
    assert (draft.save(), path.read_text()) == (True, "else!")
