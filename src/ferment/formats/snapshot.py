"""Snapshots (.ferment): a whole world, streamed a band of rows at a time. docs/files.md gives the layout."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ferment.core.dice import LARGEST_SEED
from ferment.core.engine import Fields, Setup
from ferment.core.errors import BadInput, at, quoted
from ferment.core.files import atomic_write
from ferment.core.grid import BAND_CELLS, NOWHERE, Box, Topology, parse_size, parse_topology, whole
from ferment.core.growth import FARTHEST, LAST_GENERATION
from ferment.core.machine import require_memory
from ferment.core.model import Model
from ferment.core.simulation import Simulation
from ferment.formats.records import RecordReader, RecordWriter, is_container
from ferment.formats.text import read_file
from ferment.models import MODELS

VERSION = 1
SUFFIX = ".ferment"
LARGEST_HEADER = 1 << 26
LEAST_ROWS = 8  # in a band
LARGEST_BAND = 1 << 25  # cells, unless the least rows hold more
KEPT_BYTES = 1 << 26  # a smaller file is held in memory, so that Reset still works once it is overwritten


def write_snapshot(simulation: Simulation, path: Path, checkpoint: Mapping[str, Any] | None = None) -> None:
    """`checkpoint` adds to the header what a run needs in order to resume."""
    with atomic_write(path) as file:
        dump_snapshot(simulation, file, checkpoint)


def dump_snapshot(simulation: Simulation, file: IO[bytes], checkpoint: Mapping[str, Any] | None = None) -> None:
    engine, setup = simulation.engine, simulation.setup
    rows = max(LEAST_ROWS, BAND_CELLS // setup.size.width // 8 * 8)
    names = list(simulation.model.field_limits(setup.parameters))
    header = {
        "model": simulation.model.name,
        "size": setup.size,
        "topology": setup.topology,
        "origin": setup.origin,
        "max_size": setup.max_size,
        "seed": setup.seed,
        "generation": setup.generation,
        "parameters": setup.parameters.model_dump(),
        "memory": engine.memory(),
        "comments": simulation.comments,
        "fields": names,
        "rows": rows,
        "run": None,
        **(checkpoint or {}),
    }
    records = RecordWriter(file, VERSION)
    records.write(json.dumps(header).encode())
    for band in engine.box.bands(rows * setup.size.width):
        fields = engine.fields(band)
        for name in names:
            records.write(_to_planes(fields[name]))


def _to_planes(values: NDArray[Any]) -> bytes:
    depth = int(values.max()).bit_length()
    planes = [values] if depth == 1 else (values & 1 << bit != 0 for bit in range(depth))
    return b"".join(np.packbits(plane, axis=1, bitorder="little").tobytes() for plane in planes)


def _from_planes(data: bytes, band: Box, most: int) -> NDArray[Any]:
    values = np.zeros((band.height, band.width), np.uint8 if most < 256 else np.uint16)
    for bit, plane in enumerate(np.frombuffer(data, np.uint8).reshape(-1, band.height, (band.width + 7) // 8)):
        bits = np.unpackbits(plane, axis=1, count=band.width, bitorder="little")
        values |= bits.astype(values.dtype) << bit if bit else bits
    return values


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A file whose header has been read. Its cells are read, and checked, when they are wanted."""

    path: Path
    data: bytes | None  # the whole file, unless it is large
    header: dict[str, Any]
    model: Model[Any]
    setup: Setup

    @property
    def comments(self) -> tuple[str, ...]:
        return tuple(self.header["comments"])

    def bands(self) -> Iterator[tuple[Box, Fields]]:
        limits, size = self.model.field_limits(self.setup.parameters), self.setup.size
        band_cells = min(self.header["rows"], size.height) * size.width
        require_memory(4 * band_cells * len(limits), f"{self.path}: a row {size.width} cells long", "Free some.")
        with _records(self.path, self.data) as records:
            if json.loads(records.read(LARGEST_HEADER)) != self.header:
                raise BadInput(f"{self.path}: the file has changed since it was opened. Open it again.")
            for band in Box(0, 0, *size).bands(self.header["rows"] * size.width):
                fields, plane = {}, band.height * ((band.width + 7) // 8)
                for name, most in limits.items():
                    data = records.read(most.bit_length() * plane)
                    if len(data) % plane:
                        raise records.damaged(f"{name} has the wrong size at row {band.y}")
                    fields[name] = _from_planes(data, band, most)
                    if fields[name].max() > most:
                        raise records.damaged(f"{name} is above {most} near row {band.y}")
                yield band, fields
            records.finish()

    def pour(self, simulation: Simulation) -> None:
        for band, fields in self.bands():
            simulation.engine.restore(0, band.y, fields)
        simulation.engine.recall(self.header["memory"])

    def measure(self) -> tuple[Box, int]:
        """The world's bounds and population, found with no engine."""
        background, found, population = self.model.background(self.setup), NOWHERE, 0
        for band, fields in self.bands():
            cells = next(iter(fields.values()))
            population += int(np.count_nonzero(cells))
            if self.setup.topology == Topology.OPEN:
                found = found.union(Box.around(cells != background).moved(0, band.y))
        if self.setup.topology != Topology.OPEN:
            return Box(0, 0, *self.setup.size), population
        return found, population - background * (self.setup.size.area - found.size.area)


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
            header = json.loads(records.read(LARGEST_HEADER))
            with at(f"{path}: the snapshot's header"):
                return Snapshot(path, data, header, *_understand(header))
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            raise records.damaged("its header is not as it should be") from None


def _understand(header: dict[str, Any]) -> tuple[Model[Any], Setup]:
    if header["model"] not in MODELS:
        raise BadInput(f"this Ferment has no model {quoted(header['model'])}. Upgrade Ferment.")
    model, size, topology = MODELS[header["model"]], parse_size(header["size"]), parse_topology(header["topology"])
    model.check_grid(size, topology)
    far = 2 * FARTHEST * (topology == Topology.OPEN)
    x, y = (whole(number, "origin", -far, far) for number in header["origin"])
    setup = Setup(
        size,
        topology,
        whole(header["seed"], "seed", 0, LARGEST_SEED),
        model.parameters.checked(header["parameters"]),
        whole(header["generation"], "generation", 0, LAST_GENERATION),
        (x, y),
        whole(header["max_size"], "max_size", 1),
    )
    whole(header["rows"], "rows", 1, max(LEAST_ROWS, LARGEST_BAND // size.width))
    for name, most in model.memory_limits.items():
        whole(header["memory"][name], name, 0, most)
    fitting = header["fields"] == list(model.field_limits(setup.parameters))
    fitting &= header["memory"].keys() == model.memory_limits.keys()
    if not fitting or not all(isinstance(line, str) and line.startswith("#") for line in header["comments"]):
        raise ValueError
    return model, setup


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
