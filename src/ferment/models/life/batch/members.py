"""Which worlds can join a batch atlas, and how one is packed for it."""

from typing import NamedTuple

from ferment.core.engine.base import Setup
from ferment.core.model.base import Capability
from ferment.core.simulation.events import Script
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import BAND_CELLS, Box
from ferment.geometry.size_limits import MAX_COORDINATE
from ferment.models.life.batch.tiles import Tiles, bit_planes_for
from ferment.models.life.batch.tiling import TILE
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import Rule

MAX_START_SPAN = 1 << 20  # of an open world's cells
MAX_STEPPED_CELLS = 1 << 17  # cells. A larger world steps faster on its own
MAX_READ_CELLS = 1 << 28  # cells. The limit for a world whose population and hash are read in every generation


class BatchMember(NamedTuple):
    """Everything about a world except its cells, as it was when it joined the atlas."""

    setup: Setup
    rule: Rule
    comments: tuple[str, ...]
    script: Script  # all of its events have been applied
    corner: tuple[int, int]  # of its tile (0, 0)


def fits_atlas(rule: AnyRule) -> bool:
    """Return whether the atlas's shader can run a rule."""
    return isinstance(rule, Rule) and not rule.larger


def can_join_atlas(simulation: Simulation, max_cells: int = MAX_READ_CELLS) -> bool:
    """Return whether an atlas can run a world, and would hold at most `max_cells` of it. Its engine does not matter."""
    if (
        not simulation.model.can(Capability.BATCH_ATLAS)
        or not fits_atlas(simulation.parameters.parsed_rule)
        or simulation.setup.max_size
    ):
        return False
    if simulation.model.pattern_field or not simulation.topology.is_plain:  # History's marks, or twisted seams
        return False
    edited = not simulation.shaders.are_built_in  # then its own step shader must run it
    if edited or simulation.script.to_come(simulation.generation):
        return False
    if simulation.is_open:
        extent = simulation.extents.live
        if max(extent.size) > MAX_START_SPAN or max(abs(extent.x), abs(extent.y)) > MAX_COORDINATE // 2:
            return False
    return sum(box.size.area for box in simulation.boxes) <= max_cells


def pack_world(simulation: Simulation) -> tuple[BatchMember, Tiles]:
    """Copy a world that `can_join_atlas` into the form that `BatchAtlas.of` takes."""
    bounds = simulation.bounds
    rule = simulation.parameters.parsed_rule
    bit_planes = bit_planes_for(rule.states)
    member = BatchMember(simulation.setup, rule, simulation.comments, simulation.script, (bounds.x, bounds.y))
    if not simulation.is_open:
        return member, Tiles.of_grid(map(simulation.reader.pattern, bounds.bands()), bounds.size, bit_planes)
    parts = []
    for box in simulation.boxes or [bounds]:
        x, y = (box.x - bounds.x) // TILE.width, (box.y - bounds.y) // TILE.height
        width = (box.right - 1 - bounds.x) // TILE.width + 1 - x
        height = (box.bottom - 1 - bounds.y) // TILE.height + 1 - y
        for band in Box(x, y, max(1, width), max(1, height)).bands(BAND_CELLS // TILE.area):
            cells = Box(band.x * TILE.width, band.y * TILE.height, band.width * TILE.width, band.height * TILE.height)
            pattern = simulation.reader.pattern(cells.moved(bounds.x, bounds.y))
            parts.append(Tiles.of_open(pattern, band.x, band.y, bit_planes))
    return member, parts[0] if len(parts) == 1 else Tiles.merged(parts)
