import subprocess

import numpy as np
import pytest

import ferment
from ferment import World
from ferment.app.loop.last_world import keep_last_world, last_world_path
from ferment.app.state.session import Session
from ferment.core.simulation.edits import Paint
from ferment.formats.files import parse_pattern
from ferment.geometry.grid import Box
from ferment.sources import Options, from_source
from tests.app.sessions import editor_on
from tests.support import GLIDER, cropped, require


@pytest.mark.parametrize("rule", ["B3/S23", "B0123478/S34678"])
def test_turning_across_the_seam(rule):
    editor = editor_on(size=(31, 23), rule=rule)
    world, box = World(editor.session.simulation), Box(27, 20, 8, 5)
    cells = world.cells(region=box)
    editor.select(box)
    for turns in range(1, 5):
        editor.turn("clockwise")
        assert np.array_equal(world.cells(region=editor.selection.box), np.rot90(cells, -turns))
    assert editor.selection.box == box
    editor.turn("left to right")
    assert np.array_equal(world.cells(region=box), cells[:, ::-1])


def test_turning_keeps_every_field_and_is_undone_as_one(engine):
    editor = editor_on("revolution", size=(31, 23), cluster_density=0.02, engine=engine)
    world, box = World(editor.session.simulation), Box(27, 3, 18, 15)
    world.step(9)
    editor.session.timeline.stepped(0)

    def fields():
        return np.array([editor.session.simulation.reader.read(box, name) for name in ("kind", "energy", "idle")])

    before = fields()
    assert all(len(np.unique(field)) > 2 for field in before)
    editor.select(box)
    editor.turn("left to right")
    assert np.array_equal(fields(), before[:, :, ::-1])
    editor.session.playback.undo()
    editor.session.playback.finish_pending()
    assert np.array_equal(fields(), before)


def test_what_does_not_fit_a_plane_is_refused_whole():
    editor = editor_on(size=(31, 23), topology="plane")
    cells = World(editor.session.simulation).cells()
    editor.select(Box(-5, 0, 25, 3))
    assert editor.selection.box == (0, 0, 20, 3)
    with pytest.raises(ferment.FermentError, match="would not fit"):
        editor.turn("clockwise")
    editor.paste.hold(parse_pattern(b"9o!", "text"))
    editor.paste.click(1, 1)
    assert editor.paste.preview and "reaches outside" in editor.session.notices.shown["error"].text
    assert np.array_equal(World(editor.session.simulation).cells(), cells)


@pytest.mark.parametrize(
    ("source", "options"), [("life", {"rule": "345/2/30"}), ("revolution", {"cluster_density": 0.05})]
)
def test_copy_clear_paste_and_fill(source, options):
    editor = editor_on(source, size=(31, 23), **options)
    world, box = World(editor.session.simulation), Box(2, 3, 17, 15)
    world.step(6)
    cells, population = world.cells(region=box), world.stats()["population"]
    editor.select(box)
    text = editor.selection.as_rle()
    editor.selection.clear()
    assert world.stats()["population"] == population - np.count_nonzero(cells)
    editor.paste.hold(parse_pattern(text.encode(), "the clipboard"))
    editor.paste.click(10, 10)
    assert cells.max() > 1 and np.array_equal(cropped(world.cells(region=box)), cropped(cells))
    before = world.cells()
    editor.selection.fill()
    changed = Box.around(world.cells() != before)
    assert not changed.empty and box.holds(changed)


@pytest.mark.parametrize("engine", ["gpu", "reference"])
def test_a_selection_a_billion_cells_wide(engine):
    editor = editor_on("glider", engine=engine)
    simulation = editor.session.simulation
    world = World(simulation)
    glider = world.cells()
    editor.session.edits.apply(Paint(10**9 + 1, 200, np.ones((1, 3), np.uint8)))
    editor.select(box := world.bounds)
    assert parse_pattern(editor.selection.as_rle().encode(), "the clipboard").box == box
    for how, turned in [("clockwise", -1), ("anticlockwise", 0)]:
        editor.turn(how)
        assert (world.bounds, world.stats()["population"]) == (editor.selection.box, 8)
        left = world.bounds.right - 3 if turned else 0
        assert np.array_equal(world.cells((left, world.bounds.y, 3, 3)), np.rot90(glider, turned))
    editor.turn("left to right")
    assert np.array_equal(world.cells((box.right - 3, 0, 3, 3)), glider[:, ::-1]) and world.cells((0, 200, 3, 1)).all()
    editor.session.edits.end_gesture()
    editor.selection.clear()
    assert world.bounds.empty
    editor.session.playback.undo()
    editor.session.playback.finish_pending()
    assert world.bounds == box
    editor.selection.fill()
    assert "memory" in editor.session.notices.shown["error"].text and world.stats()["population"] == 8


def test_golly_reads_the_clipboard(tmp_path):
    editor = editor_on(size=(31, 23), rule="B36/S23")
    editor.select(box := Box(2, 3, 17, 15))
    (tmp_path / "copied.rle").write_text(editor.selection.as_rle())
    subprocess.run(
        [require("bgolly"), "-m", "9", "-o", "out.rle", "copied.rle"], cwd=tmp_path, check=True, capture_output=True
    )
    ours = ferment.life("B36/S23", cells=World(editor.session.simulation).cells(region=box), topology="open")
    ours.step(9)
    assert np.array_equal(ferment.load(tmp_path / "out.rle").cells(), ours.cells())


def test_a_pattern_that_cannot_lie_here_opens_on_its_own_and_undo_goes_back():
    editor = editor_on("revolution")
    editor.paste.hold(parse_pattern(b"x = 3, y = 1, rule = B3/S23\n3o!", "text"))
    assert (editor.paste.preview, World(editor.session.simulation).stats()["population"]) == (None, 3)
    editor.session.playback.undo()
    editor.session.playback.finish_pending()
    assert World(editor.session.simulation).stats()["model"] == "revolution"


def test_reset_returns_to_what_was_drawn_after_clear():
    session = Session(from_source(None, Options.parse({"engine": "reference", "size": 30, "seed": 1})))
    session.simulation.step(5)
    session.timeline.stepped(0)
    soup = World(session.simulation).cells()
    session.starts.clear()
    session.edits.apply(Paint(3, 3, GLIDER))
    drawn = World(session.simulation).cells()
    session.simulation.step(7)
    session.timeline.stepped(0)
    session.starts.reset()
    assert (
        World(session.simulation).generation,
        drawn.sum(),
        np.array_equal(World(session.simulation).cells(), drawn),
    ) == (0, 5, True)
    for _ in range(2):
        session.playback.undo()
        session.playback.finish_pending()
    assert np.array_equal(World(session.simulation).cells(), soup)


def test_a_short_look_at_a_random_soup_does_not_replace_the_last_world():
    def quit_after(seconds, **options):
        session = Session(from_source(None, Options.parse({"engine": "reference", **options})))
        keep_last_world(session, seconds)
        return ferment.load(last_world_path(), engine="reference").bounds.width

    assert [quit_after(5, size=7), quit_after(5, size=8), quit_after(5, size=9, seed=1), quit_after(99, size=10)] == [
        7,
        7,
        9,
        10,
    ]
