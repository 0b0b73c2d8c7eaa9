"""Checks a grid that is too large for the reference, by stepping sampled boxes of it there."""

import hashlib
import random

import numpy as np

from ferment.geometry.grid import Box, Cells
from ferment.new_worlds import life
from ferment.world import World

SIDE = 64
HALO = 32  # how far the cells around a box reach in, between two comparisons


def checksum(world: World) -> str:
    digest = hashlib.sha256()
    for band in world.bounds.bands():
        digest.update(world.cells(band).data)
    return digest.hexdigest()


def step_and_check(
    world: World, steps: int, *, reach: int = 1, wraps: bool = True, samples: int = 2, halo: int = HALO
) -> Box | None:
    """Step a world of Life without B0, on a torus or a plane. Returns the first box that goes wrong, if any.

    Every generation is checked, at the corners or seams and in some more boxes, which move each time.
    """
    goal = world.generation + steps
    rng = random.Random(steps)
    width, height = world.bounds.size

    def on_grid(box: Box) -> Box:
        return box if wraps else box.overlap(world.bounds)

    def foretell(box: Box, count: int) -> Cells:
        around = on_grid(box.grown(count * reach))
        with life(world.parameters["rule"], cells=world.cells(around), topology="plane", engine="reference") as part:
            part.step(count)
            return part.cells(box.moved(-around.x, -around.y))

    while count := min(max(1, halo // reach), goal - world.generation):
        middles = [(0, 0)] if wraps else [(0, 0), (width, 0), (0, height), (width, height)]
        middles += [(rng.randrange(width), 0), (0, rng.randrange(height))]
        middles += [(rng.randrange(width), rng.randrange(height)) for _ in range(samples)]
        boxes = [on_grid(Box(x, y, 0, 0).grown(SIDE // 2)) for x, y in middles]
        expected = [foretell(box, count) for box in boxes]
        world.step(count)
        for box, cells in zip(boxes, expected, strict=True):
            if not np.array_equal(world.cells(box), cells):
                return box
    return None
