"""Which cell lies at a place beyond a twisted grid's edges. shaders/life/edges/seams.frag is the twin."""

import numpy as np
from numpy.typing import NDArray

from ferment.geometry.grid import Box, Size
from ferment.geometry.topology import Topology

Places = NDArray[np.int64]


def joinable(topology: Topology, size: Size) -> Size:
    """Return the least size, from this one up, that the topology's seams allow."""
    if topology.kind == "sphere":
        return Size(max(size), max(size))
    if topology.kind == "klein" and topology.shift:
        return Size(*(side + side % 2 if axis == topology.axis else side for axis, side in enumerate(size)))
    return size


def mirrored_axes(topology: Topology) -> tuple[bool, bool]:
    """Whether x is mirrored by a lap along y, and whether y is by one along x."""
    if topology.kind == "klein":
        return topology.axis == 0, topology.axis == 1
    return topology.kind == "cross", topology.kind == "cross"


def shifts(topology: Topology, size: Size) -> tuple[int, int]:
    """What a lap along y adds to x, and one along x to y."""
    # A Klein bottle's is as Golly runs it, though not as it draws it.
    shift = -topology.shift if topology.kind == "klein" else topology.shift
    shift %= size[topology.axis]
    return (0, shift) if topology.axis else (shift, 0)


def homes(topology: Topology, size: Size, box: Box) -> tuple[Places, Places]:
    """The x and the y of the cell that shows at each place of a box."""
    y, x = np.indices(box.shape) + np.array([box.y, box.x])[:, None, None]
    if topology.is_tube:
        return (x % size.width, y) if topology.axis else (x, y % size.height)
    laps_x, x = np.divmod(x, size.width)
    laps_y, y = np.divmod(y, size.height)
    odd_x, odd_y = laps_x % 2 == 1, laps_y % 2 == 1
    if topology.kind == "sphere":  # a quarter turn is a reflection in the edge, and then in the diagonal
        x, y = np.where(odd_x, size.width - 1 - x, x), np.where(odd_y, size.height - 1 - y, y)
        return np.where(odd_x != odd_y, y, x), np.where(odd_x != odd_y, x, y)
    mirrors_x, mirrors_y = mirrored_axes(topology)
    shift_x, shift_y = shifts(topology, size)
    x = np.where(odd_y, size.width - 1 - x + shift_x, x) if mirrors_x else x + laps_y * shift_x
    y = np.where(odd_x, size.height - 1 - y + shift_y, y) if mirrors_y else y + laps_x * shift_y
    return x % size.width, y % size.height
