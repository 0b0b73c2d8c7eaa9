"""What a model declares of its state and its statistics. Reading, painting, files and verify all work from these."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Mask
from ferment.util.errors import BadInput, quoted

Array = NDArray[Any]
Fields = dict[str, Array]  # by name, each [y, x], or [y, x, n] for a vector or an array
Values = dict[str, Any]  # numbers that belong to the whole world
Stats = dict[str, Any]

NO_STATE = 255  # what a field of states holds when it is given a number that a byte has no room for
CELLS = (0, math.nan)  # the range of a count of cells, which ends at the grid's area
COUNT = (0, math.inf)


@dataclass(frozen=True)
class Field:
    """A value at every place or, among a model's `world_values`, one for the whole world."""

    name: str
    type: str = "uint8"  # as numpy names it
    range: tuple[float, float] | None = None  # scales its colours and its brush
    help: str = ""
    default: float | tuple[float, ...] = 0
    states: tuple[str, ...] = ()  # the names of its values, from 0 up
    strict: bool = False  # whether an engine has no room for values outside `range`
    carriers: tuple[int, ...] | None = None  # the states of the first field that have it; in others it is 0
    of_place: bool = False  # whether it stays as it is when a cell is painted over
    scratch: bool = False  # whether each step starts it afresh, so that statistics and snapshots leave it out
    derived: bool = False  # whether it is worked out by `Model.derive`, and not stored
    length: int = 0  # how many numbers a vector or an array holds; 0 for a single number
    is_vector: bool = False
    palette: str = ""  # the colour map of an amount, if it names one

    @property
    def shape(self) -> tuple[int, ...]:
        """Of one cell's value."""
        return (self.length,) if self.length else ()

    @property
    def is_array(self) -> bool:
        return bool(self.length) and not self.is_vector

    @property
    def cell_numbers(self) -> int:
        return max(1, self.length)

    @property
    def cell_bytes(self) -> int:
        return self.dtype.itemsize * self.cell_numbers

    @property
    def cell_words(self) -> int:
        """The 32-bit words that one cell's value takes."""
        return -(-self.cell_bytes // 4)

    def has_type_of(self, other: "Field") -> bool:
        return (self.type, self.length) == (other.type, other.length)

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self.type)

    @property
    def is_float(self) -> bool:
        return self.dtype.kind == "f"

    @property
    def limits(self) -> tuple[Any, Any]:
        """The least and the most that a user may give it."""
        if self.states:
            return 0, len(self.states) - 1
        if self.strict and self.range:
            return self.range
        if self.is_float:
            return float(np.finfo(self.dtype).min), float(np.finfo(self.dtype).max)
        return int(np.iinfo(self.dtype).min), int(np.iinfo(self.dtype).max)

    @property
    def has_states(self) -> bool:
        """Whether its values are kinds of cell, which a pattern file can hold, and not amounts."""
        return self.type == "uint8" and (bool(self.states) or self.strict)

    def invalid(self, values: Array) -> Mask:
        """Where it is no state, or is not finite."""
        return any_number(values >= len(self.states) if self.states else ~np.isfinite(values))

    def fault(self, value: Any) -> str:
        """An invalid value, in words."""
        if not self.states:
            return f"{value}, which is not finite"
        number = "below 0 or above 254" if value == NO_STATE else value
        return f"{number}, and its states are 0 to {len(self.states) - 1}"

    def in_words(self, value: Any) -> str:
        """One cell's value, or one of its numbers."""
        if isinstance(value, list | tuple):
            return f"({', '.join(map(self.in_words, value))})"
        if self.states and value < len(self.states):
            return self.states[int(value)]
        return f"{value:.4g}" if self.is_float else str(value)

    def filled(self, shape: tuple[int, ...]) -> Array:
        return np.full((*shape, *self.shape), self.default, self.dtype)


def any_number(tests: Array) -> Mask:
    """The cells in which a test holds for any of their numbers."""
    return np.asarray(tests.any(axis=2)) if tests.ndim == 3 else tests


def for_each_number(mask: Array, values: Array) -> Array:
    """Return an array [y, x] in a shape that broadcasts against a field's values."""
    return mask[..., None] if values.ndim == 3 else mask


class Statistic(NamedTuple):
    name: str
    type: type
    help: str
    optional: bool = False  # whether it may be None
    range: tuple[float, float] = (-math.inf, math.inf)  # of what it can be

    def limits(self, area: float) -> tuple[float, float]:
        least, most = self.range
        return least, area if math.isnan(most) else most

    @property
    def is_number(self) -> bool:
        return self.type is not str and not self.optional


COMMON_STATISTICS = (
    Statistic("model", str, "The model's name."),
    Statistic("generation", int, "The steps taken so far.", range=COUNT),
    Statistic("width", int, "The width of `bounds`.", range=COUNT),
    Statistic("height", int, "The height of `bounds`.", range=COUNT),
    Statistic("seed", int, "What decides all random draws."),
    Statistic("population", int, "Cells in any state but 0. On an open grid, those unlike empty space.", range=CELLS),
    Statistic("density", float, "`population` over the area of `bounds`.", range=(0, 1)),
)


def parse_block(cells: Any, field: Field, mask: Any = None) -> tuple[Array, Mask | None]:
    """Check a user's array for a field. Returns a copy, and a mask of the places that count, or None for all."""
    block = _as_block(cells, "cells", field)
    given = ~any_number(np.ma.getmaskarray(block)) if np.ma.is_masked(block) else None
    if mask is not None:
        masked = _parse_mask(mask, block.shape[:2])
        given = masked if given is None else given & masked
    values = np.asarray(block)
    if given is not None:
        values = np.where(for_each_number(given, values), values, block.dtype.type(0))

    wrong = _out_of_limits(values, field)
    if given is not None:
        wrong &= for_each_number(given, values)
    if wrong.any():
        place = np.unravel_index(np.argmax(wrong), wrong.shape)
        raise BadInput(f"cells[{', '.join(map(str, place))}] is {values[place]}, but {_allowed(field)}.")
    return values.astype(field.dtype), given


def parse_value(value: Any, field: Field) -> Any:
    """Check a user's value for one cell. One number stands for all those of a vector or an array."""
    numbers = [value] * field.length if field.length and np.isscalar(value) else value
    try:
        found = parse_block([[numbers]], field)[0][0, 0].tolist()
    except BadInput:
        how_many = f" It holds {field.length} of them." if field.length else ""
        raise BadInput(f"{quoted(value)} is no value of this field: {_allowed(field)}.{how_many}") from None
    return tuple(found) if field.length else found


def _as_block(value: Any, name: str, field: Field | None = None) -> np.ma.MaskedArray[Any, Any]:
    try:
        block = np.ma.asarray(value)
    except ValueError:
        raise BadInput(f"{name} must be a rectangular array: its rows differ in length.") from None
    if field and field.length:
        if block.shape[2:] != field.shape or block.dtype.kind not in "biuf":
            wanted = f"{field.name} takes an array of numbers [y, x, {field.length}]"
            raise BadInput(f"{wanted}, not one of {block.dtype} with the shape {block.shape}.")
    elif block.ndim != 2 or block.dtype.kind not in "biuf":
        raise BadInput(f"{name} must be a 2-D array of numbers, not a {block.ndim}-D array of {block.dtype}.")
    return block


def _parse_mask(value: Any, shape: tuple[int, ...]) -> Mask:
    mask = np.asarray(_as_block(value, "mask").filled(0))
    if mask.shape != shape:
        raise BadInput(f"mask has the shape {mask.shape}, and cells has {shape}. Give both the same.")
    if ((mask != 0) & (mask != 1)).any():
        raise BadInput("mask must hold only True and False, or 1 and 0. For all that are not 0, pass mask != 0.")
    return mask.astype(np.bool_)


def _out_of_limits(values: Array, field: Field) -> Mask:
    least, most = field.limits
    if values.dtype.kind == "b":
        values = values.view(np.uint8)
    if values.dtype.kind == "f" or field.is_float:
        values = values.astype(np.float64)
    if field.is_float:
        return ~((values >= least) & (values <= most))  # NaN is neither
    if values.dtype.kind == "f":  # `most` itself may be no float
        return (values < least) | (values >= most + 1) | (values != np.floor(values))
    return (values < least) | (values > most)


def _allowed(field: Field) -> str:
    least, most = field.limits
    if field.name == "state" and field.has_states:
        return f"this world's states are {least} to {most}"
    if field.states:
        return f"{field.name} takes the states {least} to {most}"
    if field.is_float:
        return f"{field.name} takes numbers from {least:g} to {most:g}"
    return f"{field.name} takes whole numbers from {least} to {most}"
