"""Snapshots (.ferment): a whole world, streamed a block at a time. docs/snapshots.md gives the layout."""

import io
import json
import struct
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from ferment.core.engine.base import Setup
from ferment.core.model.base import Model
from ferment.core.model.fields import Array, Field, Fields, any_number
from ferment.core.simulation.events import Script
from ferment.core.simulation.simulation import Simulation
from ferment.formats.snapshot.bit_planes import bit_plane_bytes, from_bit_planes, to_bit_planes
from ferment.formats.snapshot.events import from_stored
from ferment.formats.snapshot.header import Header, describe, had_no_background, parse_header, upgrade
from ferment.formats.snapshot.model_link import link_to
from ferment.formats.snapshot.records import RecordReader, RecordWriter, is_container
from ferment.geometry.grid import BAND_CELLS, NOWHERE, Block, Box, bands_of, whole
from ferment.geometry.pages import as_pages
from ferment.util.errors import BadInput, at
from ferment.util.files import atomic_write
from ferment.util.memory import amount, require_memory
from ferment.util.text import read_file

VERSION = 5
SUFFIX = ".ferment"
MAX_HEADER_BYTES = 1 << 28
BLOCK = struct.Struct("<4q")  # x, y, width, height
MIN_ROWS = 8  # in a block
MAX_BLOCK_CELLS = 1 << 25  # cells, unless the least rows hold more
KEPT_BYTES = 1 << 26  # a smaller file is held in memory, so that Reset still works once it is overwritten


def write_snapshot(simulation: Simulation, path: Path, checkpoint: Mapping[str, Any] | None = None) -> None:
    """Save a world. `checkpoint` adds to the header what a run needs in order to resume."""
    with atomic_write(path) as file:
        dump_snapshot(simulation, file, {**link_to(simulation.model, path), **(checkpoint or {})})


def dump_snapshot(simulation: Simulation, file: IO[bytes], further_keys: Mapping[str, Any] | None = None) -> None:
    header = json.dumps({**describe(simulation), **(further_keys or {})}).encode()
    if len(header) > MAX_HEADER_BYTES:
        cause = f"this world's inputs and events take {amount(len(header))}"
        raise BadInput(f"{cause}, and a snapshot has room for {amount(MAX_HEADER_BYTES)}. Save its fields as .npz.")
    records = RecordWriter(file, VERSION)
    records.write(header)
    blank = simulation.model.blank(simulation.parameters, simulation.generation, (1, 1))
    names = [field.name for field in simulation.model.saved]
    for block in bands_of(simulation.boxes, BAND_CELLS, multiple=MIN_ROWS):
        fields = simulation.reader.stored(block)
        if all(_is_only(fields[name], blank[name]) for name in names):
            continue
        records.write(BLOCK.pack(*block))
        for name in names:
            for numbers in np.moveaxis(np.atleast_3d(fields[name]), 2, 0):  # a record for each number of a vector
                records.write(to_bit_planes(numbers))
    records.write(b"")


def _is_only(values: Array, value: Array) -> bool:
    """Whether all the values equal one, bit for bit, as -0.0 is not 0.0."""
    bits = f"u{values.itemsize}"
    return bool((values.view(bits) == value.view(bits)).all())


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A file whose header has been read. Its cells are read, and checked, when they are wanted."""

    path: Path
    data: bytes | None  # the whole file, unless it is large
    header: Header  # as the newest version has it
    stored_header: Header
    model: Model[Any]
    setup: Setup
    script: Script

    @property
    def comments(self) -> tuple[str, ...]:
        return tuple(self.header["comments"])

    def __reduce__(self) -> tuple[Any, ...]:
        return parse_snapshot, (self.path, self.data)  # a model's parameters may be of a class made from its text

    def blocks(self) -> Iterator[tuple[Box, Fields]]:
        """Yield each stored box with its fields. What they leave out of the grid is blank."""
        fields = [self.model.field(field.name, self.setup.parameters) for field in self.model.saved]
        with _records(self.path, self.data) as records:
            if json.loads(records.read(MAX_HEADER_BYTES)) != self.stored_header:
                raise BadInput(f"{self.path}: the file has changed since it was opened. Open it again.")
            fills_gaps = records.version < 4 and had_no_background(self.model, self.setup)
            row = 0
            for box in self._boxes(records) if records.version > 1 else self._v1_boxes():
                if fills_gaps:
                    yield from self._dead_rows(row, box.y)
                row = box.bottom
                needed = 4 * box.size.area * self.model.bytes_per_cell
                require_memory(needed, f"{self.path}: a row {box.width} cells long", "Free some.")
                yield box, {field.name: _read_field(records, box, field) for field in fields}
            if fills_gaps:
                yield from self._dead_rows(row, self.setup.size.height)
            records.finish()

    def lay_on(self, simulation: Simulation) -> None:
        model = simulation.model
        blocks = ((box, model.agreeing(fields)) for box, fields in self.blocks())
        if simulation.is_open:  # which may have many thousands of small blocks
            unlike = (Block(box.x, box.y, simulation.as_pattern(fields[model.pattern_name])) for box, fields in blocks)
            for paged in as_pages(unlike):
                simulation.writer.write_pages(paged)
        else:
            for box, fields in blocks:
                simulation.writer.write(box.x, box.y, fields)
        simulation.writer.set_values(self.header["values"])
        simulation.script = self.script

    def measure(self) -> tuple[Box, int]:
        """The world's bounds and population, found with no engine."""
        setup = self.setup
        first = self.model.stored[0]
        background = self.model.background(setup.parameters, setup.generation)
        extent = NOWHERE
        population = 0
        left_out = setup.size.area
        for box, fields in self.blocks():
            unlike = any_number(fields[first.name] != background)
            extent = extent.union(Box.around(unlike).moved(box.x, box.y))
            population += int(np.count_nonzero(unlike))
            left_out -= box.size.area
        if np.any(first.default):
            population += left_out
        bounds = setup.edges.widened(extent) if setup.topology.is_open else setup.grid
        return bounds, bounds.size.area - population if background and not setup.topology.is_open else population

    def _boxes(self, records: RecordReader) -> Iterator[Box]:
        room = self.setup.size.area
        while place := records.read(BLOCK.size):
            box = Box(*BLOCK.unpack(place)) if len(place) == BLOCK.size else NOWHERE
            room -= box.size.area
            if min(box.size) < 1 or box.height > _max_rows(box.width) or room < 0 or not self.setup.grid.holds(box):
                raise records.damaged(f"its {box.size} block at ({box.x}, {box.y}) does not fit the grid")
            yield box

    def _dead_rows(self, top: int, bottom: int) -> Iterator[tuple[Box, Fields]]:
        for band in Box.between(0, top, self.setup.size.width, bottom).bands():
            yield band, {"state": np.zeros(band.shape, np.uint8)}

    def _v1_boxes(self) -> Iterator[Box]:
        """Version 1 holds every band of the grid, and does not say where each is."""
        return self.setup.grid.bands(self.header["rows"] * self.setup.size.width)


def _max_rows(width: int) -> int:
    return max(MIN_ROWS, MAX_BLOCK_CELLS // width)


def _read_field(records: RecordReader, box: Box, field: Field) -> Array:
    if field.length:
        return np.dstack([_read_field(records, box, replace(field, length=0)) for _ in range(field.length)])
    data = records.read(8 * field.dtype.itemsize * bit_plane_bytes(box))
    if len(data) % bit_plane_bytes(box):
        raise records.damaged(f"{field.name} has the wrong size at row {box.y}")
    values = from_bit_planes(data, box, field.dtype)
    least, most = field.limits
    if field.strict and not least <= values.min() <= values.max() <= most:
        raise records.damaged(f"{field.name} is above {most} or below {least} near row {box.y}")
    return values


def read_source(path: Path) -> Snapshot | bytes:
    """A snapshot, known by its content, or else the file's bytes."""
    data = None if _is_large_snapshot(path) else read_file(path)
    if data is not None and not is_container(data):
        if path.suffix.lower() == SUFFIX and (b"\0" in data[:4096] or len(data) < 8):
            raise BadInput(f"{path}: this is not a snapshot, or its start is damaged. Use another copy.")
        return data
    return parse_snapshot(path, data)


def parse_snapshot(path: Path, data: bytes | None) -> Snapshot:
    with _records(path, data) as records:
        try:
            stored = json.loads(records.read(MAX_HEADER_BYTES))
            with at(f"{path}: the snapshot's header"):
                header = upgrade(stored, records.version)
                model, setup = parse_header(header)
                script = Script().adding(from_stored(header["events"], setup.parameters))
                if records.version == 1:
                    whole(header["rows"], "rows", 1, _max_rows(setup.size.width))
        except (KeyError, TypeError, ValueError, AttributeError, NameError, RecursionError):
            raise records.damaged("its header is not as it should be") from None
    return Snapshot(path, data, header, stored, model, setup, script)


def _is_large_snapshot(path: Path) -> bool:
    try:
        if path.stat().st_size <= KEPT_BYTES:
            return False
        with path.open("rb") as file:
            return is_container(file.read(16))
    except OSError:
        return False  # reading it will say why


@contextmanager
def _records(path: Path, data: bytes | None) -> Iterator[RecordReader]:
    try:
        file: IO[bytes] = path.open("rb") if data is None else io.BytesIO(data)
        with file:
            yield RecordReader(file, str(path), VERSION)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
