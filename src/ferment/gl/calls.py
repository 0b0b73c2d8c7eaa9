"""The few OpenGL 3.3 calls that moderngl does not offer, or offers only in a form that waits."""

import ctypes
import sys
from ctypes import POINTER, c_int, c_int64, c_ssize_t, c_uint, c_uint64, c_void_p
from functools import cache
from types import SimpleNamespace
from typing import Any

from ferment.gl.context import context

COLOR = 0x1800
COLOR_BUFFER_BIT = 0x4000
SCISSOR_TEST = 0x0C11
DEPTH_TEST = 0x0B71
NEAREST = 0x2600
READ_FRAMEBUFFER = 0x8CA8
PIXEL_PACK_BUFFER = 0x88EB
STREAM_READ = 0x88E1
QUERY_RESULT = 0x8866
MAX_SHADER_STORAGE_BLOCK_SIZE = 0x90DE
TIME_ELAPSED = 0x88BF
SYNC_GPU_COMMANDS_COMPLETE = 0x9117
TIMEOUT_EXPIRED = 0x911B
WAIT_FAILED = 0x911D

# The result, then the arguments.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "glClearBufferuiv": (None, c_uint, c_int, POINTER(c_uint)),
    "glBindFramebuffer": (None, c_uint, c_uint),
    "glBlitFramebuffer": (None, *[c_int] * 8, c_uint, c_uint),
    "glBindBuffer": (None, c_uint, c_uint),
    "glBufferData": (None, c_uint, c_ssize_t, c_void_p, c_uint),
    "glViewport": (None, *[c_int] * 4),
    "glScissor": (None, *[c_int] * 4),
    "glGetInteger64v": (None, c_uint, POINTER(c_int64)),
    "glFlush": (None,),
    "glFenceSync": (c_void_p, c_uint, c_uint),
    "glClientWaitSync": (c_uint, c_void_p, c_uint, c_uint64),
    "glDeleteSync": (None, c_void_p),
    "glGenQueries": (None, c_int, POINTER(c_uint)),
    "glBeginQuery": (None, c_uint, c_uint),
    "glEndQuery": (None, c_uint),
    "glGetQueryObjectui64v": (None, c_uint, c_uint, POINTER(c_uint64)),
    "glDeleteQueries": (None, c_int, POINTER(c_uint)),
}

if sys.platform == "win32":
    _prototype = ctypes.WINFUNCTYPE
else:
    _prototype = ctypes.CFUNCTYPE


def raw() -> SimpleNamespace:
    """The calls, by their names in OpenGL."""
    context()  # refuses a forked process
    return _load()


@cache
def _load() -> SimpleNamespace:
    address = context().mglo._context.load_opengl_function  # noqa: SLF001 (where moderngl got its own)
    return SimpleNamespace(**{name: _prototype(*types)(address(name)) for name, types in SIGNATURES.items()})
