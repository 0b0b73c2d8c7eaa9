"""Finds the invalid cells that show only in a model's textures, and not in the arrays that are read from them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ferment.core.model.fields import Array
from ferment.geometry.grid import Mask, Size
from ferment.gl.reduce import Fold, Reduction
from ferment.gl.shaders import Shaders
from ferment.gl.target import Target
from ferment.models.cellwise.gpu.totals import count_indices
from ferment.models.cellwise.language.costs import MAX_TURNS
from ferment.util.future import Future
from ferment.util.work import finish

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

# As in shaders/cellwise/loops.glsl.
IN_HELPER = 0xFFFFFFFF
BY_DRIVER = 0xFFFFFFFE
TRY_AGAIN = 0xFFFFFFFD
NOT_FINITE = 0x80000000  # plus a count's index, as in shaders/cellwise/shares.frag


class TexelSearch:
    """Looks through targets of one size without reading them back."""

    def __init__(self, shaders: Shaders, size: Size) -> None:
        self._reduction = Reduction(shaders, size)

    def finds(self, target: Target, word: int, least: int, most: int) -> Future[set[int]]:
        """The worlds in which that word of any texel is within a range."""
        uniforms = {"searched": target.textures[word // 4], "channel": word % 4, "wanted": (least, most)}
        found = finish(self._reduction.run_each("cellwise/find.frag", uniforms, {}, Fold.LARGEST))
        return found.then(lambda worlds: set(np.flatnonzero(worlds[:, 0]).tolist()))

    def release(self) -> None:
        self._reduction.release()


def cut_loop(model: "CellModel", target: Target, word: int | None) -> str:
    """Return a message on the first loop that was cut off, or nothing. `word` is the one that holds its line."""
    if word is None or not (found := _first_where(target, word, lambda lines: (lines > 0) & ~_is_of_count(lines))):
        return ""
    cell, line = found
    if line == BY_DRIVER:
        return (
            f"{model.file}: the driver cut off a loop in cell {cell}. On this one, neighbouring cells that take "
            f"different loops have {MAX_TURNS:,} turns between them"
        )
    loop = f"{model.file}, line {line}: this loop"
    if line == IN_HELPER:
        loop = f"{model.file}: the loop of count_within or partner"
    return f"{loop} was cut off in cell {cell}. A cell's loops may take {MAX_TURNS:,} turns in all"


def beyond_256_states(model: "CellModel", cells: Target) -> str:
    """Return a message on the first invalid cell of a field with 256 states, which no byte can show, or nothing."""
    for field in model.saved:
        if len(field.states) > 255 and (found := _first_where(cells, model.layout.words[field][0], _is_above_255)):
            return f"{model.title}: {field.name} of cell {found[0]} is none of its states, 0 to 255"
    return ""


def share_not_finite(model: "CellModel", shares: Target) -> str:
    """Return a message on the first cell whose share of a count is not finite, or nothing."""
    if not (found := _first_where(shares, 0, _is_of_count)):
        return ""
    name = next(name for name, index in count_indices(model).items() if index == found[1] - NOT_FINITE)
    return f"{model.title}: the count {name} is not finite in cell {found[0]}, and its sum leaves that cell out"


def _is_above_255(words: Array) -> Mask:
    return words > 255


def _is_of_count(words: Array) -> Mask:
    return (words >= NOT_FINITE) & (words < TRY_AGAIN)


def _first_where(target: Target, word: int, test: Callable[[Array], Mask]) -> tuple[tuple[int, int], int] | None:
    """The first place where a word passes a test, and its value."""
    for band in target.box.bands():
        words = target.read(band, word // 4)[..., word % 4]
        if (passed := test(words)).any():
            y, x = np.unravel_index(np.argmax(passed), words.shape)
            return (int(x), band.y + int(y)), int(words[y, x])
    return None
