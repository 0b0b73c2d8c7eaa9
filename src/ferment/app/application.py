"""The main loop: input, a budget of stepping, one frame, and sleep when nothing moves."""

import signal
import time
import warnings
from contextlib import ExitStack

from imgui_bundle import imgui, implot

from ferment.app import theme
from ferment.app.imgui_renderer import ImguiRenderer
from ferment.app.last_world import keep_last_world, offer_last_world
from ferment.app.overlay import Overlay
from ferment.app.rehearsal import Rehearsal
from ferment.app.reloading import Reloader
from ferment.app.screen import Screen
from ferment.app.session import Session
from ferment.app.settings import load_settings, save_settings
from ferment.app.window import Window
from ferment.core.errors import FermentError, warn
from ferment.core.grid import Size
from ferment.core.recipe import Recipe

FRAME = 1 / 60
STEP_BUDGET = 0.012
WATCH_INTERVAL = 0.2  # between looks at the shader files
LINGER = 0.7  # frames go on this long after the last input, for tooltips and queued clicks


class Application:
    def __init__(self, recipe: Recipe) -> None:
        with warnings.catch_warnings(record=True, action="always") as complaints:
            self.settings = load_settings()
        with ExitStack() as stack:
            self.window = Window(Size(self.settings.width, self.settings.height))
            stack.callback(self.window.destroy)
            stack.callback(imgui.destroy_context, imgui.create_context())
            stack.callback(implot.destroy_context, implot.create_context())
            imgui.get_io().set_ini_filename(None)  # or ImGui writes into the working directory
            imgui.get_io().config_input_text_cursor_blink = False
            theme.load_fonts()
            self.window.connect()
            self._imgui = ImguiRenderer()
            self.session = Session(recipe)
            stack.callback(self.session.close)
            self._cleanup = stack.pop_all()
        self.session.look = self.settings.look
        for complaint in complaints:
            self.session.notices.post(str(complaint.message), "warning", "settings")
        offer_last_world(self.session)
        self.screen, self._reloader = Screen(self.session), Reloader(self.session)
        self.rehearsal = Rehearsal(self.session)
        self.overlay = Overlay(self.session, self.window, self._imgui, self.screen, self.settings)
        self.frames = 0
        self._styled_for: object = None
        self._opened = self._last_frame = self._last_watch = time.perf_counter()
        self._awake_until = self._last_frame + LINGER
        self._drawing_time = 0.0

    def run(self) -> None:
        while not self.window.closing:
            self.tick()

    def tick(self) -> None:
        """Wait for a reason to draw, for a short while at most, and draw if there is one."""
        self.window.wait(min(self._until_next_frame(), WATCH_INTERVAL))
        now = time.perf_counter()
        if now - self._last_watch >= WATCH_INTERVAL:
            self._last_watch = now
            if self._reloader.look() | self.session.notices.expire():
                self._awake_until = time.perf_counter() + LINGER
        if self._until_next_frame() <= 0:
            self.frame()

    def frame(self) -> None:
        session, window, io = self.session, self.window, imgui.get_io()
        began, size = time.perf_counter(), window.size
        io.delta_time, self._last_frame = max(began - self._last_frame, 1e-4), began
        was_busy, dragging = session.pacer.playing or session.busy, imgui.is_any_item_active()
        # Where drawing is slow, as in software, stepping still gets half of the time.
        budget = min(max(STEP_BUDGET, self._drawing_time), 3 * STEP_BUDGET)
        session.advance(budget, dragging=dragging, hold=self.screen.busy and bool(size.area))
        stepped = time.perf_counter()
        if not size.area:  # minimised
            return
        if self._styled_for != (window.scale, session.look.theme):
            self._styled_for, session.scale = (window.scale, session.look.theme), window.scale
            theme.apply(session.scale, session.look.theme)
        io.display_size = imgui.ImVec2(*size)
        imgui.new_frame()
        grid = self.overlay.draw()
        imgui.render()

        framebuffer = window.screen()
        with session.notices.catching("drawing"):
            self.screen.draw(framebuffer, grid, STEP_BUDGET, hurried=session.pacer.playing or dragging)
        self._imgui.draw(session.shaders, framebuffer)
        window.gl.finish()
        self._drawing_time = time.perf_counter() - stepped
        window.show_frame()
        self.frames += 1
        if not imgui.is_any_item_active():
            self.rehearsal.advance(STEP_BUDGET)
        # ImGui shows a new panel, such as the outcome's banner, only from its second frame.
        if imgui.get_current_context().input_events_queue.size() or (was_busy and not session.pacer.playing):
            self._awake_until = time.perf_counter() + LINGER

    def keep(self) -> None:
        """Save what the next start will want. One failure does not stop the rest."""
        self.settings.take(self.session.look)
        if self.window.outer_size.area:
            self.settings.width, self.settings.height = self.window.outer_size
        for save in (
            self.screen.stop_recording,
            lambda: save_settings(self.settings),
            lambda: keep_last_world(self.session, time.perf_counter() - self._opened),
        ):
            try:
                save()
            except FermentError as error:
                warn(str(error))

    def close(self) -> None:
        self._cleanup.close()

    def _until_next_frame(self) -> float:
        now, pacer = time.perf_counter(), self.session.pacer
        preparing = self.screen.busy or (self.rehearsal.busy and not imgui.is_any_item_active())
        if self.session.busy or (preparing and self.window.size.area):
            return 0.0
        awake = now < max(self._awake_until, self.window.last_input + LINGER) or self.frames < 3
        return max(self._last_frame + FRAME - now, 0.0 if awake else pacer.next_due)


def open_window(recipe: Recipe) -> None:
    application = Application(recipe)
    # Ctrl-C and a logout end the loop between frames, where the world is whole.
    numbers = signal.SIGINT, signal.SIGTERM
    before = [signal.signal(number, lambda *_: application.window.ask_to_close()) for number in numbers]
    try:
        application.run()
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
        try:
            application.keep()
        finally:
            application.close()
