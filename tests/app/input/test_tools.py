"""The tools for building exactly, apart from the mouse. ../test_workflows.py has them in the window."""

import numpy as np
import pytest

import ferment
from ferment import World
from ferment.app.canvas.grid_painter import reduced
from ferment.app.input import forecast, gestures
from ferment.app.input.turns import HEXAGONAL_TURNS, turned
from ferment.app.life import library
from ferment.app.life.library_search import search
from ferment.core.model.appearance import Brush
from ferment.core.simulation.dragging import stroke
from ferment.formats.files import parse_pattern, read_pattern
from ferment.formats.library import built_in
from ferment.geometry.grid import Block, Box, Size
from ferment.util.work import finish
from tests.app.sessions import editor_on
from tests.support import GLIDER, cropped

PATTERNS = {name: read_pattern(path) for name, path in built_in("patterns").items()}


def blank(**options):
    editor = editor_on(**{"size": (61, 47), "density": 0, **options})
    editor.session.pacer.play(False)
    return editor, World(editor.session.simulation)


def drag(editor, tool, start, end, shift=False):
    editor.tool = tool
    gesture = gestures.begin(editor, start)
    gesture.drag(end, shift=shift)
    gesture.release()


@pytest.mark.parametrize(
    ("rule", "presses", "generations"), [("B3/S23", 7, 7), ("345/2/4", 3, 3), ("B01346/S023", 2, 4)]
)
def test_an_advanced_paste_is_the_same_paste_run_on(rule, presses, generations):
    (advanced, ours), (plain, theirs) = blank(rule=rule), blank(rule=rule)
    for editor in (advanced, plain):
        editor.paste.hold(parse_pattern(b"b2o$2o$bobo!", "text"))
        editor.turn("clockwise")
    for _ in range(presses + 1):
        advanced.paste.advance()
    advanced.paste.take_back()
    assert advanced.paste.preview.generations == generations
    for editor in (advanced, plain):
        editor.paste.click(30, 20)
    theirs.step(generations)
    assert ours.cells().any() and np.array_equal(ours.cells(), theirs.cells())


def test_a_nudged_paste_stays_put_until_a_click_beside_it():
    editor, world = blank()
    paste = editor.paste
    paste.hold(PATTERNS["glider"])
    paste.at = 10, 10
    editor.arrow(1, 0)
    editor.arrow(0, 1, far=True)
    paste.click(12, 21, keep=True)
    assert np.array_equal(world.cells((10, 19, 3, 3)), GLIDER)
    paste.click(40, 40)
    assert world.stats()["population"] == 5 and not paste.pinned
    paste.click(40, 40)
    assert np.array_equal(world.cells((39, 39, 3, 3)), GLIDER)


@pytest.mark.parametrize(("overwrite", "dead"), [(False, 0), (True, 7 * 5 - 5)])
def test_a_paste_overwrites_all_of_its_stated_box_or_nothing(overwrite, dead):
    editor, world = blank(density=1)
    editor.paste.hold(parse_pattern(b"x = 7, y = 5\n$2bo$3bo$b3o!", "text"))
    editor.turn("clockwise")
    editor.paste.overwrite = overwrite
    editor.paste.click(20, 20)
    assert np.count_nonzero(world.cells() == 0) == dead
    assert not overwrite or np.array_equal(cropped(world.cells((18, 18, 5, 7))), np.rot90(GLIDER, -1))


@pytest.mark.parametrize("how", HEXAGONAL_TURNS)
def test_a_turn_on_hexagons_keeps_a_pattern_what_it_is(how):
    def run(block):
        world = ferment.life("B2/S34H", cells=[[0]], topology="open", engine="reference")
        world.paint(*block)
        world.step(5)
        return Block(*world.bounds[:2], world.cells())

    start = Block(2, -1, PATTERNS["hex-p48"].read(Box(0, 0, 5, 5)))
    first, second = run(turned(start, how, hexagonal=True)), turned(run(start), how, hexagonal=True)
    assert first.box == second.box != run(start).box and np.array_equal(first.cells, second.cells)


def test_a_selection_of_hexagons_turns_by_sixths():
    editor, world = blank(rule="B2/S34H")
    editor.session.camera.hexagonal = True
    world.paint(20, 20, np.ones((1, 5), int))
    editor.select(Box(20, 20, 5, 1))
    editor.turn("clockwise")
    assert np.array_equal(cropped(world.cells()), np.eye(5)) and editor.selection.box == (20, 18, 5, 5)


def test_lines_and_rectangles():
    editor, world = blank(topology="plane")
    drag(editor, "line", (3, 3), (12, 10), shift=True)
    assert np.array_equal(cropped(world.cells()), np.eye(10))
    editor.size = 2
    drag(editor, "rectangle", (70, 30), (50, 21))  # from beyond the edge
    assert np.array_equal(world.cells((50, 21, 11, 10)), np.pad(np.zeros((6, 7)), 2, constant_values=1))
    drag(editor, "rectangle", (20, 30), (29, 39), shift=True)
    assert world.stats()["population"] == 10 + 68 + 100


def test_dragging_a_selection_over_the_seam_moves_its_cells():
    editor, world = blank()
    world.paint(59, 5, GLIDER)
    world.paint(10, 10, [[1]])
    editor.select(Box(58, 4, 6, 6))
    drag(editor, "select", (1, 5), (14, 11))  # by its repeat
    assert np.array_equal(world.cells((11, 11, 3, 3)), GLIDER) and world.stats()["population"] == 6
    editor.session.playback.undo()
    editor.session.playback.finish_pending()
    editor.follow_world()
    assert editor.selection.box == (58, 4, 6, 6)
    editor.session.pacer.play(True)
    gesture = gestures.begin(editor, (59, 5))
    assert not editor.session.pacer.playing
    gesture.release()
    assert editor.selection.box is None and editor.session.pacer.playing


def test_the_forecast_covers_the_torus_that_is_in_the_middle_of_the_view(monkeypatch):
    monkeypatch.setattr(forecast, "DELAY", -1)
    editor, _ = blank()
    editor.session.viewpoint.aim(Size(900, 500))
    editor.paste.hold(PATTERNS["glider"])
    editor.forecast.update()
    finish(editor.session.jobs["forecast"])
    assert editor.forecast.paths.box == (0, 0, 61, 47)


@pytest.mark.parametrize("end", [(400, 120), (150, 400), (40, 10)])
def test_a_large_brush_covers_what_a_cell_by_cell_one_would(end):
    editor, world = blank(size=(601, 507), topology="plane")
    assert editor.largest_brush == 150
    for edit in stroke(editor.session.simulation, (150, 120), end, Brush("", 1, 129)):
        editor.session.edits.apply(edit)
    exact = np.zeros((707, 801), bool)
    for x, y in np.linspace((150, 120), end, 400).round().astype(int):
        exact[y + 36 : y + 165, x + 36 : x + 165] = True
    exact = exact[100:-100, 100:-100]
    assert np.count_nonzero(world.cells() != exact) < 0.01 * exact.sum()


@pytest.mark.parametrize(("size", "then"), [(3, 3), (150, 1)])
def test_a_large_brush_stays_with_its_grid(size, then):
    editor, _ = blank(size=(601, 507))
    editor.follow_world()
    editor.size = size
    editor.session.starts.clear()
    editor.follow_world()
    assert editor.size == size
    editor.session.starts.open("glider")
    editor.follow_world()
    assert editor.size == then


def test_the_forecast_is_what_then_happens_and_leaves_the_world_alone(monkeypatch):
    monkeypatch.setattr(forecast, "DELAY", -1)
    editor = editor_on("gosper-gun")
    session = editor.session
    world = World(session.simulation)
    session.viewpoint.aim(Size(150, 130))
    session.camera.zoom = 1
    editor.paste.hold(PATTERNS["eater"])
    editor.paste.at = 50, 40
    editor.forecast.update()
    finish(session.jobs["forecast"])
    paths = editor.forecast.paths
    assert (world.generation, world.stats()["population"]) == (0, 36)
    editor.paste.place()
    world.step(forecast.GENERATIONS)
    assert np.array_equal(paths.cells == forecast.LAST, world.cells(paths.box))
    assert paths.cells[20 - paths.y].any() and np.count_nonzero(paths.cells) > 3 * world.stats()["population"]
    editor.forecast.update()
    assert editor.forecast.paths is None


def test_no_cell_of_a_far_off_paste_vanishes():
    cells = np.zeros((37, 50), np.uint8)
    cells[36, 7] = 1
    assert np.argwhere(reduced(cells, 8)).tolist() == [[4, 0]]


def test_the_library_finds_names_first_and_knows_the_kinds():
    assert search(PATTERNS, " Glider ")[:2] == ["glider", "gosper-gun"]
    assert search(PATTERNS, "eater") == ["eater", "gun-and-eater"]
    assert "queen-bee-shuttle" in search(PATTERNS, "p30")
    assert search(PATTERNS, "r pent")[0] == "r-pentomino"
    others = [name for name in PATTERNS if library.kind_of(PATTERNS[name]) == "Others"]
    assert others == ["langtons-loops", "not-gate", "replicator", "wireworld"]


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("c/4", ["glider"]),
        ("c/2", ["hwss", "lwss", "mwss"]),
        ("2c/4 orthogonal light", ["lwss"]),
        ("c/7o", ["loafer"]),
        ("c/7d", []),
        ("C/6 diagonal", ["just-friends-ship"]),
        ("p3", ["pulsar"]),
        ("P30", ["gosper-gun", "gun-and-eater", "queen-bee-shuttle"]),
        ("period 30 bee", ["queen-bee-shuttle"]),
        ("c/0", []),
    ],
)
def test_the_library_knows_speeds_and_periods(words, names):
    assert sorted(search(PATTERNS, words)) == names
