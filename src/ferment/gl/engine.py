"""What the GPU engines share."""

import weakref
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil, sqrt
from typing import Any, Protocol, TypeVar

from ferment.core.engine.base import Colouring, Engine, P, Setup
from ferment.core.model.base import Model
from ferment.core.model.fields import Array, Fields
from ferment.geometry.grid import Box, Size
from ferment.gl.commands.queue import QUEUE
from ferment.gl.context import context
from ferment.gl.device import device
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target, spare_target
from ferment.util.errors import FermentError
from ferment.util.future import Future, gather, resolved
from ferment.util.work import Work

SLACK = 1.25  # so that a grid a little larger than a band is still one piece
MAX_SAVED_BYTES = 1 << 26  # a larger world's step is so long that a wait after it costs little
MIN_COLOURING_COST = 0.125  # of a texel, however few cells it shows

Fetch = Callable[[Target, Box, int], Future[Array]]  # the texels of a box in one layer


def bands(area: Box, cost: float = 1) -> Iterator[Box]:
    """Cut a draw into short ones. `cost` is the shader's time per texel, relative to an ordinary one."""
    return area.bands(int(device().draw_texels / cost), multiple=4)


def squares(area: Box, cost: float = 1) -> list[Box]:
    """Cut a draw into short, square ones, for work that needs a halo around each. The first is the largest."""
    most = device().draw_texels / cost
    side = sqrt(most)
    width = ceil(area.width / ceil(area.width / side))
    height = ceil(area.height / ceil(area.height / min(2 * side, SLACK * most / width)))
    return area.cut_into(width, height)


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


def resources_of(owner: object) -> list[Releasable]:
    """Return a list for what an owner holds. Whatever is in it when the owner is dropped is released later."""
    _release_all(_orphans)
    spare_target()  # releasing needs it, and by then there may be no room to make it
    held: list[Releasable] = []
    weakref.finalize(owner, _orphans.extend, held)
    return held


class GpuEngine(Engine[P]):
    def __init__(self, model: Model[P], setup: Setup, shaders: Shaders) -> None:
        super().__init__(model, setup)
        self.shaders = shaders
        self._held = resources_of(self)
        try:
            self._allocate()
        except FermentError:
            self.close()
            raise

    @abstractmethod
    def _allocate(self) -> None:
        """Make the textures, passing each through `hold`."""

    @abstractmethod
    def _state_targets(self) -> list[Target]:
        """The targets that hold the last whole generation, and the world's values."""

    @abstractmethod
    def _unpack(self, box: Box, names: Sequence[str], unfinished: bool, fetch: Fetch) -> Future[Fields]:
        """What `read` and `peek` return, from texels that `fetch` gets."""

    @abstractmethod
    def colour(self, target: Target, blocks: Box, uniforms: Mapping[str, Any]) -> Work:
        """See Colouring, which each of these is."""

    @property
    def colouring_needs_step(self) -> bool:
        return False

    @property
    def colouring(self) -> Colouring:
        return self

    def read(self, box: Box, names: Sequence[str]) -> Fields:
        return self._unpack(box, names, False, _fetch_now).get()

    def peek(self, box: Box, unfinished: bool) -> Future[Fields]:
        return self._unpack(box, self.model.stored_names, unfinished, QUEUE.read)

    @property
    def state_bytes(self) -> int:
        return sum(target.size.area * target.channels * 4 for target, _ in self._state_layers())

    def save_state(self) -> Future[Any]:
        return gather(QUEUE.read(target, layer=layer) for target, layer in self._state_layers())

    def load_state(self, saved: Any) -> None:
        for (target, layer), texels in zip(self._state_layers(), saved, strict=True):
            target.write(0, 0, texels, layer)

    def _state_layers(self) -> list[tuple[Target, int]]:
        return [(target, layer) for target in self._state_targets() for layer in range(len(target.textures))]

    def hold(self, resource: R) -> R:
        self._held.append(resource)
        return resource

    def throttle(self) -> None:
        QUEUE.throttle(device().queued_texels)

    @property
    def steps_between_waits(self) -> int:
        return device().steps_between_waits if self.state_bytes <= MAX_SAVED_BYTES else 1

    def wait(self) -> None:
        QUEUE.finish()

    def close(self) -> None:
        _release_all(self._held)


class GridEngine(GpuEngine[P]):
    """For a torus or a plane, every place of which is stored."""

    colouring_cost: float  # for each cell, relative to an ordinary shader's texel

    @abstractmethod
    def colour_area(self, target: Target, area: Box, uniforms: Mapping[str, Any], cost: float) -> None:
        """Draw the model's colouring shader. shaders/view/sample.glsl says what it must do."""

    def colour(self, target: Target, blocks: Box, uniforms: Mapping[str, Any]) -> Work:
        uniforms = sampling_uniforms(self.size, blocks, uniforms)
        cost = sampling_cost(uniforms["level"], self.colouring_cost)
        for band in bands(Box(0, 0, *blocks.size), cost):
            if band.y:
                yield
            self.colour_area(target, band, uniforms, cost)


def sampling_uniforms(grid: Size, blocks: Box, uniforms: Mapping[str, Any]) -> dict[str, Any]:
    """With those that shaders/view/sample.glsl takes."""
    return {**uniforms, "first_block": blocks[:2], "sampled_size": grid}


def sampling_cost(level: int, cost_per_cell: float) -> float:
    return max(MIN_COLOURING_COST, 4**level * cost_per_cell)


def _fetch_now(target: Target, box: Box, layer: int) -> Future[Array]:
    return resolved(target.read(box, layer))
