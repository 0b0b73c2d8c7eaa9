"""Which worlds can join a sheet, and what it keeps of them."""

from typing import NamedTuple

import numpy as np

from ferment.core.engine.base import Setup
from ferment.core.model.base import Capability
from ferment.core.simulation.events import Script
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.pages import aligned_boxes
from ferment.geometry.size_limits import FARTHEST
from ferment.models.life.batch.tiles import SIDE, Tiles
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import Rule

WIDEST_START = 1 << 20  # of an open world's cells
LARGEST_STEPPED = 1 << 17  # cells. A larger world steps faster on its own
LARGEST_WATCHED = 1 << 28  # but not if it must be read in every generation


class BatchMember(NamedTuple):
    """All of a world but its cells, as it joined."""

    setup: Setup
    rule: Rule
    comments: tuple[str, ...]
    script: Script  # all of whose events have landed
    corner: tuple[int, int]  # of its tile (0, 0)


def fits_atlas(rule: AnyRule) -> bool:
    return isinstance(rule, Rule) and not rule.larger


def can_share(simulation: Simulation, most_cells: int) -> bool:
    """Whether a sheet can run a world, and would hold no more than so many cells of it."""
    if (
        not simulation.model.can(Capability.BATCH_ATLAS)
        or not fits_atlas(simulation.parameters.parsed_rule)
        or simulation.setup.max_size
    ):
        return False
    if simulation.model.pattern_field or not simulation.topology.is_plain:  # a sheet knows no marks and no twists
        return False
    edited = not simulation.shaders.are_built_in  # then its own step shader must run it
    if edited or simulation.script.to_come(simulation.generation):
        return False
    if simulation.is_open:
        extent = simulation.extents.live
        if max(extent.size) > WIDEST_START or max(abs(extent.x), abs(extent.y)) > FARTHEST // 2:
            return False
    return sum(box.size.area for box in simulation.boxes) <= most_cells


def packed(simulation: Simulation) -> tuple[BatchMember, Tiles]:
    bounds = simulation.bounds
    rule = simulation.parameters.parsed_rule
    planes = (rule.states - 1).bit_length()
    boxes = aligned_boxes(simulation.boxes, bounds) if simulation.is_open else bounds.bands(multiple=SIDE)
    parts = [
        Tiles.of(simulation.reader.pattern(box), (box.x - bounds.x) // SIDE, (box.y - bounds.y) // SIDE, planes)
        for box in boxes
    ]
    if simulation.is_open:
        parts.append(Tiles.of(np.zeros((1, 1), np.uint8), 0, 0, planes))
    entry = BatchMember(simulation.setup, rule, simulation.comments, simulation.script, (bounds.x, bounds.y))
    return entry, parts[0] if len(parts) == 1 else Tiles.joined(parts)
