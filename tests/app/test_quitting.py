"""The question about unsaved drawings in the real window, and what a signal or a crash leaves behind."""

import signal
import subprocess
import sys

import numpy as np
import pytest

import ferment
from ferment.app.state.disk.autosave import autosaved_drawings
from tests.app.sessions import draw, in_file, lose_history
from tests.app.window_process import in_window
from tests.support import GLIDER, ROOT, cropped, running, wait_until

MINE = "x = 3, y = 1, rule = B3/S23:T41,33\n3o!\n"


def ask_to_quit(window):
    window.key("ctrl+q")
    window.until(lambda: "Don't save" in window.places)
    window.process_input()


@in_window
def test_the_question_on_quitting(window, folder):
    (path := folder / "mine.rle").write_text(MINE)
    session = window.open(path)
    window.click_at(*window.pixel(21, 15))
    drawn = window.world.cells()
    window.key("m")
    ask_to_quit(window)
    assert window.shows("mine.rle, at generation 0") and window.shows("Another world has replaced it")
    window.key("Escape")
    assert window.app.running and session.pacer.playing and "Don't save" not in window.places

    window.key("ctrl+g")
    window.app.window.ask_to_close()  # the close button works over a dialog too
    window.until(lambda: "Don't save" in window.places)
    window.process_input()
    window.key("Return")
    window.type("##file name", "no such folder/saved")
    assert window.shows("does not exist")
    window.key("Escape")  # back to the question
    assert window.app.running and path.read_text() == MINE
    window.click("###save drawing")
    window.type("##file name", "saved")
    window.until(lambda: not window.app.running)
    window.app.save_on_exit()
    assert np.array_equal(in_file("saved.ferment"), drawn) and not autosaved_drawings()


@in_window
def test_the_question_where_there_is_no_undo(window, folder):
    (path := folder / "mine.rle").write_text(MINE)
    session = window.open(path)
    lose_history(session)
    window.click_at(*window.pixel(21, 15))
    drawn = window.world.cells()
    window.key("m")
    assert window.shows("too large for undo")
    window.click("###cancel question")
    assert np.array_equal(window.world.cells(), drawn) and not window.app.session.model_editor.shown

    ferment.load("glider", engine="reference").save("glider.rle")
    window.key("ctrl+o")
    window.type("##file name", "glider.rle")  # this Enter is no answer
    assert window.shows("too large for undo") and path.read_text() == MINE
    window.key("Return")
    assert np.array_equal(in_file(path), drawn) and np.array_equal(cropped(window.world.cells()), GLIDER)

    window.click_at(*window.pixel(0, 0))
    ask_to_quit(window)
    window.click("Don't save")
    window.app.save_on_exit()
    assert not window.app.running and not autosaved_drawings()


def open_draw_and_then(ending):
    """Open the window, draw, and then crash or wait for a signal. It runs in a process of its own."""
    from ferment.app.loop import application
    from tests.support import spec

    tick = application.Application.tick

    def drawing_first(app):
        if not app.session.edits.touched:
            draw(app.session)
            if ending == "crash":
                raise RuntimeError("a bug")
            print("drawn", flush=True)
        tick(app)

    application.Application.tick = drawing_first
    application.open_window(spec(None, size=(41, 33), density=0), lambda starts: None)


@pytest.mark.parametrize("ending", [pytest.param("SIGTERM", marks=pytest.mark.slow), "crash"])
def test_a_signal_or_a_crash_saves_and_the_next_start_offers_it(ending, display, window_process, monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", display)
    with running(ending, module=__name__, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        if process.stdout.readline():
            process.send_signal(getattr(signal, ending))
        wait_until(lambda: process.poll() is not None)
        said = process.stderr.read().decode()
    [path] = autosaved_drawings()
    assert str(path) in said and np.array_equal(cropped(np.array(in_file(path))), GLIDER)
    if ending == "crash":
        window_process.run(next_start.scene, tmp_path)


@in_window
def next_start(window, folder):
    window.open(size=40)
    window.click("Open")
    assert np.array_equal(cropped(window.world.cells()), GLIDER)
    window.key("ctrl+g")
    window.click("Yours##section")
    assert window.shows(autosaved_drawings()[0].name)


if __name__ == "__main__":
    open_draw_and_then(sys.argv[1])
