"""Checksums of what decides a world's future. Checkpoints and sweep folders store them, so none may change."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ferment.core.model.fields import Array
from ferment.core.search_path import in_full
from ferment.core.simulation.events import Event, Stamp
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.formats.patterns.pattern import Pattern
from ferment.formats.snapshot.header import V1_DEFAULT_MAX_SIZE
from ferment.formats.snapshot.snapshot import Snapshot
from ferment.geometry.grid import Box
from ferment.geometry.pages import PAGE, aligned_boxes
from ferment.models.cellwise.inputs import inputs_in
from ferment.models.life.rules.marks import WALL
from ferment.sources import PlacedField, PlacedPattern


def events_digest(events: Iterable[Event], *, with_marks: bool = True) -> str:
    """Return a digest of what events do, so that a note may be reworded. It is empty if they do nothing.

    The digests that Ferment 0.1 stored are without marks.
    """
    digest = hashlib.sha256()
    effective = [event for event in events if event.values or event.stamps or event.strokes]
    for event in effective:
        digest.update(repr((event.step, sorted(in_full(event.values).items()))).encode())
        for stamp in event.stamps if with_marks else map(_live_cells, event.stamps):
            digest.update(repr((tuple(stamp.box), stamp.solid)).encode() + stamp.cells.tobytes())
            if stamp.marked:
                digest.update(b"marked")
            digest.update(stamp.field.encode())
        for stroke in event.strokes:
            digest.update(json.dumps([stroke.name, stroke.path, stroke.value]).encode())
    return digest.hexdigest()[:16] if effective else ""


def _live_cells(stamp: Stamp) -> Stamp:
    """Strip a stamp's marks. One with a wall stays as it is, since a run that dropped the wall is another run."""
    if not stamp.marked or stamp.solid or (stamp.cells == WALL).any():
        return stamp
    x, y, _, _ = stamp.anchor.moved(stamp.box.x, stamp.box.y)
    return Stamp(stamp.cells[stamp.anchor.slices] & 1, (x, y), solid=False)


def inputs_digest(*settings: Mapping[str, Any]) -> str:
    """Return a digest of the inputs among some sets of parameters. It is empty if there are none."""
    inputs = dict.fromkeys(each for values in settings for each in inputs_in(values).values())
    files = [hashlib.sha256(each.data).digest() for each in inputs]
    return hashlib.sha256(b"".join(files)).hexdigest()[:16] if files else ""


def world_digest(simulation: Simulation, *, with_cells: bool) -> str:
    """Return a digest of the fields and values that a snapshot would hold or, without cells, only of their kinds."""
    names = [field.name for field in simulation.model.saved]
    frame = simulation.extents.frame
    digest = hashlib.sha256(repr((names, simulation.saved_states, tuple(frame))).encode())
    if not with_cells:
        return digest.hexdigest()[:16]
    digest.update(json.dumps(simulation.reader.values(), sort_keys=True).encode())
    if simulation.is_open:
        _add_pages(digest, simulation.reader.as_saved, aligned_boxes(simulation.boxes, frame), frame)
    else:
        for band in frame.bands():
            fields = simulation.reader.stored(band)
            for name in names:
                digest.update(fields[name].tobytes())
    return digest.hexdigest()[:16]


def start_digest(spec: WorldSpec) -> str:
    """Return a digest of all that a source lays on the grid. Rewording the source does not change it."""
    parameters = spec.setup.parameters
    states = spec.model.field(spec.model.pattern_name, parameters).limits
    digest = hashlib.sha256(repr((live_cells_digest(spec), spec.model.pattern_field and states)).encode())
    for number, content in enumerate(spec.contents):
        if isinstance(content, PlacedPattern):
            pattern = content.pattern
            if spec.model.background(parameters, spec.setup.generation) and pattern.holds_true_cells(parameters):
                digest.update(b"%d holds the true cells" % number)
            if marks := pattern.with_marks:
                digest.update(repr((number, tuple(marks.box.moved(content.x, content.y)))).encode())
                _add_pattern(digest, marks, unlimited=True)
    return digest.hexdigest()[:16]


def live_cells_digest(spec: WorldSpec) -> str:
    """Return a digest of what a source lays on the grid, without a pattern's marks.

    It is all that a sweep's folder from Ferment 0.1 knows its source by.
    """
    digest = hashlib.sha256(repr((spec.random, spec.setup.generation)).encode())
    unlimited = spec.setup.topology.is_open and not spec.setup.max_size
    for content in spec.contents:
        if isinstance(content, Snapshot):
            digest.update(content.data or b"")
        elif isinstance(content, PlacedPattern):
            digest.update(repr(tuple(content.pattern.box.moved(content.x, content.y))).encode())
            _add_pattern(digest, content.pattern, unlimited=unlimited)
        elif isinstance(content, PlacedField):
            field, values, *_, solid = content.piece
            digest.update(repr((field, content.x, content.y, values.shape, solid)).encode() + values.tobytes())
    return digest.hexdigest()[:16]


def shape_digest(simulation: Simulation) -> bytes:
    """Return a digest of the cells in `bounds`, wherever that lies. An open world costs by its occupied pages."""
    bounds = simulation.bounds
    digest = hashlib.sha256(repr((bounds.size, simulation.background)).encode())
    if not simulation.is_open:
        for band in bounds.bands():
            digest.update(simulation.reader.read(band).data)
        return digest.digest()
    _add_pages(digest, simulation.reader.pattern, aligned_boxes(simulation.boxes, bounds), bounds)
    return digest.digest()


def _add_pattern(digest: "hashlib._Hash", pattern: Pattern, *, unlimited: bool) -> None:
    if unlimited and max(pattern.box.size) > V1_DEFAULT_MAX_SIZE:  # too wide to spell out
        for x, y, cells in pattern.blocks():
            digest.update(repr((x, y, cells.shape)).encode() + cells.tobytes())
    else:
        for band in pattern.bands():
            digest.update(band.tobytes())


def _add_pages(digest: "hashlib._Hash", read: Callable[[Box], Array], boxes: Iterable[Box], bounds: Box) -> None:
    for box in boxes:
        cells = read(box)
        for x in range(0, box.width, PAGE):
            if (page := cells[:, x : x + PAGE]).any():  # which empty ones are read depends on where the cells lie
                digest.update(repr((box.x + x - bounds.x, box.y - bounds.y)).encode() + page.tobytes())
