"""The tools, undo, rewinding, pictures and what is kept between starts, in the real window."""

import numpy as np
from PIL import Image

import glfw

import ferment
from ferment.app.state.disk.autosave import last_world_path
from ferment.app.state.settings import load_settings
from ferment.sources import Options, from_source
from ferment.view.film_files import recorded_pictures
from ferment.view.web.page import entries_of_page
from tests.app.window_process import in_window
from tests.support import GLIDER, cropped


@in_window
def test_tools_clipboard_and_undo(window, folder):
    window.open(size=(61, 47), density=0)
    window.key("space", "bracketright", "bracketright")
    window.drag(window.pixel(5, 5), window.pixel(9, 5))
    window.click("###erase")
    window.key("bracketleft", "bracketleft")
    window.click_at(*window.pixel(4, 4))
    shape = cropped(window.world.cells())
    assert (shape.shape, shape.sum()) == ((3, 7), 20)

    window.click("###select")
    window.drag(window.pixel(12, 8), window.pixel(2, 2))
    window.key("ctrl+x")
    assert "rule = B3/S23" in window.app.window.clipboard and not window.world.cells().any()
    window.key("ctrl+v", "r")
    x, y = window.pixel(30, 30)
    window.move(x, y)
    assert window.screenshot()[y, x, 1] > 150 and not window.world.cells().any()
    window.click_at(x, y)
    assert np.array_equal(window.world.cells(region=(29, 27, 3, 7)), np.rot90(shape, -1))

    populations = []
    for chord in ["ctrl+z"] * 4 + ["ctrl+y"] * 2:
        window.key(chord)
        populations.append(window.world.stats()["population"])
    assert populations == [0, 20, 21, 0, 21, 20]

    window.click("library tab")
    window.type("##search", "glider", enter=False)
    window.click("glider")
    window.click("###open alone")
    assert np.array_equal(window.world.cells(), GLIDER)
    window.click("###undo")
    assert window.world.stats()["population"] == 20


@in_window
def test_rewinding_and_the_minimap(window, folder):
    session = window.open(size=(601, 407), seed=1)
    window.until(lambda: window.world.generation > 8)
    window.key("space")
    changed = window.world.generation
    window.click("Counts##")
    window.click("##B6")
    window.key("n", "n", "n", "b")
    expected = ferment.life(size=(601, 407), seed=1, engine="reference")
    start = expected.cells()
    expected.step(changed)
    expected.set(rule="B36/S23")
    expected.step(2)
    assert np.array_equal(window.world.cells(), expected.cells())
    assert session.timeline.rule_changes == [changed]
    window.click("timeline", 0.001)
    assert np.array_equal(window.world.cells(), start) and window.world.parameters["rule"] == "B3/S23"
    window.click("timeline", 0.999)
    expected.step()
    assert np.array_equal(window.world.cells(), expected.cells())

    window.key("plus", "plus", "plus")
    window.click("minimap", 0.1)
    assert abs(session.camera.x - 60) < 8
    assert np.array_equal(window.world.cells(), expected.cells())
    window.key("Tab")
    assert session.camera.view == (1280, 720)
    window.key("Tab")
    session.starts.start(from_source(None, Options.parse({"size": (9001, 64), "seed": 1})))
    window.process_input()
    window.send("mousemove", 600, 300, "click", 4)
    assert "minimap" in window.places
    window.key("f")
    assert "minimap" not in window.places


@in_window
def test_a_recorded_page_follows_steps_and_a_rewind(window, folder):
    window.open("r-pentomino")
    window.key("ctrl+e")
    window.type("##file name", "run.html")
    window.key("n", "n", "n", "b")
    window.until(lambda: window.world.generation == 2)
    window.key("ctrl+e")
    window.until(lambda: window.shows("Saved 5 pictures"))
    entries = entries_of_page(folder / "run.html")
    assert [entry["generation"] for entry in entries] == ["0", "1", "2", "3", "2"]
    assert [entry["values"]["population"] for entry in entries] == [5, 6, 7, 9, 7]
    assert ["plots" in entry for entry in entries] == [True, False, False, False, True]
    assert sum(1 for _ in recorded_pictures(folder / "run.html")) == 5


@in_window
def test_pictures_recordings_and_what_is_kept(window, folder):
    ferment.load("glider", engine="reference").save("glider.ferment")
    session = window.open("glider.ferment")
    window.click("look tab")
    window.click("Light##theme")
    window.click("Trails")
    assert not session.look.trails
    window.drag(window.place("left edge"), (400, 300))
    window.click("###picture")
    window.type("##file name", "shot.png")
    left, top, right, bottom = map(int, window.places["grid"])
    assert left == 400
    window.key("Escape")
    window.app.settings.has_clicked = window.app.settings.has_seen_help = True  # or the hint would be on the grid
    window.move(700, 5)  # so that the brush's outline is not on the grid
    assert np.array_equal(Image.open("shot.png"), window.screenshot()[top:bottom, left:right])
    window.key("ctrl+e")
    window.type("##file name", "film.gif")
    window.key("n", "n", "n")
    glfw.set_window_size(window.app.window._handle, 1100, 650)
    window.app.save_on_exit()  # quitting ends the recording
    assert (Image.open("film.gif").n_frames, Image.open("film.gif").size) == (4, session.camera.view)
    settings = load_settings()
    assert (settings.look, settings.tab, settings.width, settings.height) == (session.look, "look", 1100, 650)
    assert np.array_equal(ferment.load(last_world_path(), engine="reference").cells(), window.world.cells())
    assert sorted(path.name for path in folder.iterdir()) == ["film.gif", "glider.ferment", "shot.png"]

    window.close()  # and start again
    session = window.open(size=40)
    assert (window.app.window.size, session.look.theme, window.places["grid"][0]) == (
        (1100, 650),
        "light",
        370,
    )  # narrower too
    assert "##palette" in window.places
    window.click("Restore")
    assert (window.world.generation, window.world.stats()["population"]) == (3, 5)
