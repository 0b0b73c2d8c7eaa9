"""Checks a grid that is too large for the reference, by stepping sampled windows of it there."""

import hashlib
import random
from contextlib import closing
from dataclasses import replace

import numpy as np

from ferment.core.grid import Box, Topology
from ferment.core.simulation import Simulation

SIDE = 64
RIM = 32  # how far the cells around a window reach in, between two comparisons


def checksum(simulation: Simulation) -> str:
    digest = hashlib.sha256(repr(simulation.engine.memory()).encode())
    for band in simulation.engine.box.bands():
        for values in simulation.engine.fields(band).values():
            digest.update(values.astype("<u2" if values.max() > 255 else "u1", copy=False).tobytes())
    return digest.hexdigest()


def step_and_check(simulation: Simulation, steps: int, windows: int = 2) -> Box | None:
    """Step a deterministic world on a torus or a plane. Returns the first window that goes wrong, if any.

    Every generation is checked, at the corners or seams and in some more windows, which move each time.
    """
    reach, goal = simulation.model.reach(simulation.parameters), simulation.generation + steps
    dice, (width, height) = random.Random(steps), simulation.grid.size
    while count := min(max(1, RIM // reach), goal - simulation.generation):
        middles = [(0, 0), (width, 0), (0, height), (width, height)][: 1 if simulation.engine.wraps else 4]
        middles += [(dice.randrange(width), 0), (0, dice.randrange(height))]
        middles += [(dice.randrange(width), dice.randrange(height)) for _ in range(windows)]
        boxes = [_on_grid(simulation, Box(x, y, 0, 0).grown(SIDE // 2)) for x, y in middles]
        expected = [_foretell(simulation, box, count, reach) for box in boxes]
        simulation.step(count)
        for box, cells in zip(boxes, expected, strict=True):
            if not np.array_equal(simulation.read(box), cells):
                return box
    return None


def _foretell(simulation: Simulation, box: Box, steps: int, reach: int) -> np.ndarray:
    around = _on_grid(simulation, box.grown(steps * reach))
    setup = replace(simulation.setup, size=around.size, topology=Topology.PLANE)
    with closing(Simulation(simulation.model, simulation.model.reference, setup)) as reference:
        reference.write(0, 0, simulation.read(around))
        reference.step(steps)
        return reference.read(box.moved(-around.x, -around.y))


def _on_grid(simulation: Simulation, box: Box) -> Box:
    return box if simulation.engine.wraps else box.overlap(simulation.grid)
