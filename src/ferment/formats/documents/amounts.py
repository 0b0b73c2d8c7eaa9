"""A piece of a scenario or an event that gives one field its values: a table, a .npy file or a picture."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ferment.core.model.fields import Array, Field, parse_block
from ferment.util import array_files
from ferment.util.errors import BadInput, at, printable
from ferment.util.paths import as_path
from ferment.util.text import read_file

LUMA = np.array([0.299, 0.587, 0.114])  # how bright red, green and blue look


class FieldPiece(NamedTuple):
    field: str
    values: Array
    at: tuple[int, int] | None  # the top left, or None for the middle of the grid
    written_at: str = ""  # its file and line
    solid: bool = True  # whether its zeros are painted too


def read_amounts(written: str, folder: Path, field: Field) -> tuple[Array, list[Path]]:
    """Return the values in a file, which may be embedded, and the files that were read."""
    if found := array_files.from_embedded(written):
        return _values(found[1], printable(found[0]), field), []
    path = folder / as_path(written)
    return _values(read_file(path, array_files.MAX_FILE_BYTES), str(path), field), [path]


def as_file(field: str, values: Array) -> dict[str, str]:
    """The keys of a piece that `read_amounts` reads back as these values."""
    return {"field": field, "file": array_files.embedded(f"{field}.npy", array_files.as_npy(values))}


def _values(data: bytes, name: str, field: Field) -> Array:
    if array_files.is_picture(data):
        values = _of_picture(array_files.read_picture(data, name), name, field)
    else:
        values = array_files.read_array(data, name)
    with at(name):
        return parse_block(values, field)[0]


def _of_picture(pixels: Array, name: str, field: Field) -> Array:
    """Black, and what is transparent, is the foot of the field's range, and white is its top."""
    channels = pixels / (255 if pixels.dtype == np.uint8 else 1)
    if field.length and not (field.is_vector and field.length > 2):
        cause = f"a picture gives one number, or a colour for a vec3 or a vec4, and {field.name} holds {field.length}"
        raise BadInput(f"{name}: {cause}. Use a .npy file of the shape [y, x, {field.length}].")
    if field.length != 4:
        channels = channels[..., :3] * channels[..., 3:]
    shares = channels if field.length else channels @ LUMA
    least, most = field.range or (0, 1)
    values = least + (most - least) * shares
    return values if field.is_float else np.rint(values)
