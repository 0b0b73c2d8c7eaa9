from ferment.models import MODELS
from tests.app.driver import in_window
from tests.models.wildfire import Wildfire
from tests.support import whole_state


@in_window
def test_a_new_model_gets_the_whole_window(window, folder):
    MODELS["wildfire"] = Wildfire()
    window.open(size=64)
    window.click("Wildfire")
    window.key("space", "ctrl+Delete")
    for brush, cell in (("tree", (250, 250)), ("tree", (251, 250)), ("fire", (252, 250))):
        window.click(brush)
        window.click_at(*window.pixel(*cell))
    window.click("##growth", 0.02)
    painted = whole_state(window.world)
    assert painted[2]["growth"] != 0.01

    window.click("Phase")
    window.move(*window.pixel(251, 250))
    assert window.shows("Phase 1 of 2: burn")
    assert window.shows("kind fire, heat 1.225, age 0")
    window.click("Step")
    assert window.world.cells((250, 250, 2, 1)).tolist() == [[1, 2]]
    window.key("b")
    assert whole_state(window.world) == painted
