"""Checksums of a world's cells."""

import hashlib

from ferment.core.pages import PAGE, aligned_boxes
from ferment.core.simulation import Simulation


def shape_digest(simulation: Simulation) -> bytes:
    """Of all within `bounds`, wherever that lies. In an open world it costs by the pages that hold something."""
    bounds = simulation.bounds
    digest = hashlib.sha256(repr((bounds.size, simulation.background)).encode())
    if not simulation.is_open:
        for band in bounds.bands():
            digest.update(simulation.read(band).data)
        return digest.digest()
    for box in aligned_boxes(simulation.boxes, bounds):
        cells = simulation.read_pattern(box)
        for x in range(0, box.width, PAGE):
            if (page := cells[:, x : x + PAGE]).any():  # which empty ones are read depends on where the cells lie
                digest.update(repr((box.x + x - bounds.x, box.y - bounds.y)).encode() + page.tobytes())
    return digest.digest()
