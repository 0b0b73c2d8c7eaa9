"""What the window shows before anything is touched, and how it keeps that tidy."""

import itertools
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest

import glfw

from ferment.app.dialogs.gallery_items import GalleryItem
from ferment.app.panels.look import effects_for, palettes_for
from ferment.app.state import notices, story
from ferment.app.state.notices import Notices
from ferment.app.ui.sliders import share_of
from ferment.app.undo import trace
from ferment.core.model.colour_maps import as_bytes
from ferment.view.palette import Look
from tests.app.sessions import editor_on, run
from tests.app.window_process import in_window


def resize(window, *size):
    glfw.set_window_size(window.app.window._handle, *size)
    window.until(lambda: window.app.window.size == size)
    window.process_input()


def fills_its_room(session):
    return session.camera.zoom == min(session.camera.view) / 128


@in_window
def test_a_story_comes_before_its_controls(window, folder):
    session = window.open("brittle")
    window.key("space")
    for words in (
        "Brittle",
        "A long calm",
        "RED is organised power",
        "afraid WHITE",
        "All is calm",
        "Watch the crowds",
    ):
        assert window.shows(words), words
    assert sum(name[2:] in window.world.parameters for name in window.places) == 5
    assert not window.shows("Counted") and not window.shows("Click a cell") and not window.shows("not fitted")
    window.click("###tell all")
    assert window.shows("not fitted to real events")
    with mock.patch.dict(notices.SECONDS_SHOWN, hint=0):
        window.until(lambda: not window.shows("Watch the crowds"))

    window.key("space")
    session.pacer.unlimited = True
    window.until(lambda: "Run on" in window.places)
    window.process_input()
    assert window.texts.index("Stress rose until the crowds lost their fear, and besieged RED.") < window.texts.index(
        "Revolution at step 482: no RED was left."
    )
    assert window.places["Run on"][1] > window.places["grid"][3] and fills_its_room(session)


@in_window
def test_the_grid_is_fitted_until_the_user_takes_over(window, folder):
    session = window.open("brittle")
    window.key("space")
    assert fills_its_room(session)
    plot = window.places["enlarge RED"]
    resize(window, 1240, 600)
    assert fills_its_room(session)
    assert np.ptp(window.places["enlarge RED"][1::2]) < np.ptp(plot[1::2]) - 20

    def beside_the_grid():
        left, top, _, bottom = map(int, window.places["grid"])
        window.move(700, 5)
        return window.screenshot()[top : bottom - 80, left : left + 40]

    assert (beside_the_grid() == as_bytes(Look().inks()["outside"])).all()
    cells = window.world.cells()
    window.click_at(window.places["grid"][0] + 10, 200)
    assert np.array_equal(window.world.cells(), cells)  # a click there paints no hidden repeat
    window.drag((700, 200), (760, 200), button=3)
    assert len(np.unique(beside_the_grid())) > 10

    zoom = session.camera.zoom
    resize(window, 1280, 720)
    assert session.camera.zoom == zoom
    window.key("f", "Tab")
    assert fills_its_room(session) and session.camera.zoom > zoom


@in_window
def test_the_gallery_and_the_help(window, folder):
    window.open(size=33, seed=1)
    with mock.patch.object(GalleryItem, "picture", Path("gone.png")):
        window.key("ctrl+g")
        window.process_input()
        shown = [name.split()[-1] for name in window.places if name.startswith("gallery item")]
    assert len(shown) == 12 and {"ink-in-water", "brittle", "life"} <= set(shown)
    window.send("type", "--delay", 0, "GLIDER streams")
    assert [name for name in window.places if name.startswith("gallery item")] == ["gallery item not-gate"]
    window.key("Return")
    window.until(lambda: window.shows("NOT gate"))

    window.key("h")
    assert window.shows("Open the gallery") and not window.shows("Flip left to right")
    window.click("All keys")
    assert window.shows("Flip left to right")


def test_brittle_narrates_itself(monkeypatch):
    clock = SimpleNamespace(perf_counter=lambda: session.simulation.generation / session.pacer.rate)
    monkeypatch.setattr(story, "time", clock)  # as at the speed that it opens with
    monkeypatch.setattr(trace, "IDLE_FACTOR", 0)  # or a busy machine counts too few generations to see every line
    session = editor_on("brittle", seed=None, engine="gpu").session
    session.pacer.unlimited = True
    lines = []
    while session.pacer.playing:
        session.pacer.generation_limit = session.simulation.generation + 1
        run(session, frames=1)
        lines.append(session.story.line)
    openings = [" ".join(line.split()[:3]) for line, _ in itertools.groupby(lines)]
    expected = "All is calm.|Stress has risen,|The first block|Block after block|The regime has|Revolution at step"
    assert openings == expected.split("|")


def test_one_notice_is_in_front_and_none_is_lost():
    shown = Notices()
    shown.post("A field is left out.", "warning")
    shown.post("Saved")
    shown.post("Press H.", "hint")
    assert list(shown.shown) == ["hint", "info", "warning"]
    shown.posted_this_frame.clear()
    shown.post("No such file.", "error")
    assert (shown.foremost, shown.waiting) == ("error", 1)
    shown.posted_this_frame.clear()
    shown.post("Copied.")
    assert shown.foremost == "info"
    shown.dismiss_foremost()
    shown.dismiss_foremost()
    assert (shown.foremost, shown.waiting) == ("warning", 0)


@pytest.mark.parametrize(
    ("source", "options", "effects", "palettes"),
    [
        ("glider", {}, "glow trails contrast", 4),
        ("honeycomb", {"size": 20}, "glow trails contrast hexagons", 4),
        (None, {"size": 20, "rule": "B03/S23"}, "glow trails contrast calm", 4),
        ("brittle", {"size": 20}, "glow trails", 2),
        ("ink-in-water", {"size": 16, "engine": "gpu"}, "", 1),
    ],
)
def test_the_look_tab_offers_what_applies(source, options, effects, palettes):
    simulation = editor_on(source, **options).session.simulation
    assert (effects_for(simulation, Look()), len(palettes_for(simulation, Look()))) == (effects.split(), palettes)


@pytest.mark.parametrize(
    ("arguments", "share"),
    [((3, 2, 6), 0.25), ((9, 2, 6), 1), ((1, 1, 1), 0), ((10, 1, 100, 0.1), 0.5), ((0, 0, 1, 1e-4), 0),
     ((0.01, 0, 1, 1e-4), 0.5), ((-0.1, -1, 1, 0.01), 0.25), ((-10, -100, -1, 0.1), 0.5)],
)  # fmt: skip
def test_where_a_sliders_handle_is(arguments, share):
    assert share_of(*arguments) == pytest.approx(share)


@in_window
def test_buttons_with_no_room_are_in_a_menu(window, folder):
    window.open("glider")
    resize(window, 960, 560)
    window.key("s")
    assert not any("###help" in name for name in window.places)
    window.click("###more")
    window.click("###help")
    assert window.app.overlay.actions.help_shown


@in_window
def test_a_number_is_typed_with_a_comma(window, folder):
    window.open("brittle")
    for name, text, value in (("tension_gain", "1,200", 1200), ("fear_factor", "1,5", 1.5)):
        window.send("keydown", "ctrl")
        window.click(f"##{name}")
        window.send("keyup", "ctrl")
        window.send("type", "--delay", 0, text)
        window.key("Return")
        assert window.world.parameters[name] == value
    window.app.window.copy("2,5")
    window.send("keydown", "ctrl")
    window.click("##fear_factor")
    window.send("keyup", "ctrl")
    window.key("ctrl+v", "Return")
    assert window.world.parameters["fear_factor"] == 2.5
