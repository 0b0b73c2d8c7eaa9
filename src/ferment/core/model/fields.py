"""What a model declares of its state and its statistics. Reading, painting, files and verify all work from these."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Mask
from ferment.util.errors import BadInput

Array = NDArray[Any]
Fields = dict[str, Array]  # by name, each [y, x]
Values = dict[str, Any]  # numbers that belong to the whole world
Stats = dict[str, Any]

NO_STATE = 255  # what a field of states holds when it is given a number that a byte has no room for
CELLS = (0, math.nan)  # the range of a count of cells, which ends at the grid's area
COUNT = (0, math.inf)


@dataclass(frozen=True)
class Field:
    """A number at every place or, among a model's `world_values`, one for the whole world."""

    name: str
    type: str = "uint8"  # as numpy names it
    range: tuple[float, float] | None = None  # scales its colours and its brush
    help: str = ""
    default: float = 0
    states: tuple[str, ...] = ()  # the names of its values, from 0 up
    strict: bool = False  # whether an engine has no room for values outside `range`
    carriers: tuple[int, ...] | None = None  # the states of the first field that have it; in others it is 0
    of_place: bool = False  # whether it stays as it is when a cell is painted over
    scratch: bool = False  # whether each step starts it afresh, so that statistics and snapshots leave it out
    derived: bool = False  # whether it is worked out by `Model.derive`, and not stored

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
        return values >= len(self.states) if self.states else ~np.isfinite(values)

    def fault(self, value: Any) -> str:
        """An invalid value, in words."""
        if not self.states:
            return f"{value}, which is not finite"
        number = "below 0 or above 254" if value == NO_STATE else value
        return f"{number}, and its states are 0 to {len(self.states) - 1}"

    def filled(self, shape: tuple[int, ...]) -> Array:
        return np.full(shape, self.default, self.dtype)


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
    block = _as_block(cells, "cells")
    given = ~np.ma.getmaskarray(block) if np.ma.is_masked(block) else None
    if mask is not None:
        masked = _parse_mask(mask, block.shape)
        given = masked if given is None else given & masked
    values = np.asarray(block) if given is None else np.where(given, np.asarray(block), block.dtype.type(0))

    wrong = _out_of_limits(values, field)
    if given is not None:
        wrong &= given
    if wrong.any():
        y, x = np.unravel_index(np.argmax(wrong), wrong.shape)
        raise BadInput(f"cells[{y}, {x}] is {values[y, x]}, but {_allowed(field)}.")
    return values.astype(field.dtype), given


def _as_block(value: Any, name: str) -> np.ma.MaskedArray[Any, Any]:
    try:
        block = np.ma.asarray(value)
    except ValueError:
        raise BadInput(f"{name} must be a rectangular array: its rows differ in length.") from None
    if block.ndim != 2 or block.dtype.kind not in "biuf":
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
    if field.name == "state":
        return f"this world's states are {least} to {most}"
    if field.states:
        return f"{field.name} takes the states {least} to {most}"
    if field.is_float:
        return f"{field.name} takes numbers from {least:g} to {most:g}"
    return f"{field.name} takes whole numbers from {least} to {most}"
