"""The readable definition of a step under a rule table."""

from ferment.geometry.edges import Edges
from ferment.geometry.grid import Box, Cells
from ferment.models.life.rules.tables.table import Table


def step(cells: Cells, table: Table, edges: Edges) -> Cells:
    padded = edges.pad(cells, 1)
    return table.trees.walk([padded[Box.of(cells, 1 + dx, 1 + dy).slices] for dx, dy in table.trees.inputs])
