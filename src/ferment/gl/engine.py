"""What the GPU engines share."""

import weakref
from abc import abstractmethod
from collections.abc import Generator, Iterator, Mapping
from typing import Any, Protocol, TypeVar

from ferment.core.engine import Engine, P, Setup, Stats
from ferment.core.errors import FermentError
from ferment.core.grid import Box
from ferment.core.later import Later, together
from ferment.core.work import finish
from ferment.gl.context import context, is_software
from ferment.gl.queue import QUEUE
from ferment.gl.shaders import Shaders
from ferment.gl.target import TEXEL_BYTES, Target, spare_target

# Texels in one draw of an ordinary shader: a few milliseconds, far from any driver's watchdog.
SOFTWARE_BAND = 1 << 17
HARDWARE_BAND = 1 << 20


def band_texels() -> int:
    return SOFTWARE_BAND if is_software() else HARDWARE_BAND


def bands(area: Box, cost: float = 1) -> Iterator[Box]:
    """Cut a draw into short ones. `cost` is the shader's time per texel, relative to an ordinary one."""
    return area.bands(int(band_texels() / cost), multiple=4)


class Releasable(Protocol):
    def release(self) -> None: ...


R = TypeVar("R", bound=Releasable)

# What belonged to engines that were dropped without close(). The garbage collector may run in any
# thread, where OpenGL may not be called, so these wait for the next engine.
_orphans: list[Releasable] = []


def _release_all(held: list[Releasable]) -> None:
    context()
    while held:
        held.pop().release()


class GpuEngine(Engine[P]):
    colouring_cost: float  # for each cell, in the units of `bands`

    def __init__(self, setup: Setup, shaders: Shaders) -> None:
        super().__init__(setup)
        _release_all(_orphans)
        spare_target()  # releasing needs it, and by then there may be no room to make it
        self.shaders = shaders
        self._held: list[Releasable] = []
        weakref.finalize(self, _orphans.extend, self._held)
        try:
            self._allocate()
        except FermentError:
            self.close()
            raise

    @abstractmethod
    def _allocate(self) -> None:
        """Make the textures, passing each through `hold`."""

    @abstractmethod
    def colour(self, target: Target, area: Box, uniforms: Mapping[str, Any], cost: float) -> None:
        """Draw the model's colouring shader. shaders/view/sample.glsl says what it must do."""

    @property
    def colouring_needs_step(self) -> bool:
        """Whether `colour` would first have to do work that the next step is about to do anyway."""
        return False

    @abstractmethod
    def _lasting(self) -> list[Target]:
        """The targets that hold the last whole generation, and the memory."""

    @property
    def stash_bytes(self) -> int:
        return sum(target.size.area * TEXEL_BYTES * len(target.textures) for target in self._lasting())

    def stash(self) -> Later[Any]:
        return together(QUEUE.read(target, layer=layer) for target, layer in self._lasting_layers())

    def unstash(self, stash: Any) -> None:
        for (target, layer), texels in zip(self._lasting_layers(), stash, strict=True):
            target.write(0, 0, texels, layer)

    def _lasting_layers(self) -> list[tuple[Target, int]]:
        return [(target, layer) for target in self._lasting() for layer in range(len(target.textures))]

    def stats(self, bounds: Box) -> Stats:
        return finish(self.counting(bounds)).get()

    @abstractmethod
    def counting(self, bounds: Box) -> Generator[None, None, Later[Stats]]: ...

    def mirror(self, other: Engine[P], unfinished: bool) -> None:
        """Become a likeness of another engine, in order to draw it."""
        self.adopt(other)

    def hold(self, resource: R) -> R:
        self._held.append(resource)
        return resource

    def let_go(self, resource: Releasable) -> None:
        self._held.remove(resource)
        resource.release()

    def throttle(self) -> None:
        QUEUE.throttle(band_texels())

    def wait(self) -> None:
        QUEUE.finish()

    def close(self) -> None:
        _release_all(self._held)
