"""Packs fields into words, and words into 2 x 2 quads, as shaders/revolution/cell.glsl describes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.engine import Fields
from ferment.core.grid import Box
from ferment.models.revolution.terms import SURVEYED, Kind

Words = NDArray[np.uint32]
KEEP = 0xFFFFFFFF  # in a painted block: leave this place as it is

# Each field's first bit and width. A WHITE keeps `idle` where a RED keeps `timer`.
CELL_BITS = {"kind": (0, 3), "timer": (3, 8), "energy": (11, 8), "siege": (19, 6), "alert": (25, 6), "spent": (31, 1)}
SURVEY_BITS = dict(zip(SURVEYED, ((0, 9), (9, 9), (18, 1), (19, 4), (23, 4), (27, 4)), strict=True))
EVENT_BITS = 9  # of a mark; the next two say what the last phase changed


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


def _join(fields: Fields, layout: dict[str, tuple[int, int]]) -> Words:
    return np.bitwise_or.reduce([fields[name].astype(np.uint32) << first for name, (first, _) in layout.items()])


def _split(words: Words, layout: dict[str, tuple[int, int]], dtype: type) -> Fields:
    return {name: (words >> first & (1 << width) - 1).astype(dtype) for name, (first, width) in layout.items()}


def pack_cells(fields: Fields) -> Words:
    return _join({**fields, "timer": fields["timer"] | fields["idle"]}, CELL_BITS)


def unpack_cells(words: Words) -> Fields:
    fields = _split(words, CELL_BITS, np.uint8)
    white = fields["kind"] == Kind.WHITE.value
    return fields | {"timer": fields["timer"] * ~white, "idle": fields["timer"] * white}


def unpack_survey(words: Words) -> Fields:
    fields = _split(words, SURVEY_BITS, np.int16)
    return fields | {"allies": fields["allies"] - 1}
