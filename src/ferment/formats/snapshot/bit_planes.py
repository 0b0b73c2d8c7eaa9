"""An array of any field's type as bit planes, lowest first, and only as many as its values need.

A bit plane is its rows in order, each padded to whole bytes, with the leftmost cell in the lowest bit.
"""

from typing import Any

import numpy as np

from ferment.core.model.fields import Array
from ferment.geometry.grid import Box


def bit_plane_bytes(box: Box) -> int:
    return box.height * ((box.width + 7) // 8)


def to_bit_planes(values: Array) -> bytes:
    bits = _as_unsigned(values)
    depth = int(bits.max()).bit_length()
    planes = [bits] if depth == 1 else (bits & 1 << bit != 0 for bit in range(depth))
    return b"".join(np.packbits(plane, axis=1, bitorder="little").tobytes() for plane in planes)


def from_bit_planes(data: bytes, box: Box, dtype: np.dtype[Any]) -> Array:
    bits = np.zeros(box.shape, f"u{dtype.itemsize}")
    for bit, plane in enumerate(np.frombuffer(data, np.uint8).reshape(-1, box.height, (box.width + 7) // 8)):
        found = np.unpackbits(plane, axis=1, count=box.width, bitorder="little")
        bits |= found.astype(bits.dtype) << bit if bit else found
    if dtype.kind == "i":
        bits = (bits >> 1) ^ -(bits & 1)
    return bits.view(dtype)


def _as_unsigned(values: Array) -> Array:
    """A float's own bits. Signed integers go in the order 0, -1, 1, -2, so that small ones need few bit planes."""
    if values.dtype.kind == "i":
        values = (values << 1) ^ (values >> (8 * values.itemsize - 1))
    return values.view(f"u{values.itemsize}")
