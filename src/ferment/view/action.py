"""Where the action is in an open world: all of the pattern but the small spaceships that are leaving it.

From each side, the outermost object is run on its own. If it is a ship that heads outward it is let go, and the next is
tried. So a glider that flies toward the rest, as in a synthesis, stays part of the action.
"""

from contextlib import closing
from functools import lru_cache
from typing import Any

import numpy as np

from ferment.core.engine.base import Setup
from ferment.core.model.base import Model
from ferment.core.simulation.edits import Paint
from ferment.core.simulation.simulation import Simulation
from ferment.geometry.grid import NOWHERE, Block, Box, Size, bands_of
from ferment.geometry.topology import Topology

MARGIN = 24  # cells, in which a ship is still in the picture. A larger pattern has more
MAX_SHIP_SIDE = 16  # cells
MAX_PERIOD = 12
GAP = 2  # cells that are at most so far apart belong to one object
# Beyond either, the cells are not searched.
MAX_AREA = 1 << 22
MAX_POPULATION = 50_000
QUICK_SHARE = 1 / 16  # of those, for a search of all the cells when one near the last answer may do

Place = tuple[int, int]
AROUND = [(dx, dy) for dx in range(-GAP, GAP + 1) for dy in range(-GAP, GAP + 1)]


def action_box(simulation: Simulation, last: Box = NOWHERE) -> Box:
    """Return the box around the action. That waits for the GPU.

    `last` is the answer before, if that let any ship go. Once the ships are many, the search stays near it.
    """
    live = simulation.extents.live
    model = simulation.model
    if simulation.topology != Topology.OPEN or max(live.size) <= MARGIN or not model.stays_empty(simulation.parameters):
        return live
    whole, near = live.grown(GAP + 1), last.grown(max(last.size))
    for searched, share in [(whole, 1.0)] if last.empty else [(whole, QUICK_SHARE), (near, 1.0), (whole, 1.0)]:
        if cells := _live_cells(simulation, searched, share):
            core = _without_leavers(simulation, cells, searched)
            return live if core.empty else live.overlap(core.grown(MARGIN + max(core.size) // 16))
    return live


def _live_cells(simulation: Simulation, box: Box, share: float) -> dict[Place, int]:
    """Return the state of each live cell in a box, or nothing if that passes a `share` of the limits."""
    parts = simulation.extents.boxes_in(box)
    cells: dict[Place, int] = {}
    if sum(part.size.area for part in parts) <= share * MAX_AREA:
        for band in bands_of(parts):
            states = simulation.reader.pattern(band)
            if len(cells) + np.count_nonzero(states) > share * MAX_POPULATION:
                return {}
            y, x = np.nonzero(states)
            places = zip((x + band.x).tolist(), (y + band.y).tolist(), strict=True)
            cells.update(zip(places, states[y, x].tolist(), strict=True))
    return cells


def _without_leavers(simulation: Simulation, cells: dict[Place, int], searched: Box) -> Box:
    places = np.array(list(cells))
    inner = searched.grown(-GAP)
    # The places from each side inward, by that side's axis and direction. The outermost is last.
    queues = {(axis, way): np.argsort(way * places[:, axis]).tolist() for axis in (0, 1) for way in (-1, 1)}
    before = 0
    while len(cells) not in (0, before):  # a ship that leaves by one side may have stood outermost at another
        before = len(cells)
        for (axis, way), queue in queues.items():
            while queue:
                x, y = places[queue[-1]].tolist()
                if (x, y) in cells:
                    members = _small_object_at((x, y), cells)
                    if not members:
                        break
                    block = _as_block(members)
                    is_cut = not inner.holds(block.box)  # so it is a piece of a ship that was let go before
                    if not is_cut and way * _heading(simulation, block)[axis] <= 0:
                        break
                    for place in members:
                        del cells[place]
                queue.pop()
    return _box_around(cells) if cells else NOWHERE


def _small_object_at(start: Place, cells: dict[Place, int]) -> dict[Place, int]:
    """Return the cells of the object at a place, or nothing if it is too large to be a small ship."""
    members = {start: cells[start]}
    waiting = [start]
    while waiting:
        x, y = waiting.pop()
        if max(abs(x - start[0]), abs(y - start[1])) >= MAX_SHIP_SIDE:
            return {}
        for dx, dy in AROUND:
            if (place := (x + dx, y + dy)) in cells and place not in members:
                members[place] = cells[place]
                waiting.append(place)
    return members


def _box_around(cells: dict[Place, int]) -> Box:
    xs, ys = zip(*cells, strict=True)
    return Box.between(min(xs), min(ys), max(xs) + 1, max(ys) + 1)


def _as_block(members: dict[Place, int]) -> Block:
    box = _box_around(members)
    states = np.zeros(box.shape, np.uint8)
    for (x, y), state in members.items():
        states[y - box.y, x - box.x] = state
    return Block(box.x, box.y, states)


def _heading(simulation: Simulation, block: Block) -> Place:
    return _move_in_a_period(simulation.model, simulation.parameters, block.cells.tobytes(), block.box.width)


@lru_cache(maxsize=1 << 12)
def _move_in_a_period(model: Model[Any], parameters: Any, states: bytes, width: int) -> Place:
    """Run some cells on their own, and return how far they have moved when they first repeat, or (0, 0)."""
    cells = np.frombuffer(states, np.uint8).reshape(-1, width)
    room = MAX_PERIOD + 2 * model.reach(parameters)
    setup = Setup(Size(*(side + 2 * room for side in Box.of(cells).size)), Topology.PLANE, 0, parameters)
    with closing(Simulation(model, setup, "reference", None)) as alone:
        alone.apply(Paint(room, room, cells, is_pattern=True))
        for _ in range(MAX_PERIOD):
            alone.step(1)
            later = alone.reader.pattern(alone.grid)
            box = Box.around(later)
            if np.array_equal(later[box.slices], cells):
                return box.x - room, box.y - room
    return 0, 0
