import subprocess

import numpy as np

from tests.app.window_process import in_window
from tests.support import GLIDER, require


def set_clipboard(text):
    subprocess.run(
        [require("xclip"), "-selection", "clipboard"],
        input=text.encode(),
        check=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


@in_window
def test_opening_files(window, folder):
    window.open(size=33, seed=1)
    window.key("space")
    cells = window.world.cells()
    (folder / "bad %s.rle").write_text("x = 1, y = 1\n?!")
    (folder / "good.cells").write_text(".O\n..O\nOOO")
    window.drop(folder / "bad %s.rle")
    window.process_input()
    assert window.shows('bad %s.rle, line 2: "?" is not a cell letter')
    set_clipboard("x = 1, y = 1, rule = B9\no!")
    window.key("ctrl+v")
    assert window.shows("the clipboard, line 1")
    assert np.array_equal(window.world.cells(), cells)

    window.key("ctrl+o")
    window.process_input()
    window.type("##file name", "good.cells")
    assert np.array_equal(window.world.cells(), GLIDER)
    window.click("###identify")
    window.until(lambda: window.shows("Spaceship of period 4, moving (1, 1)"))

    # The glider flies off to other pages, and a view that does not follow stays put.
    window.key("c")
    before = window.pixel(0, 0)
    window.world.step(600)
    window.world.paint(0, 0, [[1]])
    assert len(window.session.simulation.boxes) == 2
    assert window.pixel(0, 0) == before
    assert window.screenshot()[before[::-1]][1] > 200


@in_window
def test_the_controls_of_each_family(window, folder):
    window.open(size=61, seed=1)
    window.key("space")
    alive = window.world.cells()
    window.click("Neighbours and states")
    window.choose("##neighbourhood", "Hexagonal")
    window.click("##States", 0.999)
    assert window.world.parameters["rule"] == "23/3/256H"
    window.choose("##preset", "Life")
    window.click("Letters##")
    window.click("B2i")
    assert window.world.parameters["rule"] == "B2i3/S23"
    window.type_rule("Bugs")
    window.click("##Range", 0.5)
    rule = window.session.simulation.parameters.parsed_rule
    assert rule.range > 5
    assert abs(min(rule.birth) / rule.most - 34 / 121) < 0.01
    window.click("Sliders##")
    window.click("##Birth to", 0.999)
    assert max(window.session.simulation.parameters.parsed_rule.birth) == rule.most
    assert np.array_equal(window.world.cells(), alive)
