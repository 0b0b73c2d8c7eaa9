"""The widget's side in the kernel, with requests as the browser sends them."""

import copy
import io
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import ferment
from ferment.notebook import player, widget
from ferment.notebook.history import MAX_ROWS, History
from tests.support import whole_state


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    for module in (player, widget):
        monkeypatch.setattr(module, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    return clock


def live(world, *arguments, **options):
    """Return a widget, and a function that sends it a request. What it sends back is kept in its `sent`."""
    shown = world.widget(*arguments, **options)
    shown.sent = []
    shown.send = shown.sent.append

    def request(*actions):
        shown._handle_custom_msg({"id": "a", "actions": list(map(list, actions)), "resting": False}, [])
        assert shown.sent[-1]["answers"] == "a"

    return shown, request


def picture(shown):
    return Image.open(io.BytesIO(shown._picture))


def test_it_steps_only_when_asked_and_at_its_speed(clock):
    world = ferment.life(size=(33, 21), seed=1)
    shown, request = live(world, 132)
    request(("speed", 100), ("play", True))
    clock.now += 0.105
    assert world.generation == 1
    request()
    assert (world.generation, shown._status["generation"], shown._playing) == (11, "11", True)
    clock.now += 3600  # as when its tab was hidden
    request()
    assert world.generation == 37
    request(("step",))
    assert (world.generation, shown._playing) == (38, False)
    assert picture(shown).tobytes() == world.image((132, 84)).tobytes()
    assert shown._status["series"]["times"] == [0, 1, 11, 37, 38]
    assert shown._status["series"]["values"]["population"][-1] == world.stats()["population"]


def test_it_pauses_on_the_step_of_an_outcome_and_can_play_on(clock):
    cells = np.zeros((21, 33), np.uint8)
    cells[5, 5], cells[15, 15] = 1, 2
    world = ferment.revolution(cells=cells, seed=1, legitimacy=3, rebuild_chance=0)
    shown, request = live(world, 66)
    request(("speed", 1000), ("play", True))
    for _ in range(3):
        clock.now += 1
        request()
    assert (world.generation, shown._playing) == (world.stats()["outcome_step"], False)
    assert shown._status["note"].startswith("Revolution at step")
    request(("play", True))
    assert shown._playing and world.generation > world.stats()["outcome_step"]


def test_reset_keeps_the_sliders_and_takes_back_the_events(engine):
    story = "model: revolution\nsize: 33x21\nseed: 1\nevents: [{step: 4, set: {sight: 1}, note: Fog falls.}]\n"
    world, expected = (ferment.load(story, engine=engine) for _ in range(2))
    world.step(2)
    shown, request = live(world, 66)
    request(("set", "fear_factor", "0.5"), ("step",), ("step",))
    assert (shown._status["note"], world.parameters["sight"]) == ("Step 4: Fog falls.", 1)
    request(("reset",))
    expected.step(2)
    expected.set(fear_factor=0.5)
    for _ in range(2):
        assert whole_state(world) == whole_state(expected)
        world.step(3)
        expected.step(3)


def test_the_controls_come_from_the_declaration():
    shown, _ = live(ferment.load("forest-fire", size=(33, 21), growth=0.05), 66)
    growth = shown._controls["parameters"][0]
    assert [growth[key] for key in ("label", "kind", "least", "most", "value")] == ["Growth", "number", 0, 0.1, 0.05]
    assert [label for label, _ in shown._controls["brushes"]] == ["tree", "burning"]


def test_painting_follows_the_camera_and_a_click_toggles():
    world = ferment.life(size=(33, 21), density=0)
    _, request = live(world, 330)
    request(("press", 25, 35, 0, 1), ("drag", 55, 35), ("release",))
    assert np.argwhere(world.cells()).tolist() == [[3, x] for x in (2, 3, 4, 5)]
    request(("pan", 100, 0), ("press", 135, 35, 0, 1), ("release",))
    assert np.argwhere(world.cells()).tolist() == [[3, x] for x in (2, 4, 5)]
    request(("fit",))
    request(("zoom", 3, 45, 35), ("press", 45 + 24, 35, 0, 1), ("release",))  # a cell is now 24 pixels wide
    assert np.argwhere(world.cells()).tolist() == [[3, x] for x in (2, 4)]


def test_a_models_own_brush_makes_the_stroke_that_a_script_would():
    world, expected = (ferment.load("ink-in-water", size=64, seed=1) for _ in range(2))
    shown, request = live(world, 64)
    stir = [label for label, _ in shown._controls["brushes"]].index("Stir")
    request(("press", 20.5, 30.5, stir, 15), ("drag", 26.5, 30.5), ("release",))
    expected.stroke("stir", (20, 30), (20, 30), radius=8)
    expected.stroke("stir", (20, 30), (26, 30), radius=8)
    assert whole_state(world) == whole_state(expected)


def test_a_scripts_changes_show_without_a_picture_for_every_call(clock):
    world = ferment.life(size=(33, 21), seed=1)
    shown, request = live(world, 66)
    for _ in range(5):
        world.step()
    assert (shown._status["generation"], shown.sent) == ("1", [{"changed": True}])
    request()
    assert shown._status["generation"] == "5"
    clock.now += 1
    world.set(rule="B36/S23")
    assert shown._controls["parameters"][0]["value"] == "B36/S23"


def test_an_error_shows_in_the_widget():
    world = ferment.life(size=16, seed=1)
    shown, request = live(world, 32)
    request(("play", True), ("set", "rule", "B9/S23"))
    assert "8 neighbours" in shown._problem and shown._playing
    world.close()
    request(("step",))
    assert (shown._problem, shown._playing) == ("this world has been closed.", False)


def test_copies_have_no_widget_and_a_closed_widget_leaves_its_world():
    world = ferment.life(size=16, seed=1)
    shown, _ = live(world, 32)
    for duplicate in (copy.copy(world), pickle.loads(pickle.dumps(world))):
        duplicate.step()
    shown.close()
    world.step()
    assert (shown.sent, shown._status["generation"], world.generation) == ([], "0", 1)


def test_the_plots_keep_the_whole_run_evenly_in_few_rows():
    history = History()
    for generation in range(20_000):
        history.add(generation, {"a": generation})
    series = history.series(ferment.life(size=8)._simulation)
    times = series["times"]
    assert (times[0], times[-1], series["values"]["a"]) == (0, 19_999, times)
    assert MAX_ROWS // 2 <= len(times) <= MAX_ROWS and np.diff(times).max() < 3 * 20_000 / len(times)


def test_two_widgets_on_one_world_agree_and_then_rest(clock):
    world = ferment.life(size=(33, 21), seed=1)
    (first, ask_first), (second, ask_second) = live(world, 66), live(world, 99)
    ask_first(("step",), ("step",))
    assert second.sent == [{"changed": True}]
    ask_second()
    assert (second._status["generation"], len(first.sent)) == ("2", 1)
    ask_second(("reset",))
    assert first._status["generation"] == "0"
