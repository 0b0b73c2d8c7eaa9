"""The main loop: input, a budget of stepping, one frame, and sleep when nothing moves."""

import time
from contextlib import ExitStack, suppress

from imgui_bundle import imgui, implot

from ferment.app import theme
from ferment.app.imgui_renderer import ImguiRenderer
from ferment.app.overlay import Overlay
from ferment.app.session import Session
from ferment.app.window import Window
from ferment.core.grid import Size
from ferment.core.recipe import Recipe
from ferment.view.renderer import Renderer

FRAME = 1 / 60
STEP_BUDGET = 0.012
WATCH_INTERVAL = 0.2  # between looks at the shader files
LINGER = 0.7  # frames go on this long after the last input, for tooltips and queued clicks


class Application:
    def __init__(self, recipe: Recipe) -> None:
        with ExitStack() as stack:
            self.window = Window(Size(1280, 720))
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
        self._renderer = Renderer(self.session.shaders)
        self.overlay = Overlay(self.session, self.window, self._imgui)
        self.frames = 0
        self._last_frame = self._last_watch = time.perf_counter()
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
            if self.session.watch_files() | self.session.notices.expire():
                self._awake_until = time.perf_counter() + LINGER
        if self._until_next_frame() <= 0:
            self.frame()

    def frame(self) -> None:
        session, window, io = self.session, self.window, imgui.get_io()
        began = time.perf_counter()
        io.delta_time, self._last_frame = max(began - self._last_frame, 1e-4), began
        was_running = session.pacer.playing or session.pacer.behind
        # Where drawing is slow, as in software, stepping still gets half of the time.
        session.advance(min(max(STEP_BUDGET, self._drawing_time), 3 * STEP_BUDGET), dragging=imgui.is_any_item_active())
        stepped, size = time.perf_counter(), window.size
        if not size.area:  # minimised
            return
        if not self.frames or session.scale != window.scale:
            session.scale = window.scale
            theme.apply(session.scale)
        io.display_size = imgui.ImVec2(*size)
        imgui.new_frame()
        grid = self.overlay.draw()
        imgui.render()
        # ImGui shows a new panel, such as the outcome's banner, only from its second frame.
        stopped = was_running and not session.pacer.playing
        if imgui.get_current_context().input_events_queue.size() or session.jobs or stopped:
            self._awake_until = time.perf_counter() + LINGER

        screen = window.screen()
        with session.notices.catching("drawing"):
            area = grid._replace(y=size.height - grid.bottom)
            self._renderer.draw(session.simulation, session.camera, session.look, screen, area)
        self._imgui.draw(session.shaders, screen)
        window.gl.finish()
        self._drawing_time = time.perf_counter() - stepped
        window.show_frame()
        self.frames += 1

    def close(self) -> None:
        self._cleanup.close()

    def _until_next_frame(self) -> float:
        now, pacer = time.perf_counter(), self.session.pacer
        if pacer.behind or self.session.jobs:
            return 0.0
        awake = now < max(self._awake_until, self.window.last_input + LINGER) or self.frames < 3
        return max(self._last_frame + FRAME - now, 0.0 if awake else pacer.next_due)


def open_window(recipe: Recipe) -> None:
    application = Application(recipe)
    try:
        with suppress(KeyboardInterrupt):
            application.run()
    finally:
        application.close()
