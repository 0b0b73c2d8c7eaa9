"""The operating system's window, and its input on the way to ImGui.

Everything is in framebuffer pixels, so that a scaled display changes only the size of the overlay.
"""

import time
import warnings
from typing import Any

import moderngl
from imgui_bundle import imgui

import glfw
from moderngl_window.context.glfw.window import Window as GlfwWindow

from ferment.app.platform.display import HEADLESS_ADVICE, missing_display
from ferment.app.platform.keyboard import Keyboard
from ferment.geometry.grid import Box, Size
from ferment.gl.context import DRIVER_ADVICE, adopt, versions_to_ask_for
from ferment.util.errors import FermentError

DEFAULT_SIZE = Size(1280, 720)
MIN_SIZE = Size(960, 560)
DEFAULT_REFRESH_RATE = 60


class Window:
    def __init__(self, size: Size) -> None:
        """Open the window. `size` is in the desktop's units, as `outer_size` gives it, or zero for the default."""
        self._native = _open(DEFAULT_SIZE)
        self._native.exit_key = None
        self._handle = self._native._window  # noqa: SLF001 (moderngl-window offers no other way to it)
        self.gl = adopt(self._native.ctx)
        self.keyboard = Keyboard(self._handle)
        self.dropped: list[str] = []
        self.moved = True  # perhaps to another monitor; whoever acts on it resets it
        self._vsync = True
        self._size: Size | None = None  # as last asked for
        self.title = "Ferment"
        self._windowed: Box | None = None  # where it was, while it fills the screen
        self.last_input = time.perf_counter()
        glfw.set_window_size_limits(self._handle, *MIN_SIZE, glfw.DONT_CARE, glfw.DONT_CARE)
        if not size.area:
            size = Size(
                *(round(side * self.scale * self.outer_size.width / max(1, self.size.width)) for side in DEFAULT_SIZE)
            )
        if size != DEFAULT_SIZE and (monitor := glfw.get_primary_monitor()):
            room = zip(size, MIN_SIZE, glfw.get_monitor_workarea(monitor)[2:], strict=True)
            glfw.set_window_size(self._handle, *(max(least, min(side, most)) for side, least, most in room))
        self._size = None

    def connect(self) -> None:
        """Start feeding the current ImGui context."""
        io = imgui.get_io()
        handlers: dict[Any, Any] = {
            glfw.set_cursor_pos_callback: self._move,
            glfw.set_mouse_button_callback: self._button,
            glfw.set_scroll_callback: io.add_mouse_wheel_event,
            glfw.set_key_callback: self.keyboard.on_key,
            glfw.set_char_callback: self.keyboard.on_character,
            glfw.set_drop_callback: self.dropped.extend,
            glfw.set_cursor_enter_callback: self._enter,
            glfw.set_window_focus_callback: lambda focused: io.add_focus_event(bool(focused)),
            glfw.set_window_pos_callback: self._on_move,
            glfw.set_window_refresh_callback: lambda: None,
            glfw.set_framebuffer_size_callback: self._on_resize,
        }
        for register, handler in handlers.items():
            register(self._handle, lambda _, *event, handler=handler: self._on_input(handler, event))
        imgui.get_platform_io().platform_get_clipboard_text_fn = lambda _: self.clipboard
        imgui.get_platform_io().platform_set_clipboard_text_fn = lambda _, text: self.copy(text)

    @property
    def size(self) -> Size:
        """The size in pixels. On X11 asking takes a round trip to the server, so it is asked once after each `wait`."""
        self._size = self._size or Size(*glfw.get_framebuffer_size(self._handle))
        return self._size

    @property
    def outer_size(self) -> Size:
        return Size(*glfw.get_window_size(self._handle))

    @property
    def scale(self) -> float:
        return float(glfw.get_window_content_scale(self._handle)[0]) or 1.0

    @property
    def largest_text(self) -> float:
        """The text size at which the panels still fit."""
        return max(1, min(side / least / self.scale for side, least in zip(self.size, MIN_SIZE, strict=True)))

    @property
    def is_full_screen(self) -> bool:
        return self._windowed is not None

    @property
    def windowed_size(self) -> Size:
        return self._windowed.size if self._windowed else self.outer_size

    @property
    def hidden(self) -> bool:
        """Whether it is minimised, or on another desktop. Only Windows gives such a window a size of zero."""
        minimised = glfw.get_window_attrib(self._handle, glfw.ICONIFIED)
        return bool(minimised) or not glfw.get_window_attrib(self._handle, glfw.VISIBLE) or not self.size.area

    @property
    def refresh_rate(self) -> int:
        mode = (monitor := self._monitor()) and glfw.get_video_mode(monitor)
        return int(mode.refresh_rate) if mode and mode.refresh_rate > 0 else DEFAULT_REFRESH_RATE

    @property
    def clipboard(self) -> str:
        with warnings.catch_warnings(action="ignore"):  # glfw warns when the clipboard holds no text
            text = glfw.get_clipboard_string(self._handle) or ""
        return text.decode(errors="replace") if isinstance(text, bytes) else text

    def copy(self, text: str) -> None:
        glfw.set_clipboard_string(self._handle, text)

    def set_title(self, title: str) -> None:
        if title != self.title:
            self.title = title
            glfw.set_window_title(self._handle, title)

    def toggle_full_screen(self) -> None:
        if self._windowed:
            no_monitor: Any = None
            glfw.set_window_monitor(self._handle, no_monitor, *self._windowed, glfw.DONT_CARE)
            self._windowed = None
        elif monitor := self._monitor():
            mode = glfw.get_video_mode(monitor)
            self._windowed = self._place()
            glfw.set_window_attrib(self._handle, glfw.AUTO_ICONIFY, False)  # a talk may be on a second screen
            glfw.set_window_monitor(self._handle, monitor, 0, 0, *mode.size, mode.refresh_rate)
        glfw.swap_interval(int(self._vsync))  # some drivers forget it
        self._size = None
        self.moved = True

    def screen(self) -> moderngl.Framebuffer:
        screen = self.gl.screen
        screen.viewport = screen.scissor = (0, 0, *self.size)
        return screen

    def wait(self, seconds: float) -> None:
        """Take in input, sleeping until some comes or the time is up."""
        self._size = None
        if seconds > 0:
            glfw.wait_events_timeout(seconds)
        else:
            glfw.poll_events()

    def suspend_vsync(self) -> None:
        """Turn vsync off until the next input."""
        self._set_vsync(False)

    def show_frame(self) -> None:
        glfw.swap_buffers(self._handle)

    def ask_to_close(self) -> None:
        """Request closing, as the close button does."""
        self._native.close()

    def take_close_request(self) -> bool:
        if asked := bool(self._native.is_closing):
            self._native.is_closing = False
        return asked

    def come_forward(self) -> None:
        """Restore the window and ask for attention. It may have been closed from the task bar, and have a question."""
        if glfw.get_window_attrib(self._handle, glfw.ICONIFIED):
            glfw.restore_window(self._handle)
        glfw.request_window_attention(self._handle)

    def destroy(self) -> None:
        self._native.destroy()

    def _place(self) -> Box:
        with warnings.catch_warnings(action="ignore"):  # Wayland does not say where a window is
            return Box(*glfw.get_window_pos(self._handle), *self.outer_size)

    def _monitor(self) -> Any:
        """Return the monitor that holds the window's middle."""
        place = self._place()
        middle = Box(place.x + place.width // 2, place.y + place.height // 2, 1, 1)
        for monitor in glfw.get_monitors():
            if (mode := glfw.get_video_mode(monitor)) and Box(*glfw.get_monitor_pos(monitor), *mode.size).holds(middle):
                return monitor
        return glfw.get_primary_monitor()

    def _set_vsync(self, on: bool) -> None:
        if on != self._vsync:
            self._vsync = on
            glfw.swap_interval(int(on))

    def _on_input(self, handler: Any, event: tuple[Any, ...]) -> None:
        self._set_vsync(True)
        self.last_input = time.perf_counter()
        handler(*event)

    def _on_move(self, x: int, y: int) -> None:
        self.moved = True

    def _on_resize(self, width: int, height: int) -> None:
        self._size = None

    def _move(self, x: float, y: float) -> None:
        pixels_per_point = self.size.width / max(1, self.outer_size.width)
        imgui.get_io().add_mouse_pos_event(x * pixels_per_point, y * pixels_per_point)

    def _enter(self, entered: int) -> None:
        if entered:
            self._move(*glfw.get_cursor_pos(self._handle))
        elif not imgui.is_any_mouse_down():
            imgui.get_io().add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)

    def _button(self, button: int, action: int, modifiers: int) -> None:
        if button < imgui.MouseButton_.count:
            imgui.get_io().add_mouse_button_event(button, action == glfw.PRESS)


def _open(size: Size) -> GlfwWindow:
    if missing := missing_display():
        raise FermentError(missing)
    for version in versions_to_ask_for():
        with warnings.catch_warnings(record=True) as complaints:  # glfw gives its reasons as warnings
            warnings.simplefilter("always")
            try:
                return GlfwWindow(
                    title="Ferment", size=size, gl_version=divmod(version // 10, 10), samples=0, vsync=True
                )
            except Exception as error:  # from glfw, moderngl or glcontext, each with a type of its own
                reason = str(complaints[0].message if complaints else error)
    advice = "Check that the display is reachable" if "display" in reason.lower() else DRIVER_ADVICE
    raise FermentError(f"cannot open a window with OpenGL 3.3: {reason}. {advice}. {HEADLESS_ADVICE}")
