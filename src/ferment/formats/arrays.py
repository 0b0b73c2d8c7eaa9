"""Saves a world's fields for numpy: the first as .npy, or all stored ones as .npz."""

import zipfile
from pathlib import Path
from typing import IO

import numpy as np

from ferment.core.model.fields import Field
from ferment.core.simulation.simulation import Simulation
from ferment.formats.patterns.export import Unfit
from ferment.util.errors import warn
from ferment.util.files import atomic_write
from ferment.util.memory import amount
from ferment.util.paths import format_suffix

SUFFIXES = (".npy", ".npz")
MAX_OPEN_CELLS = 1 << 32  # in the box around an open world's cells, which may be nearly all empty


def is_array_file(path: Path) -> bool:
    return format_suffix(path) in SUFFIXES


def require_small(simulation: Simulation) -> None:
    if simulation.is_open and simulation.bounds.size.area > MAX_OPEN_CELLS:
        cause = f"an array of these {simulation.bounds.size} cells would pass the limit of {amount(MAX_OPEN_CELLS)}"
        raise Unfit(f"{cause}. Save them as .rle or .mc.")


def write_arrays(simulation: Simulation, path: Path) -> None:
    require_small(simulation)
    _write_file(simulation, path)
    if simulation.model.pattern_field and format_suffix(path) == ".npy":
        warn(f"{path}: this format holds only the live cells. To keep History's marks, use .rle.")
    elif simulation.model.pattern_field and not simulation.bounds.holds(simulation.extents.occupied):
        warn(f"{path}: the arrays leave out the marks beyond the box of the live cells. To keep those, use .rle.")


def _write_file(simulation: Simulation, path: Path) -> None:
    with atomic_write(path) as file:
        if format_suffix(path) == ".npy":
            _write_field(simulation, simulation.model.fields[0], file)
            return
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for field in simulation.model.stored:
                with archive.open(f"{field.name}.npy", "w", force_zip64=True) as member:
                    _write_field(simulation, field, member)


def _write_field(simulation: Simulation, field: Field, file: IO[bytes]) -> None:
    """A band at a time, as `numpy.save` would want the whole grid in memory."""
    bounds = simulation.bounds
    header = {"descr": field.dtype.str, "fortran_order": False, "shape": (*map(int, bounds.shape), *field.shape)}
    np.lib.format.write_array_header_1_0(file, header)
    for band in bounds.bands():
        file.write(simulation.reader.read(band, field.name).tobytes())
