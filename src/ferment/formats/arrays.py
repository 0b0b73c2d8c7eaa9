"""Saves a world's fields for numpy: the first as .npy, or all stored ones as .npz."""

import zipfile
from pathlib import Path
from typing import IO

import numpy as np

from ferment.core.model.fields import Field
from ferment.core.simulation.simulation import Simulation
from ferment.formats.patterns.export import Unfit
from ferment.geometry.grid import Box
from ferment.util.errors import warn
from ferment.util.files import atomic_write
from ferment.util.memory import amount
from ferment.util.paths import format_suffix

SUFFIXES = (".npy", ".npz")
MAX_OPEN_CELLS = 1 << 32  # in the box around an open world's cells, which may be nearly all empty


def is_array_file(path: Path) -> bool:
    return format_suffix(path) in SUFFIXES


def _covered(simulation: Simulation, path: Path) -> Box:
    """The box that a file's arrays cover. History's marks may lie beyond the live cells, and a .npz holds them."""
    return simulation.bounds if format_suffix(path) == ".npy" else simulation.extents.frame


def require_small(simulation: Simulation, path: Path) -> None:
    if simulation.is_open and (size := _covered(simulation, path).size).area > MAX_OPEN_CELLS:
        cause = f"an array of these {size} cells would pass the limit of {amount(MAX_OPEN_CELLS)}"
        raise Unfit(f"{cause}. Save them as .rle or .mc.")


def write_arrays(simulation: Simulation, path: Path) -> None:
    require_small(simulation, path)
    _write_file(simulation, path)
    if simulation.model.pattern_field and format_suffix(path) == ".npy":
        warn(f"{path}: this format holds only the live cells. To keep History's marks, use .npz or .rle.")


def _write_file(simulation: Simulation, path: Path) -> None:
    box = _covered(simulation, path)
    with atomic_write(path) as file:
        if format_suffix(path) == ".npy":
            _write_field(simulation, simulation.model.fields[0], box, file)
            return
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for field in simulation.model.stored:
                with archive.open(f"{field.name}.npy", "w", force_zip64=True) as member:
                    _write_field(simulation, field, box, member)


def _write_field(simulation: Simulation, field: Field, box: Box, file: IO[bytes]) -> None:
    """A band at a time, as `numpy.save` would want the whole grid in memory."""
    header = {"descr": field.dtype.str, "fortran_order": False, "shape": (*map(int, box.shape), *field.shape)}
    np.lib.format.write_array_header_1_0(file, header)
    for band in box.bands():
        file.write(simulation.reader.read(band, field.name).tobytes())
