"""Says that shaders are compiling.

A compile stops the loop, wherever in a frame it falls, so the indicator must be up before it starts. A copy of a recent
frame and the indicator's draw list are kept, and `announce` shows the two at once.
"""

import time

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.platform.imgui_renderer import DrawList, ImguiRenderer
from ferment.app.platform.window import Window
from ferment.app.ui import theme
from ferment.app.ui.widgets import em
from ferment.geometry.grid import Box
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target, blit, holding

LABEL = f"{icons.ICON_FA_HOURGLASS_HALF}  Compiling shaders..."
LINGER = 0.4  # seconds, so that it does not flicker between one compile and the next
COPY_INTERVAL = 0.25  # between copies of the frame while there is no input; in software each takes 3 ms


class CompileIndicator:
    def __init__(self, window: Window, renderer: ImguiRenderer) -> None:
        self._window = window
        self._renderer = renderer
        self._shaders = Shaders()  # the built-in ones, as the user's may be what is compiling
        self.shown = False  # on the screen, now
        self._until = self._copied = 0.0
        self._draw_lists: list[DrawList] = []
        self._last_frame: Target | None = None

    def build(self, area: Box) -> None:
        """Lay the indicator out in a corner of `area`, as the last draw list of ImGui's frame."""
        draw_list = imgui.get_foreground_draw_list()
        padding = imgui.ImVec2(em(0.8), em(0.5))
        corner = imgui.ImVec2(area.x + em(0.7), area.y + em(0.7))
        far_corner = corner + imgui.calc_text_size(LABEL) + padding + padding
        draw_list.add_rect_filled(corner, far_corner, theme.packed("panel"), em(0.4))
        draw_list.add_rect(corner, far_corner, theme.packed("warning"), em(0.4))
        draw_list.add_text(corner + padding, theme.packed("text"), LABEL)

    def finish_frame(self, indicator: DrawList) -> None:
        """Keep a copy of the frame, and draw the indicator if it is due. Call it when all else is drawn."""
        screen = self._window.screen()
        size = self._window.size
        now = time.perf_counter()
        if now - self._window.last_input < COPY_INTERVAL or now - self._copied > COPY_INTERVAL:
            self._last_frame = holding(self._last_frame, size, "f1")
            self._copied = now
            blit(screen, self._last_frame.framebuffer, size)
        self._draw_lists = [indicator]
        self.shown = now < self._until
        if self.shown:
            self._renderer.draw(self._shaders, screen, self._draw_lists)

    def announce(self) -> None:
        self._until = time.perf_counter() + LINGER
        if self.shown or self._last_frame is None or self._window.hidden:
            return
        self.shown = True  # first, as drawing the indicator may itself compile
        screen = self._window.screen()
        blit(self._last_frame.framebuffer, screen, self._window.size)
        self._renderer.draw(self._shaders, screen, self._draw_lists)
        self._window.show_frame()
