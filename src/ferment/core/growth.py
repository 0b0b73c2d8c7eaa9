"""The sums behind the open topology: when a grid must grow, and to what."""

from ferment.core.errors import BadInput, FermentError
from ferment.core.grid import Box

DEFAULT_MAX_SIZE = 32768
ALIGNMENT = 32  # grids start on multiples of this, so that the zoomed-out view keeps its blocks
LEAST_RUN = 8  # with room for fewer generations than this, grow now
# Coordinates stay exact in the camera's float64. A pattern may start at ±2^48, and has some room to run from there.
FARTHEST = (1 << 48) + (1 << 32)
LAST_GENERATION = 1 << 63


class SizeLimit(FermentError):
    """A world has grown as large, or run as far, as it may. It is still whole."""


def require_within(cells: Box, max_size: int | None) -> None:
    max_size = max_size or DEFAULT_MAX_SIZE
    if max(cells.size) > max_size:
        raise BadInput(
            f"the cells would span {cells.size}, and an open grid's limit is {max_size} a side. "
            "Raise it with --max-size, if the driver and the memory allow."
        )
    if _distance_left(cells) < 0:
        raise BadInput(f"the cells would lie at ({cells.x}, {cells.y}), and coordinates end at ±2^48.")


def generations_allowed(cells: Box, reach: int, max_size: int | None, generation: int) -> int:
    """How long the cells are sure to stay within the limit. This depends on them alone, not on the grid."""
    max_size = max_size or DEFAULT_MAX_SIZE
    allowed = (max_size - max(cells.size)) // (2 * reach)
    if allowed < 1:
        raise SizeLimit(
            f"stopped at generation {generation}: the pattern is {cells.size} and could outgrow the open grid's "
            f"limit of {max_size} a side. The world is kept. Raise the limit (--max-size) to go on."
        )
    if _distance_left(cells) < reach:
        raise SizeLimit(f"stopped at generation {generation}: the pattern is where coordinates end. The world is kept.")
    return min(allowed, _distance_left(cells) // reach)


def _distance_left(cells: Box) -> int:
    return clearance(cells, Box.between(-FARTHEST, -FARTHEST, FARTHEST, FARTHEST))


def clearance(cells: Box, grid: Box) -> int:
    return min(cells.x - grid.x, cells.y - grid.y, grid.right - cells.right, grid.bottom - cells.bottom)


def grid_around(cells: Box, reach: int) -> Box:
    """Room for a good while: the larger the pattern, the dearer each move."""
    box = cells.grown(max(2 * LEAST_RUN * reach, min(max(cells.size) // 16, 256)))
    return Box.between(box.x - box.x % ALIGNMENT, box.y - box.y % ALIGNMENT, box.right, box.bottom)
