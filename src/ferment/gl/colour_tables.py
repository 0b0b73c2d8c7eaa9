"""The texture from which a colouring shader takes its scales. shaders/view/scale.glsl reads it."""

from collections.abc import Mapping, Sequence
from typing import Any

import moderngl
import numpy as np

from ferment.core.model.colour_maps import TABLE_LENGTH, Colour, Scale
from ferment.core.model.fields import Array
from ferment.geometry.grid import Size
from ferment.gl.target import new_texture

Row = Scale | tuple[str, ...]  # or the ink of each state


class ColourTables:
    def __init__(self) -> None:
        self._texture: moderngl.Texture | None = None
        self._made_of: object = None

    def texture(self, rows: Sequence[Row], uniforms: Mapping[str, Any]) -> moderngl.Texture:
        """`uniforms` are a look's, and have its inks. The number of rows must always be the same."""
        inks = {name.removeprefix("ink_"): colour for name, colour in uniforms.items() if name.startswith("ink_")}
        self._texture = self._texture or new_texture(Size(TABLE_LENGTH, len(rows)), "f1")
        if self._made_of != (rows, inks):
            self._made_of = rows, inks
            tables = [row.table(inks) if isinstance(row, Scale) else _of_states(row, inks) for row in rows]
            self._texture.write(np.rint(255 * np.array(tables)).astype(np.uint8))
        return self._texture

    def release(self) -> None:
        if self._texture:
            self._texture.release()


def _of_states(names: tuple[str, ...], inks: Mapping[str, Colour]) -> Array:
    table = np.zeros((TABLE_LENGTH, 4))
    table[: len(names)] = [(*inks[name], 1) for name in names]
    if inks[names[0]] == inks["empty"]:
        table[0] = 0
    return table
