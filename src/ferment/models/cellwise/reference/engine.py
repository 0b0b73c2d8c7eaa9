"""A model file in numpy: its twin's functions, run over whole arrays."""

from collections.abc import Generator
from functools import partial
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from ferment.core.engine.arrays import ArrayEngine
from ferment.core.engine.base import Engine, Pass, Setup
from ferment.core.hash_rng import HashRng
from ferment.core.model.fields import NO_STATE, Array, Field, Fields, Stats, Values
from ferment.core.model.parameters import Form
from ferment.core.simulation.faults import EarlierFault
from ferment.geometry.brush_path import BrushPath
from ferment.geometry.grid import Box, Mask
from ferment.models.cellwise import statistics
from ferment.models.cellwise.header.header import number_under
from ferment.models.cellwise.header.shadertoy import MAIN_IMAGE
from ferment.models.cellwise.kernels import checked_weights
from ferment.models.cellwise.reference.given import Given
from ferment.models.cellwise.reference.inputs import number_of, pixel_of
from ferment.models.cellwise.twin import Twin
from ferment.util.errors import BadInput, at, quoted, suggest
from ferment.util.future import Future, resolved

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel


class CellReference(ArrayEngine[Any]):
    """Runs a twin over whole arrays. A count that the twin has no function for is None."""

    model: "CellModel"

    def __init__(self, model: "CellModel", setup: Setup, twin: Twin) -> None:
        super().__init__(model, setup)
        self._twin = twin
        self._totals: Values = {}  # those that are known for the cells as they are
        self._weights: Fields = {}  # of those kernels that are known under the parameters
        self._earlier_fault: EarlierFault | None = None

    def advance(self, limit: int) -> Generator[Pass, None, None]:
        schedule = self.model.header.schedule(self.parameters.as_dict())
        arrays = self.arrays | {each.name: each.filled(self.grid.shape) for each in self.model.stored if each.scratch}
        try:
            for phase, times in schedule:
                for _ in range(times if phase.function else 0):
                    arrays = self._run(phase.function, arrays, self.generation + 1)
                self.unfinished = arrays
                if phase == schedule[-1][0]:
                    self._earlier_fault = self._earlier_fault or self._first_invalid()
                    with self._committing():
                        self._commit(arrays)
                yield Pass(phase.label, True)
        finally:
            self.unfinished = None

    def randomize(self) -> None:
        if self.model.code.has_start:
            self._commit(self._run(MAIN_IMAGE if self.model.header.is_shadertoy else "start", self.arrays, 0))

    def run_brush(self, name: str, path: BrushPath) -> None:
        weights = path.weights(self.grid, self.edges)
        stroke = SimpleNamespace(weight=weights, motion=np.array(path.motion, np.float32))
        self.write(0, 0, self._run(name, self.arrays, self.generation, stroke=stroke), weights > 0)

    def write(self, x: int, y: int, fields: Fields, mask: Mask | None = None) -> None:
        super().write(x, y, fields, mask)
        self._totals = {}

    def configure(self, parameters: Any) -> None:
        super().configure(parameters)
        self._totals = {}
        self._weights = {}

    def adopt(self, other: Engine[Any], dx: int, dy: int) -> None:
        super().adopt(other, dx, dy)
        if other.setup != self.setup:
            self._totals = {}

    def values(self) -> Future[Values]:
        return resolved({value.name: self._known_total(value.name) for value in self.model.world_values})

    def set_values(self, values: Values) -> None:
        self._totals = {name: value for name, value in values.items() if value is not None}

    def count(self, bounds: Box) -> Stats:
        totals = {name: self._known_total(name) for name in self.model.header.counts}
        floats = [name for name in self.model.code.float_counts if self._twin.has(name)]
        wrong_shares = [~np.isfinite(self._shares(name)) for name in floats]
        return statistics.count(self.model.saved, self.arrays, wrong_shares) | totals

    def has_earlier_fault(self) -> Future[bool]:
        return resolved(self._earlier_fault is not None)

    def take_earlier_fault(self) -> EarlierFault | None:
        fault, self._earlier_fault = self._earlier_fault, None
        return fault

    def _first_invalid(self) -> EarlierFault | None:
        fields = self.model.saved
        wrong = np.stack([field.invalid(self.arrays[field.name]) for field in fields], axis=-1)
        y, x, number = np.unravel_index(np.argmax(wrong), wrong.shape)
        return EarlierFault(self.generation, (int(x), int(y)), fields[number]) if wrong[y, x, number] else None

    def _commit(self, arrays: Fields) -> None:
        self.arrays = arrays
        self._totals = {}

    def _known_total(self, name: str) -> int | float | None:
        return self.total(name) if self._twin.has(name) else None

    def total(self, name: str) -> int | float:
        counts = self.model.header.counts
        if name not in counts:
            raise BadInput(f"there is no count {quoted(name)}. {suggest(name, counts) if counts else ''}".rstrip())
        if name not in self._totals:
            shares = self._shares(name)
            kind = np.float64 if name in self.model.code.float_counts else np.int64
            self._totals[name] = shares[np.isfinite(shares)].sum(dtype=kind).item()
        return self._totals[name]

    def weights(self, kernel: str) -> Array:
        header = self.model.header
        if kernel not in header.kernels:
            raise BadInput(f"there is no kernel {quoted(kernel)}. {suggest(kernel, header.kernels)}")
        if kernel not in self._weights:
            radius = number_under(header.kernels[kernel].radius, self.parameters.as_dict())
            offsets = np.dstack(np.meshgrid(*[np.arange(-radius, radius + 1, dtype=np.float32)] * 2))
            with np.errstate(all="ignore"):
                found = self._twin.call(kernel, self._given(self.arrays, 0), offset=offsets)
            self._weights[kernel] = checked_weights(header, kernel, np.broadcast_to(found, offsets.shape[:2]))
        return self._weights[kernel]

    def _shares(self, count: str) -> Array:
        _, values = self._call(count, self.arrays, self.generation)
        with at(f"{self._twin.path}, {count}"):
            kind = "float32" if count in self.model.code.float_counts else "int32"
            return self._as_field(values, Field("its result", kind))

    def _given(self, cells: Fields, generation: int) -> Given:
        given = Given(cells, self.edges, HashRng(self.seed, generation, self.grid), self)
        vars(given)["size_of"] = self.parameters.input_size
        for name, value in self.parameters.uniforms().items():
            setattr(given, name, np.array(value, np.float32)[()] if isinstance(value, float | tuple) else value)
        for name, setting in self.model.header.inputs.items():
            read = pixel_of if setting.form is Form.PICTURE else number_of
            setattr(given, name, partial(read, self.parameters.input_values(name)))
        for name, number in self.model.header.constants.items():
            setattr(given, name, np.uint8(number))  # np.select cannot mix a field with plain ints
        return given

    def _call(self, function: str, before: Fields, generation: int, **arguments: Any) -> tuple[Fields, Any]:
        """Call a function of the twin. Returns the fields as it left them in `me`, and its result."""
        me = SimpleNamespace(**{name: values.copy() for name, values in before.items()})
        with np.errstate(all="ignore"):  # as on the GPU. What is not finite is counted as invalid.
            return vars(me), self._twin.call(function, self._given(before, generation), me=me, **arguments)

    def _run(self, function: str, before: Fields, generation: int, **arguments: Any) -> Fields:
        after, result = self._call(function, before, generation, **arguments)
        with at(f"{self._twin.path}, {function}"):
            if result is not None and not isinstance(result, SimpleNamespace):
                raise BadInput('what it returns is not used. Set the fields instead, as in "me.kind = ...".')
            for name in after.keys() - before.keys():
                raise BadInput(f"there is no field {quoted(name)}. {suggest(name, before)}")
            return {field.name: self._as_field(after.get(field.name), field) for field in self.model.stored}

    def _as_field(self, given: Any, field: Field) -> Array:
        shape = (*self.grid.shape, *field.shape)
        try:
            values = np.broadcast_to(given, shape)
        except ValueError:
            raise BadInput(f"{field.name} must have the grid's shape, {shape}.") from None
        if values.dtype.kind not in "biuf":
            raise BadInput(f"{field.name} must be an array of numbers, not {type(given).__name__}.")
        if values.dtype.kind == "f" and not field.is_float and (values != np.floor(values)).any():
            raise BadInput(f"{field.name} takes whole numbers, and was given fractions.")
        if field.states and values.dtype != np.uint8:
            values = np.where((values < 0) | (values > NO_STATE), np.uint8(NO_STATE), values)
        with np.errstate(all="ignore"):
            return values.astype(field.dtype, order="C")
