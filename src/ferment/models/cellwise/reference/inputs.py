"""A model's inputs, as its twin reads them: shaders/cellwise/inputs.glsl, for all cells at once."""

from typing import Any

import numpy as np

from ferment.core.model.fields import Array
from ferment.util.errors import BadInput


def as_pair(value: Any) -> tuple[Array, Array]:
    """Return the x and the y of a vec2 or an ivec2: a tuple of two, or an array whose last axis has them."""
    if isinstance(value, tuple | list) and len(value) == 2:
        return np.asarray(value[0]), np.asarray(value[1])
    if np.shape(value)[-1:] != (2,):
        raise BadInput(f"an offset is a pair (x, y) or an array [y, x, 2], and this has the shape {np.shape(value)}.")
    return value[..., 0], value[..., 1]


def bilinear(at: Any, x: Array, y: Array) -> Array:
    """Blend the four values around (x, y), where `at(x, y)` gives them at whole numbers."""
    with np.errstate(invalid="ignore"):
        left, top = np.floor(x).astype(np.int32), np.floor(y).astype(np.int32)
    corners = [at(left + dx, top + dy) for dy in (0, 1) for dx in (0, 1)]
    across, down = (np.asarray(each - np.floor(each), np.float32) for each in (x, y))
    if corners[0].ndim == 3:
        across, down = across[..., None], down[..., None]
    upper, lower = (first + (second - first) * across for first, second in (corners[:2], corners[2:]))
    return upper + (lower - upper) * down


def pixel_of(pixels: Array, uv: Any) -> Array:
    height, width = pixels.shape[:2]
    full = np.float32(255 if pixels.dtype == np.uint8 else 1)
    u, v = np.broadcast_arrays(*(np.atleast_2d(each).astype(np.float32) for each in as_pair(uv)))
    x, y = np.clip(u * width - 0.5, 0, width - 1), np.clip(v * height - 0.5, 0, height - 1)
    return bilinear(lambda x, y: pixels[y.clip(0, height - 1), x.clip(0, width - 1)] / full, x, y)


def number_of(numbers: Array, *indices: Any) -> Array:
    if len(indices) != numbers.ndim:
        raise BadInput(f"this input takes {numbers.ndim} indices, and was given {len(indices)}.")
    nearest = tuple(np.clip(index, 0, length - 1) for index, length in zip(indices, numbers.shape, strict=True))
    is_within = np.all(np.broadcast_arrays(*map(np.equal, indices, nearest)), axis=0)
    return np.where(is_within, numbers[nearest], 0).astype(np.float32)
