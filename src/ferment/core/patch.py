"""A copy of the cells around one, from which a model explains it."""

from typing import Any, NamedTuple

import numpy as np

from ferment.core.engine import Engine, Fields
from ferment.core.grid import Box, wrapped_pieces
from ferment.core.later import Later, together


class Patch(NamedTuple):
    parameters: Any
    fields: Fields  # squares, with the cell in the middle
    memory: dict[str, int]


def patch_around(engine: Engine[Any], x: int, y: int, radius: int, *, unfinished: bool) -> Later[Patch]:
    """The square may pass the edges. Off a plane there is background, and all other fields are zero."""
    box, parameters, background = Box(x, y, 1, 1).grown(radius), engine.parameters, engine.background
    pieces = [
        (place, part)
        for place, part in wrapped_pieces(box, engine.size)
        if engine.wraps or place == part.moved(box.x, box.y)
    ]
    # A small torus repeats within the square. Far off an open grid there is no piece to name the fields.
    places = {place for place, _ in pieces} or {Box(0, 0, 1, 1)}
    asked = {place: engine.peek(place, unfinished) for place in places}
    memory = engine.peek_memory()

    def assemble(_: object) -> Patch:
        found = {place: fields.get() for place, fields in asked.items()}
        squares: Fields = {}
        for name, sample in next(iter(found.values())).items():
            squares[name] = np.full((box.height, box.width), 0 if squares else background, sample.dtype)
            for place, part in pieces:
                squares[name][part.slices] = found[place][name]
        return Patch(parameters, squares, memory.get())

    parts: list[Later[Any]] = [*asked.values(), memory]
    return together(parts).then(assemble)
