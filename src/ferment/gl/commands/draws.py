"""A draw with everything looked up, which can be made again cheaply, and the recording that collects such draws."""

import inspect
import weakref
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from ferment.geometry.grid import Box
from ferment.gl.calls import SCISSOR_TEST, raw
from ferment.gl.context import context

Call = tuple[Callable[..., object], tuple[Any, ...]]  # a function of OpenGL's or moderngl's, and its arguments
Packed = dict[str, bytes | None]  # the values of uniforms, with None for one that has none


class HasUniforms(Protocol):
    def pack(self, name: str, value: Any) -> bytes: ...

    def write_uniforms(self, fixed: Packed, varying: Packed) -> None: ...


@dataclass(eq=False)
class Draw:
    """A draw, a dispatch or a clear. It sets all the state that it needs, whatever ran before it."""

    calls: Sequence[Call]
    resources: Sequence[Any]  # the objects of moderngl's that it uses
    program: HasUniforms | None = None
    uniforms: Packed = field(default_factory=dict)
    varying: Packed = field(default_factory=dict)  # the uniforms that a replay changes each time
    work: float = 0.0  # see Queue.work

    def run(self) -> None:
        if self.program:
            self.program.write_uniforms(self.uniforms, self.varying)
        for call, arguments in self.calls:
            call(*arguments)


@dataclass
class Recording:
    """The draws that some work has made so far. replay.py makes them again."""

    work: Generator[Any, None, Any]
    draws: list[Draw] = field(default_factory=list)
    lifetime: float = float("inf")  # how many seconds they may be replayed for


_latest: weakref.ref[Recording] | None = None


def scissor(box: Box) -> list[Call]:
    """The calls that cut draws to a box, until a framebuffer is next used."""
    return [(raw().glScissor, box), (context().enable_direct, (SCISSOR_TEST,))]


def submit(draw: Draw) -> None:
    """Make a draw, and add it to any recording."""
    draw.run()
    if recording := _recording():
        recording.draws.append(draw)


def is_recording() -> bool:
    return _recording() is not None


def limit_replay(seconds: float) -> None:
    """Say that the work that is being recorded, if any, may choose other draws after so long."""
    if recording := _recording():
        recording.lifetime = min(recording.lifetime, seconds)


def forbid_replay() -> None:
    """Say that the work that is being recorded, if any, does more than draw: it waits, reads or uploads."""
    limit_replay(0)


def resume_recording(recording: Recording) -> None:
    """Add draws to it while its work is running. So nothing has to end it, which Ctrl-C could prevent."""
    global _latest
    _latest = weakref.ref(recording)


def _recording() -> Recording | None:
    recording = _latest and _latest()
    return recording if recording and inspect.getgeneratorstate(recording.work) == inspect.GEN_RUNNING else None
