"""Files of amounts: pictures, numpy's .npy and tables of numbers. Each is known by its content."""

import base64
import binascii
import io
import math
import re
from tokenize import TokenError
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ferment.util.errors import BadInput, quoted
from ferment.util.pictures import SIGNATURE, opened_picture
from ferment.util.table_rows import COMMENT, SEPARATOR_HINT, split_row
from ferment.util.text import tidy

MAX_NUMBERS = 1 << 24  # or pixels, in one file: a square of 4096
MAX_FILE_BYTES = 1 << 25
ARRAY_SUFFIXES = (".npy", ".csv")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".ppm", ".pgm", ".pbm")
EMBEDDED = re.compile(r"data:([^;]*);base64,")


def is_picture(data: bytes) -> bool:
    return bool(re.match(SIGNATURE, data))


def is_npy(data: bytes) -> bool:
    return data.startswith(np.lib.format.MAGIC_PREFIX)


def read_picture(data: bytes | Image.Image, name: str) -> NDArray[Any]:
    """Return the pixels [y, x, 4], the way up that a viewer shows them: as uint8, or if finer as floats from 0 to 1."""
    with opened_picture(data, name, MAX_NUMBERS) as opened:
        picture = ImageOps.exif_transpose(opened) or opened
        if picture.mode.startswith(("I", "F")):  # greys that `convert` would clip
            greys = np.asarray(picture, np.float32) / (1 if picture.mode == "F" else 0xFFFF)
            return np.dstack([greys, greys, greys, np.ones_like(greys)])
        return np.asarray(picture.convert("RGBA"))


def read_array(data: bytes, name: str) -> NDArray[Any]:
    """Return the finite numbers of a .npy file or a table."""
    if data.startswith(b"PK\3\4"):
        raise BadInput(f"{name}: this is an archive, such as .npz. Save one of its arrays as .npy.")
    values = _read_npy(data, name) if is_npy(data) else _read_table(data, name)
    if not values.size:
        raise BadInput(f"{name}: it holds no numbers.")
    wrong = ~(abs(values.astype(np.float64)) <= np.finfo(np.float32).max)
    if wrong.any():
        place = [int(index) for index in np.unravel_index(np.argmax(wrong), wrong.shape)]
        raise BadInput(f"{name}: its number at {place} is {values[tuple(place)]}, and all must be finite as float32.")
    return values


def as_npy(values: NDArray[Any]) -> bytes:
    np.save(file := io.BytesIO(), values, allow_pickle=False)
    return file.getvalue()


def embedded(name: str, data: bytes) -> str:
    """Return a file as a text, which can stand wherever its name can."""
    return f"data:{quote(name, errors='replace')};base64,{base64.b64encode(data).decode()}"


def from_embedded(text: str) -> tuple[str, bytes] | None:
    """Return the name and the bytes of what `embedded` made, or None for any other text."""
    if not (start := EMBEDDED.match(text)):
        return None
    try:
        return unquote(start[1]), base64.b64decode(text[start.end() :])
    except (binascii.Error, ValueError):
        raise BadInput(f"the copy of {quoted(unquote(start[1]))} that stands here is damaged.") from None


def _read_npy(data: bytes, name: str) -> NDArray[Any]:
    file = io.BytesIO(data)
    try:
        is_first_version = np.lib.format.read_magic(file) == (1, 0)
        read_header = np.lib.format.read_array_header_1_0 if is_first_version else np.lib.format.read_array_header_2_0
        shape, _, dtype = read_header(file)  # first, as loading allocates all that the header asks for
        if dtype.kind not in "biuf":
            raise BadInput(f"{name}: it holds values of the type {dtype}. Save an array of real numbers.")
        require_few(math.prod(shape), name)
        return np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, EOFError, OverflowError, SyntaxError, TokenError):
        raise BadInput(f"{name}: this .npy file is damaged or cut short. Save or copy it again.") from None


def _read_table(data: bytes, name: str) -> NDArray[np.float64]:
    rows: list[NDArray[np.float64]] = []
    for number, text in enumerate(io.BytesIO(tidy(data, b"#.*")), 1):
        line = text.strip(b" \n")  # tabs at its ends are empty entries
        if COMMENT.match(line) or (not rows and SEPARATOR_HINT.fullmatch(line)) or not line.strip():
            continue
        entries = split_row(line, empty=b"")
        if len(entries) > 1 and not entries[-1]:  # many programs end each row with a separator
            del entries[-1]
        if not entries:  # a line with only a bracket
            continue
        require_few((len(rows) + 1) * len(entries), name)
        rows.append(np.array([_number(entry, name, number) for entry in entries]))
        if len(entries) != len(rows[0]):
            cause = f"this row has {len(entries):,} numbers, and the first has {len(rows[0]):,}"
            raise BadInput(f"{name}, line {number}: {cause}.")
    return np.array(rows)


def _number(entry: bytes, name: str, line: int) -> float:
    try:
        number = float(entry.replace(b",", b"."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        cause = f"{quoted(entry.decode(errors='replace'))} is not a finite number" if entry else "an entry is empty"
        raise BadInput(f"{name}, line {line}: {cause}. A table of amounts holds only numbers, with no headings.")
    return number


def require_few(numbers: int, name: str) -> None:
    if numbers > MAX_NUMBERS:
        raise BadInput(f"{name}: it has more than {MAX_NUMBERS:,} numbers, which is the limit.")
