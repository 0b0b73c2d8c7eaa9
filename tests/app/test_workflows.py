"""Following, going to, building and presenting, in the real window."""

import csv
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

import ferment
from ferment.app.state.disk.autosave import last_world_path
from ferment.view.film_files import recorded_pictures
from tests.app.window_process import in_window
from tests.support import GLIDER, ROOT


@in_window
def test_two_guns_are_built_and_saved(window, folder):
    shutil.copy(ROOT / "config/patterns/gosper-gun.rle", "guns.rle")
    Path("notes.pdf").touch()
    last_world_path().parent.mkdir(parents=True)
    ferment.load("block", engine="reference").save(last_world_path())
    session = window.open("guns.rle")
    editor = window.app.overlay.editor
    assert "Restore" not in window.places and window.shows("Click a cell")
    window.key("minus", "minus", "minus", "minus")
    window.click("library tab")
    window.click("gosper-gun")
    window.key("x")
    window.move(*window.pixel(67, 4))
    window.key("shift+Right", "Left")
    window.move(*window.pixel(0, 30))
    window.app.window.last_input = window.app._awake_until = 0  # as after one slow frame, when the loop would sleep
    window.until(lambda: window.shows("In 480 generations: 110 cells"))
    pixels = window.screenshot()
    paint = editor.paste.paint
    places = [window.pixel(paint.x + x, paint.y + y) for y, x in np.argwhere(paint.cells)]
    assert all(pixels[y, x, 2] > 150 for x, y in places)  # the outline, which is amber, covers none of them
    window.key("Return")
    assert window.app.window.title == "guns.rle* – Ferment"
    window.key("ctrl+s")
    assert window.app.window.title == "guns.rle – Ferment"
    saved = ferment.load("guns.rle", engine="reference")
    saved.step(240)
    assert np.array_equal(saved.cells(), ferment.load("two-guns", engine="reference").cells())

    window.key("s")
    window.drag(window.pixel(57, -2), window.pixel(96, 10))
    window.drag(window.pixel(70, 4), window.pixel(60, 24))
    assert window.world.bounds == (0, 0, 85, 29) and not window.shows("Click a cell")
    window.key("ctrl+z", "ctrl+c", "Escape")
    assert window.world.bounds == (0, 0, 95, 9) and editor.selection.box is None
    window.key("l")
    window.send("mousemove", *window.pixel(0, 20), "mousedown", 1)
    window.move(*window.pixel(9, 24))
    assert window.shows("10 × 5")
    window.key("Escape")
    window.send("mouseup", 1)
    assert window.world.bounds == (0, 0, 95, 9)
    session.starts.open("glider")
    window.key("ctrl+o")
    assert window.shows("guns.rle") and not window.shows("notes.pdf")
    window.click("##recent 0")
    assert window.world.stats()["population"] == 72


@in_window
def test_following_and_going_to(window, folder):
    session = window.open("glider")
    window.go_to("generation", "soon")
    assert window.shows("must be a whole number")
    window.type("##generation", "4,000")
    window.until(lambda: not session.pacer.playing and not session.viewpoint.moving)
    assert (window.world.generation, window.world.bounds) == (4000, (1000, 1000, 3, 3))
    assert session.camera.visible.holds(window.world.bounds) and session.camera.zoom == 16
    window.key("Left")
    assert not session.viewpoint.following
    window.go_to("cell", "-70, 9000000000")
    assert session.camera.cell_at(*np.divide(session.camera.view, 2)) == (-70, 9_000_000_000)

    window.key("g")
    window.type("##step size", "8", enter=False)
    window.send("key", "--delay", 0, "Return", "n", "c")  # all before the next frame
    window.until(lambda: window.world.generation == 4008 and session.camera.visible.holds(window.world.bounds))
    window.go_to("generation", "1e12")
    window.until(lambda: "Cancel##fast-forward" in window.places)
    window.click("Cancel##fast-forward")
    assert not session.pacer.playing and window.world.generation > 4008
    assert np.count_nonzero(window.world.cells()) == GLIDER.sum()

    window.open_from_gallery("Life", "diehard")
    session.pacer.unlimited = True
    window.until(lambda: window.shows("Everything died at generation 130"))


@in_window
def test_presenting(window, folder):
    session = window.open("revolution", size=(41, 31), seed=1, cluster_density=0.01)
    assert not session.look.trails and not any("library" in name for name in window.places)
    window.key("space", "ctrl+r", "n", "n")
    window.click("enlarge Populations")
    window.click("Export CSV")
    window.type("##file name", "counts")
    rows = list(csv.DictReader(Path("counts.csv").read_text().splitlines()))
    assert [row["generation"] for row in rows] == ["0", "1", "2"]
    assert int(rows[-1]["white"]) == window.world.stats()["white"]

    window.key("Escape", "ctrl+e")
    for field, text in {
        "size": "164x124",
        "from generation": "5",
        "to generation": "+10",
        "generations a picture": "4",
    }.items():
        window.type(f"##{field}", text, enter=False)
    window.type("##pictures a second", "60")
    assert window.shows("1 to 50 pictures a second")
    window.type("##pictures a second", "10")
    window.until(lambda: window.shows("Saved 4 pictures"))
    assert (window.world.generation, session.pacer.playing, Image.open("ferment.gif").info["duration"]) == (
        15,
        False,
        100,
    )
    expected = ferment.revolution(size=(41, 31), seed=1, cluster_density=0.01)
    for steps, picture in zip((5, 4, 4, 2), recorded_pictures(Path("ferment.gif")), strict=True):
        expected.step(steps)
        assert np.abs(np.asarray(picture, int) - np.asarray(expected.image((164, 124)))).max() < 40

    usual = window.places["grid"][0]
    window.key("ctrl+equal", "ctrl+equal")
    assert abs(window.places["grid"][0] / usual - 1.25 * 0.93) < 0.03  # as the window is now small for its text
    window.key("ctrl+0", "Tab")
    assert window.shows("Generation 15") and window.shows("afraid WHITE") and "###play" not in str(window.places)
    screen = subprocess.check_output(["xdotool", "getdisplaygeometry"], text=True)
    window.key("F11")
    window.until(lambda: window.app.window.size == tuple(map(int, screen.split())))
    window.key("F11")
    window.until(lambda: window.app.window.size == (1280, 720))
