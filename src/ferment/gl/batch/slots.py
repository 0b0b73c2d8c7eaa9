"""Makes each world of a batch engine look like an engine of its own, so that it can have an ordinary Simulation."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, Any

from ferment.core.engine.base import Engine, Pass, Setup
from ferment.core.model.base import Model
from ferment.core.model.fields import Fields, Stats, Values
from ferment.core.simulation.faults import EarlierFault
from ferment.geometry.brush_path import BrushPath
from ferment.geometry.grid import Box, Mask, Size
from ferment.gl.shaders import Shaders
from ferment.util.future import Future
from ferment.util.signals import uninterrupted
from ferment.util.work import Work

if TYPE_CHECKING:
    from ferment.gl.batch.engine import BatchEngine, StatsOf


class Slots:
    """A batch engine, with a `SlotEngine` for each of its worlds. What is asked of each is worked out once for all."""

    def __init__(self, model: Model[Any], setups: Sequence[Setup], shaders: Shaders) -> None:
        self._model = model
        self._shaders = shaders
        self._engine = self.new_engine(setups)
        self.engines = [SlotEngine(self, number, model, setup) for number, setup in enumerate(setups)]
        self._has_new_parameters = False
        self._counted: Future[StatsOf] | None = None

    @property
    def generation(self) -> int:
        return self._engine.generation

    @property
    def engine(self) -> "BatchEngine[Any]":
        """The batch engine, for anything that changes no world."""
        if self._has_new_parameters:  # which an event may have given to every world in turn
            self._engine.configure_each([each.parameters for each in self.engines])
            self._has_new_parameters = False
        return self._engine

    def changing(self) -> "BatchEngine[Any]":
        """Return the batch engine, for a change of cells or values."""
        self._counted = None
        return self._engine

    def corner_of(self, world: int) -> tuple[int, int]:
        """Where a world's first cell lies in the atlas."""
        engine = self._engine
        slot = Size(*(side + -side % engine.cells_per_texel for side in engine.size))
        x, y, _, _ = engine.atlas.slot(engine.atlas.size_of(slot), world)
        return x, y

    def reconfigured(self) -> None:
        """Note that a world has other parameters."""
        self._counted = None
        self._has_new_parameters = True

    def new_engine(self, setups: Sequence[Setup]) -> "BatchEngine[Any]":
        engine: Any = self._model.batch_engine(setups, self._shaders)
        return engine

    def stepping(self, generations: int) -> Work:
        """Advance all the worlds. Each slot engine stays at its generation until it is advanced too."""
        engine = self.engine
        goal = engine.generation + generations
        while engine.generation < goal:
            self._counted = None
            with closing(engine.advance(goal - engine.generation)) as passes:
                for _ in passes:
                    engine.throttle()
                    yield

    def counting(self) -> Generator[None, None, Future["StatsOf"]]:
        if self._counted is None:
            self._counted = yield from self.engine.counting_each()
        return self._counted

    def keep(self, engines: Sequence["SlotEngine"]) -> None:
        """Move some of the worlds to a smaller batch engine, and drop the rest. They must be at its generation."""
        states = [each.save_state() for each in engines]
        with ExitStack() as on_failure:
            smaller = on_failure.enter_context(closing(self.new_engine([each.setup for each in engines])))
            for number, state in enumerate(states):
                smaller.load_state(state.get(), number)
            on_failure.pop_all()
        with uninterrupted():
            self.changing().close()
            self._engine, self.engines = smaller, list(engines)
            for number, each in enumerate(engines):
                each.number = number

    def close(self) -> None:
        self._engine.close()


class SlotEngine(Engine[Any]):
    """One world of a batch engine. It is read and written in place, and all the worlds are stepped by `Slots`."""

    def __init__(self, slots: Slots, number: int, model: Model[Any], setup: Setup) -> None:
        super().__init__(model, setup)
        self._slots = slots
        self.number = number

    def advance(self, limit: int) -> Generator[Pass, None, None]:
        assert self.generation + limit <= self._slots.generation, "it can only catch up with the steps of its batch"
        with self._committing(limit):
            pass
        yield Pass("", True)

    def configure(self, parameters: Any) -> None:
        super().configure(parameters)
        self._slots.reconfigured()

    # Reading

    def read(self, box: Box, names: Sequence[str]) -> Fields:
        return self._slots.engine.read(self._in_atlas(box), names)

    def peek(self, box: Box, unfinished: bool) -> Future[Fields]:
        return self._slots.engine.peek(self._in_atlas(box), unfinished=False)

    def counting(self, bounds: Box) -> Generator[None, None, Future[Stats]]:
        number = self.number
        return (yield from self._slots.counting()).then(lambda stats_of: stats_of(number))

    def values(self) -> Future[Values]:
        return self._slots.engine.values(self.number)

    def save_state(self) -> Future[Any]:
        return self._slots.engine.save_state(self.number)

    # Writing

    def randomize(self) -> None:
        raise NotImplementedError("a batch engine fills all its worlds at once.")

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        left, top = self._slots.corner_of(self.number)
        self._slots.changing().write(left + x, top + y, fields, mask)

    def set_values(self, values: Values) -> None:
        self._slots.changing().set_values(values, self.number)

    def load_state(self, saved: Any) -> None:
        self._slots.changing().load_state(saved, self.number)

    def run_brush(self, name: str, path: BrushPath) -> None:
        with self._alone() as engine:
            engine.run_brush(name, path)
            self._slots.changing().load_texels(engine.save_texels(0).get(), self.number)

    # Invalid cells

    def first_fault(self) -> str:
        with self._alone() as engine:
            return engine.first_fault()

    def has_earlier_fault(self) -> Future[bool]:
        number = self.number
        return self._slots.engine.earlier_faults().then(lambda worlds: number in worlds)

    def take_earlier_fault(self) -> EarlierFault | None:
        return self._slots.engine.take_earlier_fault(self.number)

    def _in_atlas(self, box: Box) -> Box:
        return box.moved(*self._slots.corner_of(self.number))

    @contextmanager
    def _alone(self) -> Iterator["BatchEngine[Any]"]:
        """Give a copy of this world on an engine of its own, for what is seldom done."""
        with closing(self._slots.new_engine([self.setup])) as engine:
            engine.load_texels(self._slots.engine.save_texels(self.number).get(), 0)
            yield engine
