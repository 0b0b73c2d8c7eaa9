"""Painting that leaves a cell's other fields alone: new values for one field, and the strokes of round brushes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ferment.core.model.base import Model
from ferment.core.model.fields import Array, Field, for_each_number, parse_value
from ferment.geometry.brush_path import BrushPath
from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box, Mask
from ferment.util.errors import BadInput, quoted, suggest

if TYPE_CHECKING:
    from ferment.core.simulation.simulation import Simulation

TILE = 256  # cells a side. A slanting stroke touches few of the tiles of the box around it.


def write_field(simulation: "Simulation", x: int, y: int, name: str, values: Array, mask: Mask | None = None) -> None:
    """Give one field new values, in the cells that carry it."""
    model = simulation.model
    if model.text:  # a model file's fields do not depend on each other
        simulation.writer.write(x, y, {name: values}, mask)
        return
    box = Box.of(values, x, y)
    simulation.edges.require_writable(box)
    fields = {each: values if each == name else simulation.reader.read(box, each) for each in model.stored_names}
    cells = fields[model.stored_names[0]]
    for field in model.stored:
        if field.carriers is not None:  # also drops what a cell of a new kind has no use for
            fields[field.name] = np.where(np.isin(cells, field.carriers), fields[field.name], 0)
    simulation.writer.write(x, y, model.agreeing(fields, name), mask)


@dataclass(frozen=True)
class Stroke:
    """An edit that runs one of the model's own brushes or, if it has a `value`, blends that into a field."""

    name: str  # of the brush or the field
    path: BrushPath
    value: Any = None

    def moved(self, dx: int, dy: int) -> "Stroke":
        return replace(self, path=self.path.moved(dx, dy))

    def checked(self, model: Model[Any], edges: Edges) -> "Stroke":
        """Refuse it unless such a world can take it. Returns it with its value as the field holds that."""
        fields = {field.name: field for field in model.saved} if model.text else {}
        if not fields:
            raise BadInput(f"{model.title} has no round brushes. Only model files do. Paint an array instead.")
        if not isinstance(self.name, str) or self.name not in (*model.brush_functions, *fields):
            near = suggest(self.name, (*model.brush_functions, *fields))
            raise BadInput(f"{model.title} has no brush or field {quoted(self.name)}. {near}")
        self.path.check(edges)
        if self.name not in fields:
            if self.value is not None:
                raise BadInput(f"{self.name} is the model's own brush, and takes no value. Leave that out.")
            return self
        if self.value is None:
            raise BadInput(f"{self.name} is a field, so the stroke needs a value to paint.")
        return replace(self, value=parse_value(self.value, fields[self.name]))

    def apply(self, simulation: "Simulation") -> None:
        edges = simulation.edges
        value = self.checked(simulation.model, edges).value
        if value is None:
            simulation.writer.run_brush(self.name, self.path)
            return
        field = simulation.field(self.name)
        for tile in (tile for place in self.path.places(edges) for tile in place.cut_into(TILE, TILE)):
            weights = self.path.weights(tile, edges)
            if weights.any():
                values = _blended(field, simulation.reader.read(tile, field.name), value, weights)
                write_field(simulation, tile.x, tile.y, field.name, values, weights > 0)


def _blended(field: Field, old: Array, value: Any, weights: Array) -> Array:
    """Amounts move toward the value by their weight. States and invalid amounts simply take it."""
    new = np.full(old.shape, value, field.dtype)
    if field.states:
        return new
    shares = for_each_number(weights.astype(np.float64), old)
    with np.errstate(invalid="ignore"):
        mixed = old + shares * (new.astype(np.float64) - old)
        mixed = mixed if field.is_float else np.rint(mixed)
        return np.where((shares < 1) & np.isfinite(old) & (old != new), mixed.astype(field.dtype), new)
