"""How a cell's fields lie in 32-bit words, up to four to a texture."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ferment.core.model.fields import Field, Fields

WORD_TYPES = {"uint8": "<u4", "int32": "<i4", "float32": "<f4", "int64": "<i8"}


class WordLayout:
    """Where each field lies. With loops, a last word holds the line of one that was cut off, until it is painted."""

    def __init__(self, fields: Sequence[Field], has_loops: bool) -> None:
        self.words: dict[Field, range] = {}
        used = 0
        for field in fields:
            self.words[field] = range(used, used + field.cell_words)
            used = self.words[field].stop
        self.cut_word = used if has_loops else None
        if has_loops:
            used += 1
        self.channels = used if used <= 2 else 4  # no driver need draw to a texture of three
        self.layers = -(-used // 4)

    def pack(self, arrays: Fields, words: NDArray[np.uint32]) -> None:
        """Write arrays into `words` [y, x, word]. The words of a field that has no array stay as they are."""
        for field, own in self.words.items():
            if field.name in arrays:
                stored = np.ascontiguousarray(np.atleast_3d(arrays[field.name]), WORD_TYPES[field.type])
                words[..., own.start : own.stop] = stored.view("<u4")
        if self.cut_word is not None:
            words[..., self.cut_word] = 0

    def defaults(self) -> NDArray[np.uint32]:
        """A blank cell's words."""
        words = np.zeros((1, 1, self.channels * self.layers), np.uint32)
        self.pack({field.name: field.filled((1, 1)) for field in self.words}, words)
        return words[0, 0]

    def unpack(self, words: NDArray[np.uint32], names: Sequence[str]) -> Fields:
        arrays = {}
        for field, own in self.words.items():
            if field.name in names:
                values = words[..., own.start : own.stop].copy().view(WORD_TYPES[field.type])
                values = values if field.length else values[..., 0]
                arrays[field.name] = (np.minimum(values, 255) if field.states else values).astype(field.dtype)
        return arrays
