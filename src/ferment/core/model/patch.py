"""A copy of a box of cells and those around it, from which a model derives fields and explains a cell."""

from typing import Any, NamedTuple

import numpy as np

from ferment.core.engine.base import Engine
from ferment.core.model.fields import Array, Fields, Values
from ferment.geometry.grid import Box
from ferment.geometry.seams import homes
from ferment.util.future import Future, gather, resolved


class Patch(NamedTuple):
    parameters: Any
    fields: Fields
    values: Values
    halo: int  # cells on each side of the box

    def inner(self, values: Array) -> Array:
        """Return an array of the patch's shape without its halo."""
        return values[Box.of(values).grown(-self.halo).slices]


def patch_around(engine: Engine[Any], box: Box, *, unfinished: bool = False) -> Future[Patch]:
    """Read a box with the halo that the model needs. Beyond a wall is background, and other fields are zero."""
    model = engine.model
    parameters = engine.parameters
    background = engine.background
    halo = model.sight(parameters)
    box = box.grown(halo)
    if engine.topology.has_seams and not engine.edges.fits(box):
        return _patch_across_seams(engine, box, halo)
    pieces = list(engine.edges.pieces(box))
    places = dict.fromkeys(place for place, _ in pieces)  # a small torus repeats within the patch
    asked = {place: engine.peek(place, unfinished) for place in places}
    # A model file's values cost a count, and only models with derived fields look at them.
    values = engine.values() if model.stored != model.fields else resolved({})

    def assemble(_: object) -> Patch:
        fields = {field.name: np.zeros((*box.shape, *field.shape), field.dtype) for field in model.stored}
        fields[model.stored_names[0]][:] = background
        for place, part in pieces:
            for name, found in asked[place].get().items():
                if name not in fields:  # a working value of the unfinished step
                    fields[name] = np.zeros(box.shape, found.dtype)
                fields[name][part.slices] = found
        return Patch(parameters, fields, values.get(), halo)

    parts: list[Future[Any]] = [*asked.values(), values]
    return gather(parts).then(assemble)


def _patch_across_seams(engine: Engine[Any], box: Box, halo: int) -> Future[Patch]:
    """Read a patch that crosses a twisted seam. Only models with no phases and no values have such grids."""
    parameters = engine.parameters
    inner = engine.edges.clip(box)
    parts = [part for part in (inner, *box.ring_around(inner)) if not part.empty]
    sources = [homes(engine.topology, engine.size, part) for part in parts]
    places = [Box.between(int(x.min()), int(y.min()), int(x.max()) + 1, int(y.max()) + 1) for x, y in sources]

    def assemble(found: list[Fields]) -> Patch:
        fields = {field.name: np.zeros(box.shape, field.dtype) for field in engine.model.stored}
        for part, (x, y), place, peeked in zip(parts, sources, places, found, strict=True):
            for name, values in fields.items():
                values[part.moved(-box.x, -box.y).slices] = peeked[name][y - place.y, x - place.x]
        return Patch(parameters, fields, {}, halo)

    return gather(engine.peek(place, False) for place in places).then(assemble)
