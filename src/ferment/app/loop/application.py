"""The main loop. It draws only while something moves, and vsync then paces it.

A frame queues its stepping first, so that the GPU has that to do while the processor builds the overlay:

    processor   | queue steps | wait | input, overlay | queue drawing, swap |
    GPU           | step ..................................... | draw |
"""

import time
import warnings
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import moderngl
from imgui_bundle import imgui, implot

from ferment.app.canvas.grid_view import GridView
from ferment.app.life.favourites import canonical_rule, refresh_favourites
from ferment.app.loop.compile_indicator import CompileIndicator
from ferment.app.loop.frame_clock import FrameClock
from ferment.app.loop.frame_work import FrameWork
from ferment.app.loop.last_world import keep_last_world, offer_autosaved_drawings, offer_last_world, withdraw_offer
from ferment.app.loop.reloading import Reloader
from ferment.app.loop.warm_up import ShaderWarmUp
from ferment.app.panels.overlay import Overlay
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.platform.window import Window
from ferment.app.state.disk.files import MAX_RECENT
from ferment.app.state.session import Session
from ferment.app.state.settings import load_settings, save_settings
from ferment.app.state.starts import WorldStarter
from ferment.app.ui import theme
from ferment.core.world_spec import WorldSpec
from ferment.geometry.grid import Box, Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.device import device
from ferment.gl.shading.programs import before_compiling
from ferment.gl.target import spare_target
from ferment.util.errors import FermentError, warn
from ferment.util.signals import interruption

PICTURE_BUDGET = WARM_UP_BUDGET = 0.012
LEAD = 0.1  # on a card, frames run this long ahead of a generation, so that vsync and not a timer places it
STALL = 0.75  # XWayland gives a window that is out of sight one refresh a second, and does not say so
WATCH_INTERVAL = 0.2  # between looks at the shader files
LINGER = 0.7  # frames go on this long after the last input, for tooltips and queued clicks


class Application:
    """The window with all its parts. Call `run`, then `save_on_exit`, and then `close`."""

    def __init__(self, spec: WorldSpec, *, for_script: bool = False) -> None:
        """With `for_script`, the world on screen goes back to a script at the end, and so needs no saving."""
        self._for_script = for_script
        with warnings.catch_warnings(record=True, action="always") as complaints:
            self.settings = load_settings(canonical_rule)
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
            self.compile_indicator = CompileIndicator(self.window, self._imgui)
            self._styled_for: object = None
            self._show_empty_frame()
            before_compiling.append(self.compile_indicator.announce)
            stack.callback(before_compiling.remove, self.compile_indicator.announce)
            self.session = Session(spec)
            stack.callback(self.session.close)
            self._cleanup = stack.pop_all()
        self.session.look = self.settings.look
        self._trails_by_default = True
        self._looked_at = self.session.simulation.model.name
        files = self.session.files
        files.recent = list(dict.fromkeys([*files.recent, *map(Path, self.settings.recent)]))[:MAX_RECENT]
        self.session.starts.rule_folders.remembered = list(map(Path, self.settings.rule_folders))
        for complaint in complaints:
            self.session.notices.post(str(complaint.message), "warning", "settings")
        self.session.unsaved.keeps_current = for_script
        if not for_script and not spec.files:  # or the user has named what to open
            offer_last_world(self.session)
        offer_autosaved_drawings(self.session)
        self.grid_view = GridView(self.session)
        self._reloader = Reloader(self.session)
        self.warm_up = ShaderWarmUp(self.session)
        self.overlay = Overlay(self.session, self.window, self._imgui, self.grid_view, self.settings)
        self.frames = 0
        self.running = True
        self._user_has_quit = False  # and has thus saved or given up every drawing
        self._timing = FrameClock()
        self._work = FrameWork(self.session)
        self._opened = self._last_frame = self._last_watch = time.perf_counter()
        self._awake_until = self._last_frame + LINGER

    def run(self) -> None:
        while self.running:
            self.tick()

    def stop(self) -> None:
        """End the loop without asking about unsaved drawings."""
        self.running = False

    def tick(self) -> None:
        """Wait for a reason to draw, for a short while at most, and draw if there is one."""
        self.window.wait(min(self._until_next_frame(), WATCH_INTERVAL))
        if self.window.take_close_request():
            self._ask_to_quit()
        if not self.running:
            return
        now = time.perf_counter()
        if now - self._last_watch >= WATCH_INTERVAL:
            self._last_watch = now
            if self._reloader.poll() | self.session.notices.expire():
                self._awake_until = time.perf_counter() + LINGER
        if self.session.model_file.poll():  # one file, so at every turn
            self._awake_until = time.perf_counter() + LINGER
        if self._until_next_frame() <= 0:
            self._timing.await_turn()
            self.frame()

    def frame(self) -> None:
        began = time.perf_counter()
        compile_seconds = QUEUE.compile_seconds
        was_busy = self.session.pacer.playing or self.session.busy
        hidden = self.window.hidden
        self._advance(hidden)
        self.session.viewpoint.steer(began - self._last_frame)
        with self.session.notices.catching():
            self.grid_view.record()
        if hidden:
            return
        self._draw()
        if time.perf_counter() - began > STALL and QUEUE.compile_seconds == compile_seconds:
            self.window.suspend_vsync()
        if not imgui.is_any_item_active():
            self.warm_up.advance(WARM_UP_BUDGET)
        # ImGui shows a new panel, such as the outcome's banner, only from its second frame.
        if imgui.get_current_context().input_events_queue.size() or (was_busy and not self.session.pacer.playing):
            self._awake_until = time.perf_counter() + LINGER

    def save_on_exit(self) -> None:
        """Save what the next start will want. One failure does not stop the rest."""
        self.settings.store_look(self.session.look, trails_by_default=self._trails_by_default)
        self.settings.recent = [str(path) for path in self.session.files.recent]
        self.settings.rule_folders = [str(path) for path in self.session.starts.rule_folders.remembered]
        refresh_favourites(self.settings)
        if self.window.windowed_size.area:
            self.settings.width, self.settings.height = self.window.windowed_size
        if not self._user_has_quit:
            self.session.unsaved.autosave_all()
        for save in (
            self.session.model_editor.keep_drafts,
            self.grid_view.stop_recording,
            lambda: save_settings(self.settings),
            self._keep_last_world,
        ):
            try:
                save()
            except FermentError as error:
                warn(str(error))

    def close(self) -> None:
        self._cleanup.close()

    def _keep_last_world(self) -> None:
        if not self._for_script:
            keep_last_world(self.session, time.perf_counter() - self._opened)

    def _ask_to_quit(self) -> None:
        self.session.unsaved.before_quitting(self._quit)
        if self.running:
            self.window.come_forward()
            self._awake_until = time.perf_counter() + LINGER

    def _quit(self) -> None:
        self._user_has_quit = True
        self.stop()

    def _advance(self, hidden: bool) -> None:
        timing = self._timing
        if self.window.moved:
            self.window.moved = False
            timing.period = 1 / self.window.refresh_rate
        # A swap is only queued, and some later call waits for vsync. Let it be this one, and not a timed one.
        self._absorb_wait(spare_target().framebuffer)
        timing.begin()
        in_use = time.perf_counter() < self.window.last_input + LINGER
        budget = timing.budget(drawn=not hidden, in_use=in_use)
        dragging = imgui.is_any_item_active()
        hold = self.grid_view.busy and not hidden
        self._work.run(budget, timing.time, dragging=dragging, hold=hold)

    def _draw(self) -> None:
        session = self.session
        window = self.window
        self._absorb_wait(window.screen())  # other drivers wait at the first use of the screen
        window.wait(0)  # the later that input is read, the sooner it shows
        if not window.size.area:  # minimised just now
            return
        began = time.perf_counter()
        dragging = imgui.is_any_item_active()
        imgui.get_io().delta_time = max(began - self._last_frame, 1e-4)
        self._last_frame = began
        session.viewpoint.scale = window.scale
        self._begin_overlay(session.look.theme)
        grid = self.overlay.draw()
        self._match_look()
        withdraw_offer(session)
        window.set_title(session.files.title)
        self.compile_indicator.build(grid)
        *panels, indicator = self._imgui.end_frame()
        self._timing.built(time.perf_counter() - began)

        with QUEUE.timed(self._timing.drew):
            with session.notices.catching("drawing"):
                self.grid_view.draw(window.screen(), grid, PICTURE_BUDGET, dragging=dragging)
            self._imgui.draw(session.shaders, window.screen(), panels)
            with session.notices.catching("drawing"):
                self.compile_indicator.finish_frame(indicator)
            if device().swap_waits:  # its swap would wait for the drawing anyway, and here the wait is timed
                window.gl.finish()
        window.show_frame()
        self.frames += 1

    def _match_look(self) -> None:
        """Another model is shown in its own colours, and with the trails that suit it."""
        session = self.session
        settings = self.settings
        if session.simulation.model.name != self._looked_at:
            self._looked_at = session.simulation.model.name
            session.look = replace(session.look, field="", ends=None)
        if (by_default := session.simulation.model.appearance.trails_by_default) != self._trails_by_default:
            settings.store_look(session.look, trails_by_default=self._trails_by_default)
            session.look = replace(session.look, trails=settings.trails if by_default else settings.other_trails)
            self._trails_by_default = by_default

    def _absorb_wait(self, framebuffer: moderngl.Framebuffer) -> None:
        framebuffer.clear(viewport=(0, 0, 1, 1))
        QUEUE.flush()

    def _begin_overlay(self, theme_name: str) -> None:
        scale = self.window.scale * min(self.settings.text_size, self.window.largest_text)
        if self._styled_for != (scale, theme_name):
            self._styled_for = scale, theme_name
            theme.apply(scale, theme_name)
        imgui.get_io().display_size = imgui.ImVec2(*self.window.size)
        imgui.new_frame()

    def _show_empty_frame(self) -> None:
        """Show a blank frame, as a background for the compile indicator while the first world is made."""
        self._begin_overlay(self.settings.look.theme)
        self.compile_indicator.build(Box(0, 0, *self.window.size))
        lists = self._imgui.end_frame()
        self.window.screen().clear(*theme.colour("panel"))
        self.compile_indicator.finish_frame(lists[-1])
        self.window.show_frame()

    def _until_next_frame(self) -> float:
        session = self.session
        if session.busy or QUEUE.reads:
            return 0.0
        if self.window.hidden:
            return session.pacer.next_due
        preparing = self.grid_view.busy or (self.warm_up.busy and not imgui.is_any_item_active())
        awake = time.perf_counter() < max(self._awake_until, self.window.last_input + LINGER)
        moving = session.viewpoint.moving or self.overlay.animating
        if preparing or awake or moving or self.compile_indicator.shown or self.frames < 3:
            return 0.0
        return max(0.0, session.pacer.next_due - (0 if device().swap_waits else LEAD))


def open_window(spec: WorldSpec, prepare: Callable[[WorldStarter], None]) -> None:
    """Show a world in the window, and return when that is closed. `prepare` is called before the first frame."""
    application = Application(spec)
    prepare(application.session.starts)
    with closing(application), interruption(application.stop):  # between frames, the world is whole
        try:
            application.run()
        finally:
            application.save_on_exit()
