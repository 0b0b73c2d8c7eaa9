"""Life's statistics, from the counts that either engine makes."""

import math

from ferment.core.engine import Stats
from ferment.core.grid import NOWHERE, Box


def tiled_part(bounds: Box) -> Box:
    """What 2 x 2 blocks cover, laid from the top left. An odd last row or column is left out."""
    tiled = Box(bounds.x, bounds.y, bounds.width // 2 * 2, bounds.height // 2 * 2)
    return NOWHERE if tiled.empty else tiled


def published(population: int, blocks: list[int], rule: str) -> Stats:
    """`blocks` counts each of the 16 ways to occupy a block. Entropy is in bits a block, from 0 to 4."""
    total = sum(blocks)
    entropy = math.fsum(count / total * math.log2(total / count) for count in blocks if count > 0)
    return {"population": population, "rule": rule, "entropy": entropy}
