"""The process's one OpenGL context. With two, one can silently read the other's textures."""

import os
import sys
import threading
from functools import cache

import moderngl

from ferment.core.errors import FermentError

DRIVER_ADVICE = (
    "Install a driver with OpenGL 3.3 (Debian or Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri)"
    if sys.platform == "linux"
    else "Install your graphics card's current driver, for OpenGL 3.3"
)

_context: moderngl.Context | None = None
_owner = (0, 0)


def context() -> moderngl.Context:
    """The window's context if there is one, else a headless one, opened on first use."""
    if _context is None:
        return adopt(_open_headless())
    if _owner != (os.getpid(), threading.get_ident()):
        # The driver would hang or return zeros.
        raise FermentError(
            "OpenGL works only in the process and thread that first used it. Start worker processes "
            'with "spawn", or use engine="reference".'
        )
    return _context


def adopt(opened: moderngl.Context) -> moderngl.Context:
    global _context, _owner
    _context, _owner = opened, (os.getpid(), threading.get_ident())
    return opened


@cache
def renderer_name() -> str:
    return str(context().info["GL_RENDERER"])


@cache
def is_software() -> bool:
    return any(name in renderer_name().lower() for name in ("llvmpipe", "softpipe", "swiftshader"))


@cache
def largest_texture() -> int:
    return int(context().info["GL_MAX_TEXTURE_SIZE"])


def _open_headless() -> moderngl.Context:
    # Linux's default backend needs an X display, so EGL comes first there.
    backends: list[dict[str, str]] = [{}]
    if sys.platform == "linux":
        backends = [{"backend": "egl"}] + (backends if os.environ.get("DISPLAY") else [])
    reasons = []
    for backend in backends:
        try:
            return moderngl.create_context(require=330, standalone=True, **backend)  # type: ignore[arg-type]
        except Exception as error:  # glcontext raises plain Exception
            reasons.append(str(error).strip())
    raise FermentError(
        f"OpenGL 3.3 is not available ({'; '.join(reasons)}). {DRIVER_ADVICE}, "
        "or run without it: ferment run --engine reference."
    )
