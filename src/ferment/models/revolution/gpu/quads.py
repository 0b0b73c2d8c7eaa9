"""Packs a word for each place into 2 x 2 quads, as shaders/revolution/lib/quads.glsl describes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box

Words = NDArray[np.uint32]
KEEP = 0xFFFFFFFF  # in a painted block: leave this place as it is


def quads_under(box: Box) -> Box:
    return Box.between(box.x // 2, box.y // 2, (box.right + 1) // 2, (box.bottom + 1) // 2)


def to_quads(words: NDArray[Any], box: Box) -> Words:
    """The quads under `box` as [y, x, 4], with KEEP outside it."""
    quads = quads_under(box)
    aligned = np.full((2 * quads.height, 2 * quads.width), KEEP, np.uint32)
    aligned[Box.of(words, box.x % 2, box.y % 2).slices] = words
    return aligned.reshape(quads.height, 2, quads.width, 2).transpose(0, 2, 1, 3).reshape(quads.height, -1, 4)


def from_quads(quads: Words, box: Box) -> Words:
    height, width, _ = quads.shape
    aligned = quads.reshape(height, width, 2, 2).transpose(0, 2, 1, 3).reshape(2 * height, -1)
    return aligned[Box(box.x % 2, box.y % 2, *box.size).slices]
