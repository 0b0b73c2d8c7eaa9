"""An engine that steps one world or many, with the same draws."""

from abc import abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, ClassVar

from ferment.core.engine.base import Engine, P, Setup
from ferment.core.model.base import Model
from ferment.core.model.fields import Array, Stats, Values
from ferment.core.simulation.faults import EarlierFault
from ferment.geometry.grid import Box
from ferment.gl.batch.atlas import Atlas
from ferment.gl.batch.slots import SlotEngine
from ferment.gl.batch.uniforms import PlainUniforms, Uniforms, UniformTables, WorldUniforms
from ferment.gl.commands.queue import QUEUE
from ferment.gl.engine import GpuEngine
from ferment.gl.shaders import Shaders
from ferment.util.future import Future, gather, resolved

StatsOf = Callable[[int], Stats]  # by the number of a world. Only those that are asked for are worked out


class BatchEngine(GpuEngine[P]):
    """Each of its textures is an atlas with a slot for each world.

    With one world it is an ordinary engine. With more, each is reached through a `SlotEngine`: the boxes that are read
    and written here then lie in the atlas, and the methods that take a `world` say which one they mean.
    """

    purposes: ClassVar[Mapping[str, int]]  # of its random numbers, by the names of their keys' uniforms
    cells_per_texel: ClassVar[int] = 1  # each way

    def __init__(self, model: Model[P], setups: Sequence[Setup], shaders: Shaders) -> None:
        """The setups may differ only in their seeds, and in parameters that are not the model's `shared_parameters`."""
        self._setups = setups
        self.atlas = Atlas.of(len(setups), setups[0].size)
        self.plain_shaders = shaders  # which see an atlas as one large texture
        super().__init__(model, setups[0], shaders)

    def _allocate(self) -> None:
        self._world_uniforms: WorldUniforms
        if self.atlas.worlds == 1:
            self._world_uniforms = PlainUniforms(self.seed, self.purposes)
        else:
            seeds = [setup.seed for setup in self._setups]
            tables = self.hold(UniformTables(self.atlas, seeds, self.purposes, self._as_uniforms(self.parameters)))
            self._world_uniforms = tables
            self.shaders = self.shaders.for_batch(self.atlas, tables.own)
        self._allocate_grid()
        self.configure_each([setup.parameters for setup in self._setups])

    # What every such engine writes

    @abstractmethod
    def _allocate_grid(self) -> None:
        """Make the textures, passing each through `hold`."""

    @abstractmethod
    def _as_uniforms(self, parameters: P) -> Uniforms:
        """Return one world's parameters as its shaders take them."""

    @abstractmethod
    def _configure(self, parameters: Sequence[P], uniforms: Uniforms) -> None:
        """Take the parameters of all the worlds, which a shader gets through these uniforms."""

    @abstractmethod
    def counting_each(self) -> Generator[None, None, Future[StatsOf]]:
        """`counting`, for all the worlds."""

    @abstractmethod
    def values(self, world: int = 0) -> Future[Values]: ...

    @abstractmethod
    def set_values(self, values: Values, world: int = 0) -> None: ...

    @abstractmethod
    def _changed(self) -> None:
        """Forget all that was worked out from the cells."""

    # What has a default

    def ended_worlds(self) -> Future[set[int]]:
        """The worlds that have come to their outcomes. It never waits."""
        return resolved(set())

    def state_hashes(self) -> Future[list[bytes]]:
        """`state_hash`, for all the worlds."""
        raise NotImplementedError(f"{self.model.title} can settle, and must hash its worlds.")

    def earlier_faults(self) -> Future[set[int]]:
        """The worlds for which `take_earlier_fault` would give one. It never waits."""
        return resolved(set())

    def take_earlier_fault(self, world: int = 0) -> EarlierFault | None:
        return None

    def has_earlier_fault(self) -> Future[bool]:
        return self.earlier_faults().then(bool)

    def configure(self, parameters: P) -> None:
        self.configure_each([parameters])

    def configure_each(self, parameters: Sequence[P]) -> None:
        self._configure(parameters, self._world_uniforms.parameters(list(map(self._as_uniforms, parameters))))
        self.parameters = parameters[0]

    def counting(self, bounds: Box) -> Generator[None, None, Future[Stats]]:
        return (yield from self.counting_each()).then(lambda stats_of: stats_of(0))

    def save_texels(self, world: int) -> Future[list[Array]]:
        """One world's part of the targets that hold the last whole generation."""
        layers = self._state_layers()
        return gather(QUEUE.read(target, self.atlas.slot(target.size, world), layer) for target, layer in layers)

    def load_texels(self, saved: list[Array], world: int) -> None:
        for (target, layer), texels in zip(self._state_layers(), saved, strict=True):
            slot = self.atlas.slot(target.size, world)
            target.write(slot.x, slot.y, texels, layer)
        self._changed()

    def save_state(self, world: int = 0) -> Future[Any]:
        return gather([self.save_texels(world), self.values(world)])

    def load_state(self, saved: Any, world: int = 0) -> None:
        texels, values = saved
        self.load_texels(texels, world)
        self.set_values(values, world)

    def adopt(self, other: Engine[P], dx: int, dy: int) -> None:
        if isinstance(other, SlotEngine):
            self.load_state(other.save_state().get())
        else:
            super().adopt(other, dx, dy)
