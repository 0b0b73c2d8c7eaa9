"""A simulated graphics card and display under the real window, with a clock of their own.

As on real ones, a draw only joins a queue, which the card sees once it is flushed. A swap is queued too, and
shows at the first refresh after the card reaches it. The processor waits for that refresh on some later call.
"""

import math
import random
import time
import zlib
from dataclasses import dataclass
from dataclasses import replace as replace_fields
from types import SimpleNamespace
from unittest import mock

import moderngl

import glfw

from ferment.app.loop import frame_clock
from ferment.app.panels.overlay import Overlay
from ferment.app.platform.window import Window
from ferment.gl import calls
from ferment.gl.device import CARD, using_device
from tests.gl.watching import each_draw

CALL_SECONDS = 35e-6  # of the processor, for a draw
REPLAY_SECONDS = 10e-6  # the same for one that is replayed
DRAW_SECONDS = 5e-6  # of the card, for a draw of any size
TEXEL_SECONDS = 0.4e-9  # of the card; each shader takes one to four times this, times a circle's range
SCREEN_SECONDS = 0.3e-9  # for a pixel of the view's shaders
COMPILE_SECONDS = 0.1
TIMER_STEP = 0.0156  # of glfw's wait, as on Windows


@dataclass
class Command:
    seconds: float = 0.0
    stepping: bool = False
    end: float | None = None  # once it has been flushed


@dataclass
class Frame:
    shown: float
    input_read: float
    generation: int
    waits: int


class Card:
    def __init__(self):
        self.now = self.free_at = 1000.0
        self.hertz, self.overlay_seconds = 60, 0.002
        self.waits_in = "next call"  # or in the first use of the "screen", in the "swap", or "nowhere"
        self.renders = False  # whether to draw in earnest too, which is slow
        self.covered = False  # as by XWayland: one refresh a second
        self.hand_moves = False
        self.app = None
        self.frames, self.waits, self.stepping_seconds, self.timer_waits = [], 0, 0.0, 0
        self._unflushed, self._pending = [], {}
        self._flip = self._input_read = 0.0
        self._vsync, self._swap_owed, self._random = True, False, random.Random(1)
        self._install()

    def run(self, seconds):
        """Run the loop for so long. Returns the share of that time in which the card was stepping."""
        self.frames, self.waits, self.stepping_seconds, self.timer_waits = [], 0, 0.0, 0
        began = max(self.now, self.free_at)
        while self.now < began + seconds:
            self.app.tick()
        return self.stepping_seconds / (max(self.now, self.free_at) - began)

    def run_to_next_generation(self):
        simulation = self.app.session.simulation
        before = simulation.generation
        while simulation.generation == before:
            self.app.tick()

    def _queue(self, command=None, *, on_screen=False):
        if self._swap_owed and (self.waits_in == "next call" or on_screen):
            self._swap_owed, self.now = False, max(self.now, self._flip)
        self._unflushed.append(command or Command())
        return self._unflushed[-1]

    def _flush(self):
        for command in self._unflushed:
            command.end = self.free_at = max(self.free_at, self.now) + command.seconds
            self.stepping_seconds += command.seconds * command.stepping
        self._unflushed = []

    def _wait_for(self, command):
        self._flush()
        self.waits += 1
        self.now = max(self.now, command.end)

    def _collect(self, key):
        """Asking for a result costs nothing only if the card has got that far."""
        command = self._pending.pop(key)
        if command.end is None or command.end > self.now:
            self._wait_for(command)
        return command

    def _swap(self):
        self._queue(on_screen=True)
        self._flush()
        shown = self.free_at
        if self._vsync and self.waits_in != "nowhere":
            hertz = 1 if self.covered else self.hertz
            shown = self._flip = math.ceil(max(self.free_at, self._flip + 1e-6) * hertz) / hertz
            self._swap_owed = True
            if self.waits_in == "swap":
                self.now = shown
        if self.app:
            self.frames.append(Frame(shown, self._input_read, self.app.session.simulation.generation, self.waits))
        self.waits = 0

    def _pass(self, seconds):
        self.now += seconds

    def _install(self):
        def replace(owner, name, new):
            mock.patch.object(owner, name, new).start()

        def after(owner, name, note):
            real = getattr(owner, name)

            def noted(*arguments, **keywords):
                result = real(*arguments, **keywords)
                note(*arguments, **keywords)
                return result

            replace(owner, name, noted)

        def draw(drawn):
            name = drawn.name
            stepping = not name.startswith("view/") and not name.endswith(("/colour.frag", "/count.frag"))
            each = TEXEL_SECONDS * (1 + zlib.crc32(name.encode()) % 4)
            each *= drawn.uniforms["range"] if name == "life/steppers/larger.frag" else 1
            each = each if stepping else SCREEN_SECONDS
            on_screen = getattr(drawn.target, "glo", None) == 0
            self._queue(Command(DRAW_SECONDS + drawn.texels * each, stepping), on_screen=on_screen)
            self.now += REPLAY_SECONDS if drawn.is_replayed else CALL_SECONDS

        def read(framebuffer, into, **_):
            if isinstance(into, moderngl.Buffer):
                self._pending["buffer", into.glo] = self._queue()
            else:
                self._wait_for(self._queue())

        def wait_for_input(window, seconds):
            wait(window, 0)
            if self.hand_moves:
                window.last_input = self.now
            self.timer_waits += seconds > 0
            self._input_read = self.now = self.now + math.ceil(seconds / TIMER_STEP) * TIMER_STEP

        wait, render = Window.wait, moderngl.VertexArray.render
        replace(moderngl.VertexArray, "render", lambda *a, **k: self.renders and render(*a, **k))
        replace(time, "perf_counter", lambda: self.now)
        # Not time.sleep itself, or waiting for xdotool would move this clock by a real, uneven amount.
        replace(frame_clock, "time", SimpleNamespace(perf_counter=time.perf_counter, sleep=self._pass))
        replace(Window, "wait", wait_for_input)
        replace(Window, "show_frame", lambda _: self._swap())
        replace(Window, "refresh_rate", property(lambda _: self.hertz))
        replace(glfw, "swap_interval", lambda interval: setattr(self, "_vsync", bool(interval)))
        self._profile = using_device(replace_fields(CARD, launch="fragment"))  # it cannot time a race
        self._profile.__enter__()
        self._watching = each_draw(draw)
        self._watching.__enter__()
        after(Overlay, "draw", lambda _: self._pass(self.overlay_seconds * self._random.uniform(0.9, 1.1)))
        after(moderngl.Context, "program", lambda *_, **__: self._pass(COMPILE_SECONDS))
        after(moderngl.Context, "finish", lambda _: self._wait_for(self._queue()))
        after(moderngl.Framebuffer, "clear", lambda target, *_, **__: self._queue(on_screen=not target.glo))
        after(moderngl.Framebuffer, "read_into", read)
        after(moderngl.Buffer, "read_into", lambda buffer, _, **__: self._collect(("buffer", buffer.glo)))
        self._install_raw_calls()

    def _install_raw_calls(self):
        real = calls._load
        numbers, running = iter(range(1, 1 << 60)), []

        def fence(*_):
            self._pending[number := next(numbers)] = self._queue()
            return number

        def begin_query(_, query):
            running.append(query.value)
            self._pending["begin", query.value] = self._queue()

        def query_result(query, _, nanoseconds):
            end = self._collect(("end", query.value)).end
            nanoseconds.value = round(1e9 * (end - self._collect(("begin", query.value)).end))

        simulated = {
            "glFlush": self._flush,
            "glFenceSync": fence,
            "glClientWaitSync": lambda number, *_: self._wait_for(self._pending[number]),
            "glDeleteSync": self._pending.pop,
            "glGenQueries": lambda _, query: setattr(query, "value", next(numbers)),
            "glBeginQuery": begin_query,
            "glEndQuery": lambda _: self._pending.update({("end", running.pop()): self._queue()}),
            "glGetQueryObjectui64v": query_result,
            "glDeleteQueries": lambda *_: None,
            "glBlitFramebuffer": lambda *_: self._queue(Command(1e-4), on_screen=True),
        }

        def load():
            vars(real()).update(simulated)
            return real()

        mock.patch.object(calls, "_load", load).start()
