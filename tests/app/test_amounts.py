"""Models of amounts in the window: brushes, shown fields, inputs and the editor's list."""

import numpy as np
import pytest
from PIL import Image

import ferment
from ferment import World
from ferment.app.input import gestures
from ferment.gl.device import CARD
from tests.app.sessions import editor_on
from tests.app.window_process import in_window
from tests.models.cellwise.samples import IDLE, currents, write
from tests.support import edit_file, whole_state

POND = "size: 41x31\nfields: {h: {type: float}, ground: {states: [water, wall, sand]}, flow: {type: vec2}}"
WALL = "void start(inout Cell me) { if (place.x == 20) me.ground = WALL; }"


def drag(editor, tool, start, end, shift=False):
    editor.tool = tool
    gesture = gestures.begin(editor, start)
    gesture.drag(end, shift=shift)
    gesture.release()


@pytest.mark.parametrize("tool", ["draw", "line", "rectangle"])
def test_painting_and_erasing_an_amount_leave_the_wall(tmp_path, tool):
    editor = editor_on(write(tmp_path, POND, WALL + IDLE), engine="gpu")
    world = World(editor.session.simulation)
    drag(editor, tool, (10, 15), (30, 15))
    assert (world.cells()[15, 10:31] == 1).all()
    if tool != "rectangle":  # round and soft
        assert np.allclose(world.cells()[15, 30:37], world.cells()[15:22, 30]) and 0 < world.cells()[18, 30] < 1
    drag(editor, "erase", (10, 15), (30, 15))
    assert (world.cells()[15, 10:31].any(), world.stats()["ground_wall"]) == (False, 31)


def test_a_second_field_of_states_has_a_square_brush_that_toggles(tmp_path):
    editor = editor_on(write(tmp_path, POND, WALL + IDLE), engine="gpu")
    world = World(editor.session.simulation)
    world.paint(0, 0, np.ones((31, 41)), field="h")
    editor.brush_number = 1
    drag(editor, "draw", (20, 3), (20, 4))
    editor.values[editor.session.simulation.field("ground")] = 2
    editor.size = 3
    drag(editor, "draw", (5, 5), (5, 5))
    assert [world.stats()[name] for name in ("ground_wall", "ground_sand", "h_mean")] == [29, 9, 1]


def test_a_selection_of_vectors_moves_turns_and_clears(tmp_path):
    editor = editor_on(currents(tmp_path), engine="gpu")
    world = World(editor.session.simulation)
    block = world.cells((2, 2, 3, 3))
    drag(editor, "select", (2, 2), (4, 4))
    editor.selection.move(5, 1, overwrite=True)
    editor.turn("clockwise")
    assert np.array_equal(world.cells((7, 3, 3, 3)), np.rot90(block, -1))
    editor.selection.clear()
    assert world.stats()["population"] == 37 * 23 - 18


def test_a_shadertoy_buffer_sees_the_mouse_and_that_is_no_drawing(tmp_path):
    editor = editor_on(write(tmp_path, "size: 9x7", "void mainImage(out vec4 O, vec2 U) { O = iMouse; }"), engine="gpu")
    world = World(editor.session.simulation)
    gesture = gestures.begin(editor, (2, 1))
    seen = []
    for action in (lambda: None, lambda: gesture.drag((4, 6), shift=False), gesture.release):
        action()
        world.step()
        seen.append(world.cells()[0, 0].tolist())
    assert seen == [[2.5, 5.5, 2.5, 5.5], [4.5, 0.5, 2.5, -5.5], [4.5, 0.5, -2.5, -5.5]]
    assert (editor.session.timeline.unsaved(), editor.session.timeline.rule_changes) == ([], [])


def test_only_the_window_on_a_card_takes_the_larger_size(tmp_path, on_device):
    path = write(tmp_path, f"{POND}\nsize_on_card: 64x48")

    def opened(**options):
        return str(editor_on(path, **{"engine": "gpu", "seed": None, **options}).session.simulation.grid.size)

    assert opened() == "41x31"
    on_device(takes_size_on_card=CARD.takes_size_on_card)
    assert (opened(), opened(seed=1), opened(size=9)) == ("64x48", "41x31", "9x9")
    assert str(ferment.load(path).bounds.size) == "41x31"


def test_a_world_painted_in_python_still_reloads_its_file(tmp_path):
    path = write(tmp_path, POND, "void update(inout Cell me) { me.h += 1.0; }")
    painted = ferment.load(path)
    painted.paint(3, 4, [[0.5]], field="h")
    (tmp_path / "out").mkdir()
    painted.save(tmp_path / "out/start.ferment")
    edit_file(path, "1.0", "10.0")
    session = editor_on(tmp_path / "out/start.ferment", engine="gpu").session
    world = World(session.simulation)
    session.model_file.poll()
    world.step()
    assert (world.cells()[4, 3], session.model_file.is_behind) == (1.5, True)
    edit_file(path, "10.0", "100.0")
    session.model_file.poll()
    world.step()
    assert (world.cells()[4, 3], session.model_file.is_behind) == (101.5, False)


@in_window
def test_stirring_showing_a_field_and_the_inputs(window, folder):
    session = window.open(currents(folder), seed=1)
    window.key("space")
    before = whole_state(window.world)
    window.drag(window.pixel(10, 10), window.pixel(16, 12))
    assert window.world.field("visits")[11, 13, 2] > 0
    window.key("n")
    stirred = whole_state(window.world)
    window.key("ctrl+z")
    assert whole_state(window.world) == before
    window.key("ctrl+y")
    assert whole_state(window.world) == stirred

    window.choose("##mode", "stormy")
    assert window.world.parameters["mode"] == "stormy"
    window.choose("##shown field", "heat")
    assert {"-1", "0", "1"} <= set(window.texts)
    window.click("fit scale")
    assert session.look.ends[1] == window.world.field("heat").max()

    Image.new("RGB", (2, 2), "white").save(folder / "white.png")
    window.drop(folder / "white.png")
    window.until(lambda: window.shows("photo is now white.png, and the world starts again"))
    assert (window.world.generation, window.world.field("dye")[..., 0].min()) == (0, 1)
    np.save(folder / "data/table.npy", np.full((3, 3), 7))
    window.until(lambda: window.shows("Reloaded table.npy"))
    assert window.world.field("heat")[1, 1] == 7

    window.key("m")
    window.click("###given")
    window.click("me.dye##")
    assert session.model_editor.drafts[folder / "currents.glsl"].text.startswith("me.dye/* ferment")
