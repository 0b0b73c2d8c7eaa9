"""Records the draws of a piece of work once, and replays them whenever the same work comes again.

Working out a draw costs Python ten times what making it does. A step makes the same draws as the step that last had
the textures in the same roles, apart from a few uniforms such as the random keys.
"""

import time
from collections.abc import Callable, Generator, Hashable, Mapping
from contextlib import closing
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import moderngl

from ferment.core.engine.base import Pass
from ferment.gl.commands.draws import Draw, Recording, is_recording, resume_recording
from ferment.gl.commands.queue import QUEUE
from ferment.gl.context import context
from ferment.gl.device import DeviceProfile, device
from ferment.gl.shaders import Shaders
from ferment.gl.shading.programs import Program

MAX_REPLAYS = 64  # that one owner keeps
MAX_DRAWS_IN_PASS = 64  # however small they are, as each takes the host and the driver some microseconds
JOINED_SHARE = 1 / 4  # of the work of one draw. Longer passes would leave more of a frame's budget unused
NO_UNIFORMS: Mapping[str, Any] = MappingProxyType({})

Y = TypeVar("Y", bound=Pass | None)
R = TypeVar("R")


class Segment(NamedTuple):
    """The draws between two yields."""

    draws: list[Draw]
    yielded: Any


class Replay:
    """The draws of one piece of work, what it yielded between them, and what it returned."""

    def __init__(
        self, recording: Recording, yields: list[tuple[int, Any]], result: Any, varying: Mapping[str, Any]
    ) -> None:
        """Each of `yields` is how many draws had been made, and what was then yielded."""
        draws = recording.draws
        self.result = result
        self.segments: list[Segment] = []
        first = 0
        for end, yielded in _needed_yields(draws, yields):
            self.segments.append(Segment(draws[first:end], yielded))
            first = end
        self.last_draws = draws[first:]
        self._resources = {resource for draw in draws for resource in draw.resources}
        self._expires = time.perf_counter() + recording.lifetime
        for draw in draws:
            if isinstance(draw.program, Program):
                draw.program.replays.add(self)
                _set_apart(draw, draw.program, varying)

    @property
    def is_valid(self) -> bool:
        for resource in self._resources:
            if type(resource.mglo) is moderngl.InvalidObject:  # it has been released
                return False
        return time.perf_counter() < self._expires


class Replays:
    """One owner's replays, by key. All are dropped when the shaders or the device profile change."""

    def __init__(self, shaders: Shaders) -> None:
        self._shaders = shaders
        self._replays: dict[Hashable, Replay] = {}
        self._revision = shaders.revision
        self._device: DeviceProfile | None = None

    def run(
        self, key: Hashable, work: Callable[[], Generator[Y, None, R]], varying: Mapping[str, Any] = NO_UNIFORMS
    ) -> Generator[Y, None, R]:
        """Do what `work()` does, by replaying its draws if it has been done under this key before.

        The key must hold all that decides the draws and can change before `clear` is called, such as which texture is
        the front. Uniforms that differ from one time to the next are given in `varying`, as well as to the draws. A
        replay does not call `work`, so that may change nothing but textures, and must return all else. Short passes
        are joined into one, but a pass that ends a phase is always yielded.
        """
        if is_recording():  # it is part of some larger work, whose key and `varying` must cover it
            return (yield from work())
        if self._revision != self._shaders.revision or self._device is not device():
            self.clear()
            self._revision, self._device = self._shaders.revision, device()
        replay = self._replays.get(key)
        if not replay or not replay.is_valid:
            return (yield from self._record(key, work(), varying))
        for draws, yielded in replay.segments:
            _make(draws, varying)
            yield yielded
        _make(replay.last_draws, varying)
        return replay.result

    def call(self, key: Hashable, work: Callable[[], object], varying: Mapping[str, Any] = NO_UNIFORMS) -> None:
        """The same for work that is one short pass."""

        def as_generator() -> Generator[None, None, None]:
            work()
            yield from ()

        next(self.run(key, as_generator, varying), None)

    def clear(self) -> None:
        self._replays = {}  # a new one, so that a recording that is under way is not kept

    def release(self) -> None:
        self.clear()

    def _record(self, key: Hashable, work: Generator[Y, None, R], varying: Mapping[str, Any]) -> Generator[Y, None, R]:
        replays = self._replays
        replays.pop(key, None)
        recording = Recording(work)
        yields: list[tuple[int, Any]] = []
        with closing(work):
            while True:
                resume_recording(recording)  # others may have recorded during the yield
                try:
                    yielded = next(work)
                except StopIteration as end:
                    result = end.value
                    break
                yields.append((len(recording.draws), yielded))
                yield yielded
        if recording.lifetime:
            if len(replays) >= MAX_REPLAYS:
                del replays[next(iter(replays))]
            replays[key] = Replay(recording, yields, result, varying)
        return result


def _make(draws: list[Draw], varying: Mapping[str, Any]) -> None:
    context()  # refuses another thread
    for draw in draws:
        if program := draw.program:
            for name in draw.varying:
                draw.varying[name] = program.pack(name, varying[name])
            QUEUE.add_work(program, draw.work)
        draw.run()


def _set_apart(draw: Draw, program: Program, varying: Mapping[str, Any]) -> None:
    """Move those of a draw's uniforms that vary to its `varying`."""
    draw.varying = {name: program.pack(name, varying[name]) for name in varying if draw.uniforms.get(name)}
    assert draw.varying.items() <= draw.uniforms.items(), "a uniform that varies has one value throughout a replay"
    draw.uniforms = {name: data for name, data in draw.uniforms.items() if name not in draw.varying}


def _needed_yields(draws: list[Draw], yields: list[tuple[int, Any]]) -> list[tuple[int, Any]]:
    """Those that end a phase, and those without which a pass would be too long."""
    most_work = JOINED_SHARE * device().draw_texels
    needed = []
    first = 0
    ends = [*(end for end, _ in yields), len(draws)]
    for (end, yielded), next_end in zip(yields, ends[1:], strict=True):
        joined = draws[first:next_end]
        is_long = len(joined) > MAX_DRAWS_IN_PASS or sum(draw.work for draw in joined) > most_work
        if (is_long and end > first) or (yielded and yielded.ends_phase):
            needed.append((end, yielded))
            first = end
    return needed
