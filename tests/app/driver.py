"""Drives the real window under Xvfb with real X events. It runs as the process that window_process.py starts."""

import faulthandler
import importlib
import json
import multiprocessing
import os
import subprocess
import sys
import time
from pathlib import Path

import moderngl
import numpy as np
from imgui_bundle import imgui

import glfw

from ferment import World
from ferment.app.loop import compile_indicator
from ferment.app.loop.application import Application
from ferment.app.platform import window as platform
from ferment.app.state import notices
from ferment.gl.commands.queue import QUEUE
from ferment.sources import Options, from_source
from tests.gl.dirt import make_new_textures_dirty

CONTROLS = [
    "button", "small_button",
    "slider_int", "slider_float", "drag_int", "drag_float", "input_text", "input_text_with_hint",
    "invisible_button", "selectable", "image_button", "collapsing_header", "begin_tab_item", "radio_button",
]  # fmt: skip


class Driver:
    def __init__(self):
        self.app = None
        self.shows_pixels = False  # filling the screen takes most of a frame in software, so it is done only on request
        self.places, self.texts = {}, []
        for name in CONTROLS:
            self._spy(name, self._note_place)
        for name in ("text_unformatted", "text_disabled"):
            self._spy(name, self.texts.append)
        self._spy("new_frame", lambda: (self.places.clear(), self.texts.clear()))
        self._spy("begin_combo", self._note_place)
        self._skip_for_the_screen(moderngl.VertexArray, "render", lambda array: array.ctx.fbo.glo == 0)
        self._skip_for_the_screen(compile_indicator, "blit")

    def open(self, source=None, **options):
        self.app = Application(from_source(source, Options.parse(options)))
        glfw.set_window_pos(self.app.window._handle, 0, 0)
        self.move(700, 5)
        return self.app.session

    def close(self):
        """Close the Application, and leave the keys, the buttons and the window as they were at the start."""
        subprocess.run(["xdotool", "mouseup", "1", "keyup", "--delay", "0", "ctrl", "shift"], check=True)
        app, self.app = self.app, None
        self.shows_pixels = False
        if app:
            app.window.wait(0)
            if app.window.is_full_screen:
                app.window.toggle_full_screen()
            QUEUE.finish()
            app.close()

    @property
    def session(self):
        return self.app.session

    @property
    def world(self):
        return World(self.session.simulation)

    def shows(self, words):
        return any(words in text for text in self.texts)

    def until(self, condition, seconds=90):
        """Run the loop until a condition holds. The limit only ends a test that hangs, and leaves compiling out."""
        deadline = time.monotonic() - QUEUE.compile_seconds + seconds
        while not condition():
            assert time.monotonic() - QUEUE.compile_seconds < deadline, f"timed out; the window shows {self.texts}"
            self.app.tick()

    def until_compiled(self):
        """Run the loop until nothing is compiling. How many frames that takes depends on the machine."""
        self.until(lambda: not self.app.warm_up.busy and not self.app.compile_indicator.shown)

    def process_input(self):
        """Draw until all input has been acted on."""
        self.app.window.wait(0.01)
        quiet = 0
        while quiet < 2:
            self.app.window.wait(0)
            self.app.frame()
            pacer = self.session.pacer
            stepping = not pacer.playing and (
                pacer.next_due == 0 or self.session.timeline.goal
            )  # one generation may take several frames
            quiet = 0 if stepping or imgui.get_current_context().input_events_queue.size() else quiet + 1

    def send(self, *words):
        subprocess.run(["xdotool", *map(str, words)], check=True)
        self.process_input()

    def move(self, x, y):
        self.send("mousemove", int(x), int(y))

    def key(self, *chords):
        for chord in chords:
            *held, key = chord.split("+")
            for modifier in held:  # held over a frame, as by a hand
                self.send("keydown", "--delay", 0, modifier)
            self.send("key", "--delay", 0, key, *(["keyup", "--delay", 0, *held] if held else []))

    def place(self, label, along=0.5):
        matches = [name for name in self.places if name == label] or [name for name in self.places if label in name]
        assert len(matches) == 1, f"{label!r} matches {matches} among {list(self.places)}"
        left, top, right, bottom = self.places[matches[0]]
        return left + along * (right - left), (top + bottom) / 2

    def click(self, label, along=0.5):
        self.move(*self.place(label, along))  # tabs answer only once they have been hovered
        self.send("click", "--delay", 0, 1)

    def click_at(self, x, y, button=1):
        self.send("mousemove", int(x), int(y), "click", "--delay", 0, button)  # all at once, like a fast hand

    def choose(self, combo, option):
        self.click(combo)
        self.click(option)

    def open_from_gallery(self, section, name):
        self.click("###Gallery")
        self.click(f"{section}##section")
        self.click(f"gallery item {name}")
        self.process_input()  # the new heading takes a frame or two to find its height

    def type_rule(self, text, enter=True):
        if "##rule" not in self.places:
            self.click("Text##")
        self.type("##rule", text, enter)

    def go_to(self, field, text):
        self.key("g")
        self.type(f"##{field}", text)

    def type(self, label, text, enter=True):
        self.process_input()  # a dialog that has just opened takes a frame or two to find its place
        self.click(label)
        self.key("ctrl+a")
        self.send("type", "--delay", 0, "--", text)
        if enter:
            self.key("Return")

    def drop(self, path):
        """Drop a file on the window. xdotool cannot, so this takes the way that GLFW's callback takes."""
        window = self.app.window
        window._on_input(window.dropped.extend, ([str(path)],))

    def drag(self, start, end, button=1):
        self.send("mousemove", *map(int, start), "mousedown", button)
        self.move(*end)
        self.send("mouseup", button)

    def pixel(self, x, y):
        """The window's pixel at the middle of a cell."""
        left, top, _, _ = self.places["grid"]
        px, py = self.session.camera.pixel_of(x + 0.5, y + 0.5)
        return int(left + px - 0.01), int(top + py - 0.01)

    def screenshot(self):
        """Draw a frame, and return its pixels. A compile or a slow machine can spread a picture over several."""
        self.app.frame()
        self.until(lambda: not self.app.grid_view.busy)
        self.until_compiled()
        window, frames = self.app.window, []
        window.show_frame = lambda: frames.append(self.pixels())
        before, self.shows_pixels = self.shows_pixels, True
        self.app.frame()
        self.shows_pixels = before
        del window.show_frame
        return frames[-1]

    def pixels(self):
        """Read the frame that is about to be shown. It is blank unless `shows_pixels` was set for it."""
        window = self.app.window
        data = window.screen().read(viewport=(0, 0, *window.size))
        return np.frombuffer(data, np.uint8).reshape(window.size.height, -1, 3)[::-1]

    def _note_place(self, label):
        if imgui.is_item_visible():
            self.places[label] = (*imgui.get_item_rect_min(), *imgui.get_item_rect_max())

    def _skip_for_the_screen(self, owner, name, is_for_screen=lambda first: True):
        real = getattr(owner, name)

        def unless_unseen(first, /, *arguments, **keywords):
            if self.shows_pixels or not is_for_screen(first):
                real(first, *arguments, **keywords)

        setattr(owner, name, unless_unseen)

    def _spy(self, name, note):
        real = getattr(imgui, name)

        def spy(*arguments, **keywords):
            result = real(*arguments, **keywords)
            note(*arguments[:1])
            return result

        setattr(imgui, name, spy)


class ReusedWindow:
    """Gives each Application the same desktop window, and so the same OpenGL context."""

    def __init__(self):
        self._native = None
        self._open, platform._open = platform._open, self._show
        self._destroy, platform.Window.destroy = platform.Window.destroy, lambda window: self._hide(window)
        self._last = None

    def close(self):
        if self._last:
            self._destroy(self._last)

    def _show(self, size):
        if self._native is None:
            self._native = self._open(size)
        else:
            self._native.is_closing = False
            glfw.set_window_size(self._native._window, *size)
            glfw.show_window(self._native._window)
        return self._native

    def _hide(self, window):
        self._last = window
        glfw.hide_window(window._handle)


def play(scene, driver, folder):
    os.chdir(folder)
    try:
        scene(driver, Path(folder))
    finally:
        driver.close()


def serve(*, isolated):
    """Run the scene that each line of the standard input names. A failure ends the process.

    If `isolated`, each runs in a fork. This process then only imports, and never opens a window.
    """
    faulthandler.enable()
    make_new_textures_dirty()
    notices.SECONDS_SHOWN.clear()  # or on a slow machine a notice fades before a test has read it
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    window, driver = ReusedWindow(), Driver()

    def play_and_close(*arguments):
        play(*arguments)
        window.close()

    for request in sys.stdin:
        module, name, folder, variables = json.loads(request)
        scene = getattr(importlib.import_module(module), name).scene
        os.environ.update(variables)
        if isolated:
            fork = multiprocessing.get_context("fork").Process(target=play_and_close, args=(scene, driver, folder))
            fork.start()
            fork.join()
            assert fork.exitcode == 0, f"the scene's process ended with {fork.exitcode}"
        else:
            play(scene, driver, folder)
        print("passed", file=answers, flush=True)
    window.close()


if __name__ == "__main__":
    serve(isolated="isolated" in sys.argv)
