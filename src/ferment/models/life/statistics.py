"""Life's statistics, from the counts that either engine makes."""

import math

from ferment.core.model.fields import Statistic, Stats
from ferment.geometry.grid import NOWHERE, Box

STATISTICS = (
    Statistic("rule", str, "The rule, in its canonical spelling."),
    Statistic(
        "entropy",
        float,
        "Shannon entropy of the 16 ways to occupy a 2×2 block, from 0 to 4 bits. Blocks tile `bounds` from its top "
        "left, and an odd last row or column is left out.",
        range=(0, 4),
    ),
)


def tiled_part(bounds: Box) -> Box:
    """What 2 x 2 blocks cover, laid from the top left. An odd last row or column is left out."""
    tiled = Box(bounds.x, bounds.y, bounds.width // 2 * 2, bounds.height // 2 * 2)
    return NOWHERE if tiled.empty else tiled


def from_counts(counts: list[int], bounds: Box, rule: str) -> Stats:
    """From the occupied cells, and then the blocks of each of the 15 kinds that are not empty.

    In an open world, occupied means unlike empty space. The entropy is the same either way.
    """
    population, *blocks = counts
    blocks.insert(0, tiled_part(bounds).size.area // 4 - sum(blocks))
    total = sum(blocks)
    entropy = math.fsum(count / total * math.log2(total / count) for count in blocks if count > 0)
    return {"population": population, "rule": str(rule), "entropy": entropy}
