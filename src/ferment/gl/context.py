"""The process's one OpenGL context. With two, one can silently read the other's textures."""

import os
import sys
import threading
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

import moderngl

from ferment.gl.driver import runs_in_software
from ferment.util.errors import BadInput, FermentError, OutOfRoom, printable

DRIVER_ADVICE = (
    "Install a driver with OpenGL 3.3 (Debian or Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri)"
    if sys.platform == "linux"
    else "Install your graphics card's current driver, for OpenGL 3.3"
)
MAX_DEVICES = 32
MIN_VERSION, COMPUTE_VERSION = 330, 430
DEVICE_VARIABLE = "GLCONTEXT_DEVICE_INDEX"
LAUNCH_VARIABLE = "FERMENT_LAUNCH"
LAUNCHES = ("fragment", "compute")

_context: moderngl.Context | None = None
_this_thread = threading.local()  # not its number, which a later thread may be given
if sys.platform != "win32":  # which has no fork
    os.register_at_fork(after_in_child=lambda: setattr(_this_thread, "is_owner", False))


class OutOfVideoMemory(OutOfRoom):
    pass


def context() -> moderngl.Context:
    """The window's context if there is one, else a headless one, opened on first use."""
    if _context is None:
        return adopt(_open_headless())
    if not getattr(_this_thread, "is_owner", False):
        # The driver would hang or return zeros.
        raise FermentError(
            "OpenGL works only in the process and thread that first used it. Start worker processes "
            'with "spawn", or use engine="reference".'
        )
    return _context


def adopt(opened: moderngl.Context) -> moderngl.Context:
    global _context
    _context = opened
    _this_thread.is_owner = True
    return opened


@cache
def renderer_name() -> str:
    return str(context().info["GL_RENDERER"])


@cache
def largest_texture() -> int:
    return int(context().info["GL_MAX_TEXTURE_SIZE"])


@cache
def largest_viewport() -> int:
    return int(min(context().info["GL_MAX_VIEWPORT_DIMS"]))


def has_compute() -> bool:
    return context().version_code >= COMPUTE_VERSION


def may_use_compute() -> bool:
    """Whether there are compute shaders, and the user has not asked to do without them."""
    return has_compute() and launch_asked_for() != "fragment"


def launch_asked_for() -> str:
    """One of LAUNCHES, or nothing. See launch.py."""
    value = os.environ.get(LAUNCH_VARIABLE, "")
    asked = value.strip().lower()
    if asked and asked not in LAUNCHES:
        raise BadInput(f'{LAUNCH_VARIABLE} is "{printable(value[:40])}". Set it to fragment or compute, or unset it.')
    return asked


def versions_to_ask_for() -> list[int]:
    """In turn. Some drivers give no more than is asked for, and macOS has no compute shaders."""
    wants_compute = sys.platform != "darwin" and launch_asked_for() != "fragment"
    return [COMPUTE_VERSION, MIN_VERSION] if wants_compute else [MIN_VERSION]


def check_memory(what: str) -> None:
    """Raise if the driver has run out of memory. OpenGL has no portable way to ask a card beforehand."""
    gl = context()
    # Other errors are taken too: while one is pending, a driver may drop the next.
    errors = list(islice(iter(lambda: gl.error, "GL_NO_ERROR"), 8))
    if "GL_OUT_OF_MEMORY" in errors:
        raise OutOfVideoMemory(f"the graphics card has no room for {what}.", "Use a smaller size.")


def _open_headless() -> moderngl.Context:
    reasons: list[str] = []
    # Linux's default backend needs an X display, so EGL comes first there.
    if sys.platform == "linux" and (opened := _open_best_device(reasons)):
        return opened
    if (sys.platform != "linux" or os.environ.get("DISPLAY")) and (opened := _open(reasons)):
        return opened
    raise FermentError(
        f"OpenGL 3.3 is not available ({'; '.join(dict.fromkeys(reasons))}). {DRIVER_ADVICE}, "
        "or run without it: ferment run --engine reference."
    )


def egl_devices(reasons: list[str]) -> Iterator[tuple[int, moderngl.Context]]:
    """Open each EGL device that works, in turn, and yield it with its index. `reasons` gains why the others do not."""
    for index in range(MAX_DEVICES):
        if opened := _open(reasons, backend="egl", device_index=index):
            yield index, opened
        elif "device index" in reasons[-1] or "not loaded" in reasons[-1]:  # there are no more
            return


def _open_best_device(reasons: list[str]) -> moderngl.Context | None:
    """The first EGL device that is hardware, or else the first that works."""
    if os.environ.get(DEVICE_VARIABLE):  # the user has chosen, and glcontext reads the choice
        return _open(reasons, backend="egl")
    software: list[moderngl.Context] = []
    best = None
    for _, opened in egl_devices(reasons):
        if not runs_in_software(opened.info["GL_RENDERER"]):
            best = opened
            break
        software.append(opened)
    if best is None and software:
        best = software.pop(0)
        best.__enter__()  # type: ignore[no-untyped-call]  # makes it current again
    for spare in software:
        spare.release()
    return best


def _open(reasons: list[str], **settings: Any) -> moderngl.Context | None:
    for version in versions_to_ask_for():
        try:
            return moderngl.create_context(require=version, standalone=True, **settings)
        except Exception as error:  # glcontext raises plain Exception
            reason = str(error).strip()
    reasons.append(reason)
    return None
