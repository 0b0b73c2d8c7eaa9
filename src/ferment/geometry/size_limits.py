"""The limits of the open topology: where coordinates end, and a size that the user may set."""

from ferment.geometry.grid import Box
from ferment.util.errors import BadInput, FermentError

# Coordinates stay exact in the camera's float64. A pattern may start at ±2^48, and has some room to run from there.
MAX_COORDINATE = (1 << 48) + (1 << 32)
LAST_GENERATION = 1 << 63


class SizeLimit(FermentError):
    """A world has grown as large, or run as far, as it may. It is still whole."""


def require_within(cells: Box, max_size: int | None) -> None:
    if max_size and max(cells.size) > max_size:
        raise BadInput(
            f"the cells would span {cells.size}, and this open grid's limit is {max_size} a side. "
            "Raise it with --max-size."
        )
    if _distance_left(cells) < 0:
        raise BadInput(f"the cells would span {cells.size} from ({cells.x}, {cells.y}), and coordinates end at ±2^48.")


def generations_allowed(cells: Box, reach: int, max_size: int | None, generation: int) -> int:
    """How long the cells are sure to stay within the limits."""
    allowed = _distance_left(cells) // reach
    if allowed < 1:
        raise SizeLimit(f"stopped at generation {generation}: the pattern is where coordinates end. The world is kept.")
    if max_size:
        allowed = min(allowed, (max_size - max(cells.size)) // (2 * reach))
    if allowed < 1:
        raise SizeLimit(
            f"stopped at generation {generation}: the pattern is {cells.size} and could outgrow the open grid's "
            f"limit of {max_size} a side. The world is kept. Raise the limit (--max-size) to go on."
        )
    return allowed


def _distance_left(cells: Box) -> int:
    return MAX_COORDINATE - max(-cells.x, -cells.y, cells.right, cells.bottom)
