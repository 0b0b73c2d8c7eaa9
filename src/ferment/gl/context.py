"""The process's one OpenGL context. With two, one can silently read the other's textures.

A context is *current* in one thread at a time, and only that thread can give it up. So every public call is
`exclusive`: it takes a lock, makes the context current, and gives it up at its end. Code that asks for the context
outside such a call, as the window does, keeps it for good.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from itertools import islice
from typing import Any, ParamSpec, TypeVar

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

P = ParamSpec("P")
T = TypeVar("T")


class OutOfVideoMemory(OutOfRoom):
    pass


class ThreadState(threading.local):
    has_context = False
    in_call = False  # whether it is inside an `exclusive` one


_context: moderngl.Context | None = None
_is_taken = False  # whether the context is current in some thread, or belongs to the process that this one forked from
_this_thread = ThreadState()
_lock = threading.Lock()
_opener = ThreadPoolExecutor(1, "ferment-opengl")  # its thread starts at its first task, and lasts to the end


def _after_fork() -> None:
    global _is_taken, _lock
    _is_taken = _context is not None
    _this_thread.has_context = False
    _lock = threading.Lock()  # the thread that held it is not in this process


if sys.platform != "win32":  # which has no fork
    os.register_at_fork(after_in_child=_after_fork)


def exclusive(function: Callable[P, T]) -> Callable[P, T]:
    """Let any thread call a function that may use OpenGL. It waits for any other such call to end."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        if _this_thread.in_call:
            return function(*args, **kwargs)
        with _lock:
            keeps_context = _this_thread.has_context
            try:
                _this_thread.in_call = True
                _take_context()
                return function(*args, **kwargs)
            finally:
                _this_thread.in_call = False
                if not keeps_context:
                    _give_up_context()

    return call


def context() -> moderngl.Context:
    """The window's context if there is one, else a headless one, opened on first use."""
    global _context
    if not _this_thread.has_context:
        _context = _context or _open_headless()
        _take_context()
    if not (_context and _this_thread.has_context):  # the driver would hang or return zeros
        raise FermentError(
            "OpenGL does not work in a process that was forked after its first use. Start worker processes "
            'with "spawn", or use engine="reference".'
        )
    return _context


def adopt(opened: moderngl.Context) -> moderngl.Context:
    """Use the window's context, which is current in this thread."""
    global _context, _is_taken
    _context = opened
    _is_taken = _this_thread.has_context = True
    return opened


def _take_context() -> None:
    global _is_taken
    if _context and not _is_taken:
        _is_taken = _this_thread.has_context = True
        _context.__enter__()  # type: ignore[no-untyped-call]


def _give_up_context() -> None:
    global _is_taken
    if _context and _this_thread.has_context:
        try:
            _context.__exit__(None, None, None)  # type: ignore[no-untyped-call]
        finally:  # as Ctrl-C may come just then
            _is_taken = _this_thread.has_context = False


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
    """Open a context that is current in no other thread."""
    reasons: list[str] = []
    # Linux's default backend needs an X display, so EGL comes first there.
    if sys.platform == "linux" and (opened := _open_best_device(reasons)):
        return opened
    if sys.platform != "linux" or os.environ.get("DISPLAY"):
        # On Windows a context has a hidden window, which ends with the thread that made it.
        is_main = threading.current_thread() is threading.main_thread()
        if opened := _open_native(reasons) if is_main else _opener.submit(_open_native, reasons).result():
            return opened
    raise FermentError(
        f"OpenGL 3.3 is not available ({'; '.join(dict.fromkeys(reasons))}). {DRIVER_ADVICE}, "
        "or run without it: ferment run --engine reference."
    )


def _open_native(reasons: list[str]) -> moderngl.Context | None:
    """Open a context through WGL, CGL or GLX, and leave it current in no thread.

    There moderngl's `__exit__` only goes back to the context that was current before. Releasing a context does leave
    none current, so a spare one is opened for that.
    """
    if (opened := _open(reasons)) and (spare := _open(reasons)):
        spare.release()
        return opened
    return None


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
