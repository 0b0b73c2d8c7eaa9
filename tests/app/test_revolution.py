import numpy as np

import ferment
from tests.app.window_process import in_window
from tests.support import edit_file


@in_window
def test_switching_painting_and_stepping_by_phase(window, folder):
    window.open(size=64)
    window.open_from_gallery("Revolution", "fortress")
    window.key("space", "ctrl+Delete")
    for brush, cell in (("Block", (10, 30)), ("WHITE", (13, 30)), ("NEUTRAL", (40, 40)), ("RED", (50, 50))):
        window.click(f"{brush}##brush")
        window.click_at(*window.pixel(*cell))
    assert [window.world.stats()[name] for name in ("legitimate", "red", "white", "neutral")] == [9, 10, 1, 1]
    window.move(*window.pixel(13, 30))
    assert window.shows("WHITE, afraid: sees 9 RED, needs 21 allies, has 0")

    generation = window.world.generation
    window.click("Phase")
    window.key("p")
    assert window.shows("Phase 2 of 13: white movement")
    assert window.world.generation == generation
    window.click("Step")
    assert window.world.generation == generation + 1

    window.click("more parameters")
    window.click("##sight", 0.02)
    assert window.world.parameters["sight"] == 1
    window.click("##reset sight")
    assert window.world.parameters["sight"] == 5
    window.open_from_gallery("Life", "acorn")
    assert window.world.stats()["model"] == "life"


@in_window
def test_the_outcome_banner_and_scenario_files(window, folder):
    path = folder / "mine.yaml"
    path.write_text("model: revolution\nsize: 24\nseed: 1\nparameters:\n  legitimacy: 9\ncells: R.W\n")
    window.open(path)
    window.key("space")
    window.until(lambda: "Run on" in window.places)
    assert (window.world.generation, window.session.pacer.playing) == (3, False)
    window.process_input()
    window.click("Run on")
    window.until(lambda: window.world.generation > 5)

    edit_file(path, "legitimacy: 9", "legitimacy: 999")
    window.until(lambda: window.shows("mine.yaml, line 5: legitimacy must be"))
    edit_file(path, "999", "33")
    window.until(lambda: window.world.parameters["legitimacy"] == 33)
    assert window.world.generation > 5

    window.click("more parameters")
    window.click("##sight", 0.02)
    window.key("ctrl+shift+s")
    window.process_input()
    window.type("##file name", "saved.json")
    saved = ferment.load(folder / "saved.json")
    assert saved.parameters == window.world.parameters
    window.click("Reset")
    assert np.array_equal(saved.cells(), window.world.cells())
