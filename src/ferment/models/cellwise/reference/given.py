"""What a twin's functions are given: shaders/cellwise/given.glsl, for all cells at once."""

from collections.abc import Callable
from functools import cached_property, partial, reduce
from typing import Any, Protocol

import numpy as np

from ferment.core.hash_rng import HashRng, mix32
from ferment.core.model.fields import Array, Fields, any_number
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Mask
from ferment.models.cellwise.reference.inputs import as_pair, bilinear
from ferment.util.errors import BadInput, quoted, suggest

GOLDEN = 0x9E3779B9
MAX_CLAIM_DISTANCE = 127
TRANSFORM_NOISE = 1e-13  # as a share of the largest sum. Below it, a sum of zeros would not be 0.


class Sums(Protocol):
    """What takes other functions of the twin."""

    def total(self, name: str) -> int | float: ...

    def weights(self, kernel: str) -> Array: ...


class Given:
    """An offset is a whole number, or an array with one for each cell. The model's own names are attributes too."""

    def __init__(self, before: Fields, edges: Edges, rng: HashRng, sums: "Sums") -> None:
        self.__before = before
        self.__edges = edges
        self.__rng = rng
        self.__sums = sums
        self.size = edges.size
        self.generation = rng.step % (1 << 31)
        self.place = np.meshgrid(*(np.arange(side, dtype=np.int32) for side in self.size), copy=False)

    def at(self, dx: Any, dy: Any = None) -> Any:
        offset = as_pair(dx) if dy is None else (dx, dy)
        return Neighbour(lambda name: self.__shifted(self.__field(name), *offset))

    def inside(self, dx: Any, dy: Any = None) -> Mask:
        return self.__shifted(np.ones(self.__rng.box.shape, np.bool_), *(as_pair(dx) if dy is None else (dx, dy)))

    def interpolate(self, field: str, offset: Any) -> Array:
        return bilinear(partial(self.__shifted, self.__field(field)), *as_pair(offset))

    def convolve(self, field: str, kernel: str) -> Array:
        from scipy.signal import correlate  # which is slow to import

        values = self.__field(field)
        weights = self.__sums.weights(kernel)
        sums = []
        for plane in np.moveaxis(np.atleast_3d(values), 2, 0).astype(np.float64):
            method = "auto" if np.isfinite(plane).all() else "direct"  # a transform would spread one NaN everywhere
            found = correlate(self.__edges.pad(plane, len(weights) // 2), weights, "valid", method)
            noise = TRANSFORM_NOISE * np.abs(plane[np.isfinite(plane)]).max(initial=0) * np.abs(weights).sum()
            sums.append(np.where(abs(found) < noise, 0, found))
        return np.dstack(sums).reshape(values.shape).astype(np.float32)

    def count(self, field: str, value: Any) -> Array:
        return self.count_within(field, value, 1)

    def count_within(self, field: str, value: Any, radius: int) -> Array:
        members = ~any_number(self.__field(field) != value)
        if radius < 1:
            return np.zeros(members.shape, np.int32)
        width, height = self.size
        side = 2 * radius + 1
        padded = self.__edges.pad(members.astype(np.min_scalar_type(side * side)), radius)
        rows = reduce(np.add, (padded[:, x : x + width] for x in range(side)))
        return (reduce(np.add, (rows[y : y + height] for y in range(side))) - members).astype(np.int32)

    def total(self, name: str) -> Any:
        return np.array(self.__sums.total(name)).astype(np.float32)[()]

    def random(self, n: Any) -> Array:
        return _fraction(self.__draw(self.__rolled, n))

    def random_shared(self, n: Any) -> Any:
        drawn = _fraction(self.__draw(np.array([self.__rng.key(1)[0]], np.uint32), n))
        return drawn if np.ndim(n) else drawn[0]

    def random_at(self, dx: Any, dy: Any, n: Any) -> Array:
        return _fraction(self.__draw(self.__wrapped(self.__rolled, dx, dy), n))

    def claim(self, dx: Any, dy: Any, n: Any) -> Array:
        dx, dy = np.asarray(dx, np.int32), np.asarray(dy, np.int32)
        priority = (self.__draw(self.__rolled, n) >> 17).astype(np.int32)
        farthest = np.maximum(abs(dx), abs(dy))
        return np.where((farthest > 0) & (farthest <= MAX_CLAIM_DISTANCE), priority << 16 | _offset_code(dx, dy), 0)

    def partner(self, field: str, reach: int) -> tuple[Array, Array]:
        claims = self.__field(field)
        best = np.zeros_like(claims)  # the claim that each place accepts
        for dy in range(-reach, reach + 1):
            for dx in range(-reach, reach + 1):
                theirs = self.__shifted(claims, -dx, -dy)
                best = np.maximum(best, np.where(theirs & 0xFFFF == _offset_code(dx, dy), theirs, 0))
        best[claims != 0] = 0
        wanted = _offsets(claims)
        won = (claims != 0) & (self.__shifted(best, *wanted) == claims)
        dx, dy = np.where(won, wanted, -_offsets(best))
        return dx, dy

    def __getattr__(self, name: str) -> Any:
        known = [each for each in dir(self) if not each.startswith("_")]
        raise AttributeError(f"given has no {quoted(name)}. {suggest(name, known)}")

    @cached_property
    def __rolled(self) -> Array:
        return self.__rng.roll(0)

    def __draw(self, rolled: Array, n: Any) -> Array:
        return mix32(rolled + (np.atleast_1d(n).astype(np.int64) * GOLDEN).astype(np.uint32))

    def __field(self, name: str) -> Array:
        if not isinstance(name, str):
            raise BadInput('a field is named in quotes here, as in given.count("kind", 1).')
        if name not in self.__before:
            raise BadInput(f"there is no field {quoted(name)}. {suggest(name, self.__before)}")
        return self.__before[name]

    def __wrapped(self, values: Array, dx: Any, dy: Any) -> Array:
        if not np.ndim(dx) and not np.ndim(dy):
            return np.roll(values, (-int(dy), -int(dx)), (0, 1))
        x, y = self.place
        return values[(y + dy) % self.size.height, (x + dx) % self.size.width]

    def __shifted(self, values: Array, dx: Any, dy: Any) -> Array:
        moved = self.__wrapped(values, dx, dy)
        if not self.__edges.wraps:
            x, y = self.place[0] + dx, self.place[1] + dy
            moved[(x < 0) | (x >= self.size.width) | (y < 0) | (y >= self.size.height)] = 0
        return moved


class Neighbour:
    """Has an array for each field, which is made when it is asked for."""

    def __init__(self, field: Callable[[str], Array]) -> None:
        self.__field = field

    def __getattr__(self, name: str) -> Array:
        if name.startswith("__"):  # numpy asks for these
            raise AttributeError(name)
        return self.__field(name)


def _fraction(drawn: Array) -> Array:
    return (drawn >> 8).astype(np.float32) / np.float32(1 << 24)


def _offset_code(dx: Any, dy: Any) -> Any:
    return (dy + 128) << 8 | (dx + 128)


def _offsets(claims: Array) -> Array:
    return np.where(claims != 0, np.array([claims & 255, claims >> 8 & 255]) - 128, 0)
