"""Checksums of a world's cells and events."""

import hashlib
from collections.abc import Iterable

from ferment.core.events import Event
from ferment.core.pages import PAGE, aligned_boxes
from ferment.core.recipe import Recipe
from ferment.core.shelf import in_full
from ferment.core.simulation import Simulation
from ferment.formats.snapshot import Snapshot
from ferment.formats.snapshot_header import V1_DEFAULT_MAX_SIZE
from ferment.sources import PlacedPattern


def events_digest(events: Iterable[Event]) -> str:
    """Of what they do, so that a note may be reworded. Empty if they do nothing."""
    digest = hashlib.sha256()
    deeds = [event for event in events if event.values or event.stamps]
    for event in deeds:
        digest.update(repr((event.step, sorted(in_full(event.values).items()))).encode())
        for stamp in event.stamps:
            digest.update(repr((tuple(stamp.box), stamp.solid)).encode() + stamp.cells.tobytes())
    return digest.hexdigest()[:16] if deeds else ""


def start_digest(recipe: Recipe) -> str:
    """Of what a source lays on the grid. Rewording the source does not change it."""
    digest = hashlib.sha256(repr((recipe.random, recipe.setup.generation)).encode())
    unlimited = recipe.setup.topology.is_open and not recipe.setup.max_size
    for content in recipe.contents:
        if isinstance(content, Snapshot):
            digest.update(content.data or b"")
        elif isinstance(content, PlacedPattern):
            digest.update(repr(tuple(content.pattern.box.moved(content.x, content.y))).encode())
            if unlimited and max(content.pattern.box.size) > V1_DEFAULT_MAX_SIZE:  # too wide to spell out
                for x, y, cells in content.pattern.blocks():
                    digest.update(repr((x, y, cells.shape)).encode() + cells.tobytes())
            else:
                for band in content.pattern.bands():
                    digest.update(band.tobytes())
    return digest.hexdigest()[:16]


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
