from collections import Counter
from math import log2

import numpy as np
import pytest

import ferment


def entropy(cells):
    height, width = cells.shape
    blocks = Counter(
        (cells[y : y + 2, x : x + 2] > 0).tobytes() for y in range(0, height - 1, 2) for x in range(0, width - 1, 2)
    )
    return -sum(n / blocks.total() * log2(n / blocks.total()) for n in blocks.values())


def test_known_entropies(engine):
    every_block = np.hstack([np.reshape([n >> bit & 1 for bit in range(4)], (2, 2)) for n in range(16)])
    for cells, bits in (
        (every_block, 4),
        (np.ones((5, 7)), 0),
        ([[1, 0, 1]], 0),
        ([[1, 0, 0, 1, 1], [0, 0, 0, 0, 1]], 1),
    ):
        assert ferment.life(cells=cells, engine=engine).stats()["entropy"] == bits


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "B017/S1"])
@pytest.mark.parametrize("topology", ["torus", "open"])
def test_the_entropy_is_that_of_the_cells(rule, topology, engine):
    world = ferment.life(rule, size=(131, 45), seed=1, topology=topology, engine=engine)
    for x, y in ((-70, -70), (-91, -70), (-91, -83), (-100, -83)):  # an open world's blocks start on any parity
        world.step()
        world.paint(x, y, [[1, 0], [0, 1]])
        assert world.stats()["entropy"] == pytest.approx(entropy(world.cells()), abs=1e-12)
