"""The readable definition of a step under a rule table."""

from ferment.core.edges import Edges
from ferment.core.grid import Box, Cells
from ferment.models.life.tables.table import Table


def step(cells: Cells, table: Table, edges: Edges) -> Cells:
    padded = edges.pad(cells, 1)
    return table.trees.walk([padded[Box.of(cells, 1 + dx, 1 + dy).slices] for dx, dy in table.trees.inputs])
