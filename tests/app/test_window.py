import time
from unittest import mock

import numpy as np

import glfw

import ferment
from ferment.gl.shading.sources import write_copies
from ferment.sources import Options, from_source
from tests.app.window_process import in_window
from tests.support import GLIDER, cropped, edit_file


def live_cells(world):
    return {(int(x), int(y)) for y, x in np.argwhere(world.cells())}


@in_window
def test_it_opens_running_and_rests_when_paused(window, folder):
    session = window.open()
    window.until(lambda: window.world.generation > 3)
    assert window.world.bounds == (0, 0, 2048, 2048)
    assert session.camera.zoom >= 4
    window.key("h")
    assert window.app.overlay.actions.help_shown
    window.key("Escape", "space")
    generation = window.world.generation
    window.click("Step")
    assert window.world.generation == generation + 1
    assert window.shows(f"{window.world.stats()['population']:,}")
    window.until_compiled()
    time.sleep(1)
    frames = window.app.frames
    for _ in range(3):
        window.app.tick()
    assert window.app.frames == frames
    assert not list(folder.iterdir())


@in_window
def test_the_mouse(window, folder):
    session = window.open(size=(131101, 90), density=0, rule="B/S012345678")  # running, but nothing changes
    session.camera.x, expected = 131072.0, set()
    for zoom, cell in ((1, (131075, 40)), (2.7, (131080, 41)), (32, (131073, 44)), (6, (131075, 40))):
        session.camera.zoom = zoom
        window.process_input()
        window.click_at(*window.pixel(*cell))
        expected ^= {cell}
        assert live_cells(window.world) == expected

    window.key("ctrl+Delete")
    window.drag(window.pixel(131050, 20), window.pixel(131090, 33))
    line = sorted(live_cells(window.world))
    assert (line[0], line[-1], len(line)) == ((131050, 20), (131090, 33), 41)
    assert np.abs(np.diff(line, axis=0)).max() == 1

    pixel = window.pixel(131060, 50)
    window.click_at(*pixel, button=4)
    assert session.camera.zoom == 8
    assert window.app.overlay.pointer.cell == (131060, 50)
    for button in (2, 3):
        before = window.pixel(131060, 50)
        window.drag(pixel, (pixel[0] + 40, pixel[1] - 24), button)
        assert window.pixel(131060, 50) == (before[0] + 40, before[1] - 24)

    # None of these may reach the grid: a panel, a drag out of one, a window over it, closing a list.
    window.click_at(1200, 600)
    window.drag((1200, 600), pixel)
    window.key("h")
    window.click_at(640, 360)
    window.key("Escape")
    window.click("##preset")
    window.click_at(*pixel)
    assert sorted(live_cells(window.world)) == line
    window.key("f")
    left, right = (session.camera.pixel_of(x, 0)[0] for x in (0, 131101))
    assert abs(left) < 1 and abs(right - session.camera.view.width) < 1


@in_window
def test_clearing_a_grid_that_is_taller_than_the_window(window, folder):
    window.open(size=(64, 8192), seed=1)
    window.key("ctrl+Delete")
    assert window.world.stats()["population"] == 0
    window.session.starts.start(from_source("revolution", Options.parse({"size": (20, 3001), "seed": 1})))
    window.key("ctrl+Delete")
    assert not window.world.cells().any()


@in_window
def test_a_scaled_display(window, folder):
    real_size = glfw.get_window_size
    with (
        mock.patch("glfw.get_window_content_scale", return_value=(2.0, 2.0)),
        mock.patch("glfw.get_window_size", lambda handle: tuple(side // 2 for side in real_size(handle))),
    ):
        window.open(size=(41, 31), density=0, rule="B/S012345678")  # as on a Mac: two pixels to a point
        glfw.set_window_size(window.app.window._handle, 2000, 1400)
        window.process_input()
        window.key("f")
        x, y = window.pixel(30, 7)
        window.click_at(x / 2, y / 2)
        assert live_cells(window.world) == {(30, 7)}
        assert window.screenshot()[y, x, 1] > 200


@in_window
def test_the_rule_editor(window, folder):
    window.open(size=(61, 47), seed=1)
    window.key("space")
    cells = window.world.cells()
    window.click("##Birth", 1.5 / 9)
    window.click("##Survive to", 6.5 / 9)
    window.drag(window.place("##Survive from", 2.5 / 9), window.place("##Survive from", 4.5 / 9))
    assert window.world.parameters["rule"] == "B1/S456"
    assert not window.shows("cannot express")
    window.key("n")
    expected = ferment.life("B1/S456", cells=cells, engine="reference")
    expected.step()
    assert np.array_equal(window.world.cells(), expected.cells())

    assert not any("##B3" in name or name == "##rule" for name in window.places)  # one view at a time
    window.click("Counts##")
    window.click("##B3")
    assert window.world.parameters["rule"] == "B13/S456" and "##Birth" not in window.places
    window.click("Sliders##")
    assert window.shows("cannot express")
    generation = window.world.generation
    window.type_rule("B2/S n", enter=False)
    window.click_at(1200, 600)
    assert (window.world.parameters["rule"], window.world.generation) == ("B13/S456", generation)
    window.type_rule("B9")
    assert window.shows("at most 8")
    window.type_rule("23/36")
    assert window.world.parameters["rule"] == "B36/S23"
    window.choose("##preset", "Seeds")
    assert window.world.parameters["rule"] == "B2/S"


@in_window
def test_editing_breaking_and_mending_a_shader(window, folder):
    write_copies(folder / "mine")
    path = folder / "mine/life/step.frag"
    good = path.read_text()
    window.open(size=(61, 47), seed=1, shaders="mine")
    window.key("space")
    cells = window.world.cells()

    edit_file(path, "apply_rule(above, alive, below)", "~alive")
    window.until(lambda: window.shows("Shaders reloaded"))
    window.key("n")
    assert np.array_equal(window.world.cells(), 1 - cells)
    window.click("world tab")
    window.click("###check")
    window.until(lambda: window.shows("The shaders are wrong"))

    edit_file(path, "~alive", "~alvie")
    line = path.read_text().partition("~alvie")[0].count("\n") + 1
    window.until(lambda: window.shows(f"mine/life/step.frag, line {line}: "))
    assert window.shows("alvie")
    window.key("n")
    assert np.array_equal(window.world.cells(), cells)

    path.write_text(good)
    window.until(lambda: window.shows("Shaders reloaded"))
    assert not window.shows("alvie")
    window.click("###check")
    window.until(lambda: window.shows("agree with the reference"))


@in_window
def test_resizing_seeding_and_resetting(window, folder):
    ferment.life(cells=GLIDER, size=21, engine="reference").save("glider.rle")
    window.open("glider.rle")
    window.click_at(*window.pixel(2, 3))
    start = window.world.cells()
    window.key("n", "n")
    window.click("Reset")
    assert (window.world.generation, window.world.cells().tolist()) == (0, start.tolist())

    window.click("world tab")
    window.type("##size", "41x31")
    assert np.array_equal(window.world.cells(region=(10, 5, 21, 21)), start)
    window.type("##size", "5")
    window.click("Cancel")
    window.type("##size", "9999999")
    assert window.shows("limit is")
    assert window.world.bounds.size == (41, 31)
    window.type("##size", "5")
    window.click("Crop")
    assert np.array_equal(cropped(window.world.cells()), GLIDER)

    window.choose("##topology", "Plane")
    window.click("##density", 0.8)
    window.type("##seed", "18446744073709551615")
    density = window.world.parameters["density"]
    assert density > 0.7
    assert window.session.simulation.topology == "plane"
    assert np.array_equal(window.world.cells(), ferment.life(size=5, seed=2**64 - 1, density=density).cells())
