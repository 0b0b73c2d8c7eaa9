"""A group of worlds of Revolution, or of one model file, that share a batch engine."""

from collections import defaultdict
from collections.abc import Generator, Hashable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from ferment.core.engine.base import Setup
from ferment.core.model.base import Capability, Model
from ferment.core.model.fields import Array, Stats
from ferment.core.simulation.events import Event, Script
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.geometry.grid import Box, Cells, Size
from ferment.geometry.size_limits import LAST_GENERATION
from ferment.gl.batch.slots import Slots
from ferment.gl.device import device
from ferment.gl.shaders import Shaders
from ferment.study.settling.identify import identify
from ferment.study.settling.identity import Identity
from ferment.util.work import Work

MAX_WORLDS = 4096
MAX_CELLS = 1 << 22  # in one group, of cells with up to ORDINARY_BYTES. It keeps a draw on a card busy
ORDINARY_BYTES = 16


@dataclass(frozen=True, eq=False)
class SavedWorld:
    """The content of a spec that goes on from a world on the GPU."""

    state: Any
    script: Script

    def lay_on(self, simulation: Simulation) -> None:
        simulation.writer.load_state(self.state)
        simulation.script = self.script


def saved_spec(world: Simulation) -> WorldSpec:
    """Return the spec of a copy of a world on the GPU."""
    saved = SavedWorld(world.save_state().state.get(), world.script)
    return WorldSpec(world.model, world.setup, False, (saved,), world.comments, search_path=world.search_path)


def can_share_engine(model: Model[Any], setup: Setup, events: Iterable[Event], shaders: Shaders) -> bool:
    """Whether a world on the GPU can join a group, and is small enough to gain by it. `events` are those to come."""
    if group_size(model, setup.size) < 2 or setup.size.area > device().shares_draws_up_to:
        return False
    if shaders.folder or not shaders.are_built_in:  # an edited one may do what cannot be rewritten for a batch
        return False
    changes_draws = any(name in event.values for event in events for name in model.shared_parameters)
    return not changes_draws and setup.generation < LAST_GENERATION // 2


def group_key(spec: WorldSpec) -> Hashable:
    """Return what all the worlds of a group have in common."""
    setup, values = spec.setup, spec.setup.parameters.as_dict()
    is_saved = any(isinstance(content, SavedWorld) for content in spec.contents)
    shared = tuple(values[name] for name in spec.model.shared_parameters)
    return spec.model, setup.size, setup.topology, setup.generation, spec.random, is_saved, shared


def group_size(model: Model[Any], size: Size) -> int:
    """The most worlds of this size that one group holds."""
    if not model.can(Capability.BATCH_ENGINE):
        return 1
    cells = MAX_CELLS * ORDINARY_BYTES // max(ORDINARY_BYTES, model.bytes_per_cell)
    return max(1, min(MAX_WORLDS, cells // size.area))


class EngineGroup:
    """Each world has a Simulation, which applies its events and warns of its faults, on a slot of one engine.

    A step moves only the engine. A simulation catches up when it has an event, or is asked for.
    """

    name: ClassVar[str] = "batch engine"

    def __init__(self, specs: Sequence[WorldSpec], shaders: Shaders) -> None:
        """The specs have one `group_key`."""
        first = specs[0]
        first.model.grids.check(first.model.title, first.setup.size, first.setup.topology)
        with ExitStack() as on_failure:
            self.slots = slots = Slots(first.model, [spec.setup for spec in specs], shaders)
            on_failure.callback(slots.close)
            if first.random:
                slots.changing().randomize()
            self._worlds = [spec.build(shaders, engine) for spec, engine in zip(specs, slots.engines, strict=True)]
            on_failure.pop_all()
        self._schedule_events()

    @staticmethod
    def supports(world: Simulation) -> bool:
        events = world.script.to_come(world.generation)
        return world.engine_name == "gpu" and can_share_engine(world.model, world.setup, events, world.shaders)

    @classmethod
    def of(cls, worlds: list[Simulation]) -> Self:
        """Copy supported worlds into a new group. They may differ in their cells, seeds, events and most parameters."""
        return cls(list(map(saved_spec, worlds)), worlds[0].shaders)

    def __len__(self) -> int:
        return len(self._worlds)

    @property
    def generation(self) -> int:
        return self.slots.generation

    def stepping(self, generations: int) -> Work:
        goal = self.generation + generations
        self._apply_events()
        while self.generation < goal:
            stop = min(goal, self._events[-1][0]) if self._events else goal
            yield from self.slots.stepping(stop - self.generation)
            self._apply_events()

    def identifying(self, steps: int) -> Generator[int, None, list[Identity]]:
        found = []
        for world in range(len(self)):
            found.append((yield from identify(self.world(world), steps)))
        return found

    def stats(self, world: int) -> Stats:
        return self.world(world).stats()

    def bounds(self, world: int) -> Box:
        return self._worlds[world].grid

    def read(self, world: int, box: Box, field: str | None = None) -> Array:
        simulation = self.world(world)
        simulation.counts.check_faults()
        return simulation.reader.read(box, field)

    def pattern(self, world: int) -> Cells:
        return self.world(world).reader.pattern(self.bounds(world))

    def copy_of(self, world: int, engine: str | None = None) -> Simulation:
        return self.world(world).copy(engine)

    def close(self) -> None:
        self.slots.close()

    # For runs that end at different generations

    def world(self, number: int) -> Simulation:
        """Return one of the worlds, to be read until the next step. It cannot be stepped or drawn."""
        simulation = self._worlds[number]
        simulation.step(self.generation - simulation.generation)
        return simulation

    def keep(self, worlds: Sequence[int]) -> None:
        """Drop all but these worlds, which are numbered from 0 again."""
        kept = [self.world(number) for number in worlds]
        self.slots.keep([self.slots.engines[number] for number in worlds])
        self._worlds = kept
        self._schedule_events()

    def _schedule_events(self) -> None:
        by_step = defaultdict(set)
        for number, world in enumerate(self._worlds):
            for event in world.script.to_come(world.generation):
                by_step[event.step].add(number)
        self._events = sorted(by_step.items(), reverse=True)  # each step with its worlds, the next one last

    def _apply_events(self) -> None:
        """If Ctrl-C stops this, the next call goes on with it."""
        if self._events and self._events[-1][0] == self.generation:
            for number in self._events[-1][1]:
                self.world(number)
            self._events.pop()
