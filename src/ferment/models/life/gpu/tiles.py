"""Packs cells into the 16 x 8 tiles that shaders/life/lib/tiles.glsl describes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Cells, Size

TILE = Size(16, 8)
HALO = Size(8, 16)  # in tiles: 128 cells on every side


def tiles_under(box: Box) -> Box:
    """The tiles that a box of cells touches."""
    right, bottom = -(-box.right // TILE.width), -(-box.bottom // TILE.height)
    return Box.between(box.x // TILE.width, box.y // TILE.height, right, bottom)


def texels_under(box: Box) -> Box:
    return tiles_under(box).moved(*HALO)


def _within_tiles(box: Box) -> tuple[slice, slice]:
    return Box(box.x % TILE.width, box.y % TILE.height, box.width, box.height).slices


def pack(bits: NDArray[Any] | bool, box: Box) -> NDArray[np.uint32]:
    """The tiles under `box` as [y, x, word], zero outside it."""
    tiles = tiles_under(box)
    aligned = np.zeros((tiles.height * TILE.height, tiles.width * TILE.width), np.bool_)
    aligned[_within_tiles(box)] = bits
    rows = np.packbits(aligned, axis=1, bitorder="little").view("<u2").reshape(tiles.height, 2, 4, tiles.width)
    return np.ascontiguousarray(rows.transpose(0, 3, 2, 1)).view("<u4")[..., 0]


def unpack(texels: NDArray[np.uint32], box: Box) -> Cells:
    """The cells of `box`, from the tiles under it."""
    height, width, _ = texels.shape
    rows = np.ascontiguousarray(texels.view("<u2").reshape(height, width, 4, 2).transpose(0, 3, 2, 1))
    bits = np.unpackbits(rows.view(np.uint8).reshape(height * TILE.height, -1), axis=1, bitorder="little")
    return bits[_within_tiles(box)]
