import os
import shutil
from pathlib import Path

import pytest

import ferment
from ferment.app.state.settings import Settings, load_settings, save_settings
from ferment.core.simulation.edits import Fill
from ferment.geometry.grid import Box
from tests.app.sessions import editor_on
from tests.support import ROOT


def test_the_open_file_follows_saves_resets_and_undo(tmp_path):
    path = Path(shutil.copy(ROOT / "config/patterns/glider.rle", tmp_path))
    session = editor_on(path).session
    files = session.files
    assert (files.title, files.can_save, files.recent) == ("glider.rle – Ferment", True, [path])
    session.simulation.step(3)
    session.timeline.stepped(0)
    session.starts.reset()
    assert files.title == "glider.rle – Ferment"
    session.edits.apply(Fill((Box(9, 9, 2, 2),), 1))
    assert files.title == "glider.rle* – Ferment"
    files.save(other := tmp_path / "two.ferment")
    assert (files.title, files.recent) == ("two.ferment – Ferment", [other, path])
    session.starts.reset()
    assert files.open.path == other
    session.starts.clear()
    assert (files.title, files.can_save) == ("Life – Ferment", False)
    session.playback.undo()
    session.playback.finish_pending()
    ferment.load("block", engine="reference").save(other)  # as another program would
    assert files.open.path == other and not files.can_save


@pytest.mark.parametrize(
    ("name", "text", "can_save"),
    [
        ("a.cells", "OO\nOO\n", True),
        ("life-v2.ferment", None, True),
        ("checkpoint-v2.ferment", None, False),
        ("a.rle", "x = 2, y = 1\n2o!\n#C kept\n", True),
        ("a.rle", "x = 2, y = 1\n2o!\nMy notes\n", True),
        ("a.lif", "#Life 1.06\n0 0\n", True),
        ("a.lif", "#Life 1.05\n#P 0 0\n**\n", False),
        ("a.rle", "x = 3, y = 1, rule = LifeHistory\nABC!", True),
        ("a.cells", "x = 3, y = 1, rule = LifeHistory\nABC!", False),
        ("a.yaml", "model: life\nsize: 9\nstart: empty\ncells: [{picture: OO}]", False),
    ],
)
def test_saving_never_replaces_what_it_cannot_write(name, text, can_save, tmp_path):
    path = tmp_path / name
    path.write_bytes(text.encode() if text else (ROOT / "tests/formats/released" / name).read_bytes())
    files = editor_on(path).session.files
    assert (files.can_save, files.recent) == (can_save, [path])


def test_a_built_in_pattern_is_not_the_users():
    files = editor_on("glider").session.files
    assert (files.title, files.can_save, files.recent) == ("glider – Ferment", False, [])


def test_a_recent_file_may_have_any_name():
    names = [os.fsdecode(b"/caf\xe9.rle"), "/планер.rle"]
    save_settings(Settings(recent=names))
    assert load_settings().recent == names
