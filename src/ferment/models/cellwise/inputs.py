"""A model's *inputs*: the pictures and arrays that its code reads. Each is a parameter, and carries its file along."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL.Image import Image

from ferment.core.model.fields import Array
from ferment.core.model.parameters import Form, Setting
from ferment.core.search_path import Named, SearchPath
from ferment.models.cellwise.header.header import Header
from ferment.util import array_files
from ferment.util.errors import BadInput, at, printable, quoted
from ferment.util.paths import as_path, is_plain_file, real_path
from ferment.util.text import read_file

MAX_AXES = 3


class Input(Named):
    """Its `text` is the file itself, as `array_files.embedded` writes it."""

    _checked_as: object = None

    @classmethod
    def of_file(cls, name: str, data: bytes, path: Path | None = None) -> "Input":
        return cls.of(name, array_files.embedded(name, data), path)

    @classmethod
    def read(cls, name: str, path: Path) -> "Input":
        return cls.of_file(name, read_file(path, array_files.MAX_FILE_BYTES), path)

    @property
    def data(self) -> bytes:
        found = array_files.from_embedded(self.text)
        assert found
        return found[1]

    @cached_property
    def content(self) -> tuple[Array, bool]:
        """Its numbers, and whether the file is a picture."""
        data, name = self.data, printable(self)
        if array_files.is_picture(data):
            return array_files.read_picture(data, name), True
        if Path(name).suffix.lower() in array_files.PICTURE_SUFFIXES and not array_files.is_npy(data):
            raise BadInput(f"{name}: this is no picture, or its start is damaged. Save it again as PNG or JPEG.")
        return array_files.read_array(data, name), False

    @property
    def size_in_memory(self) -> int:
        """About how much memory it holds."""
        return len(self.text) + self.content[0].nbytes

    def data_for(self, name: str) -> bytes:
        """Its file's bytes, converted if another kind of name asks for that. Programs know a picture by its content."""
        values, _ = self.content
        suffix = Path(name).suffix.lower()
        if suffix == ".npy" and not array_files.is_npy(self.data):
            return array_files.as_npy(values)
        if suffix == ".csv" and array_files.is_npy(self.data) and values.ndim <= 2:
            rows = values.astype(np.float64).reshape(len(values), -1).tolist()
            return "".join(",".join(map(repr, row)) + "\n" for row in rows).encode()
        return self.data

    def pixels(self) -> Array:
        """It as a picture [y, x, 4]: uint8, or float32 from 0 to 1."""
        values, is_picture = self.content
        if is_picture:
            return values
        if values.ndim != 2 and values.shape[2:] not in ((1,), (3,), (4,)):
            cause = f"a picture is an array [y, x], [y, x, 3] or [y, x, 4], and this has the shape {values.shape}"
            raise BadInput(f"{printable(self)}: {cause}.")
        full = 1 if values.dtype.kind in "bf" else 255
        if values.min() < 0 or values.max() > full:
            cause = f"a picture of {values.dtype} runs from 0 to {full}, and this from {values.min()} to {values.max()}"
            raise BadInput(f"{printable(self)}: {cause}. Scale it to floats from 0 to 1.")
        pixels = np.full((*values.shape[:2], 4), full, np.float32 if full == 1 else np.uint8)
        channels = np.atleast_3d(values)
        pixels[..., : max(3, channels.shape[2])] = channels
        return pixels

    def numbers(self, axes: int | None) -> Array:
        """It as an array of so many axes, or of its own. One row or one column of a table can be read as one axis."""
        values, is_picture = self.content
        if is_picture:
            raise BadInput(f"{printable(self)}: this input is an array, and that file is a picture. Give .npy or .csv.")
        if axes == 1 and values.ndim == 2 and 1 in values.shape:
            return values.ravel()
        if not 1 <= values.ndim <= MAX_AXES or axes not in (None, values.ndim):
            wanted = f"the code reads it with {axes}" if axes else f"an input has from 1 to {MAX_AXES}"
            raise BadInput(f"{printable(self)}: its shape {values.shape} has {values.ndim} axes, and {wanted}.")
        return values

    def check(self, form: Form, axes: int | None) -> None:
        """Refuse it unless it can serve as a picture, or as an array of so many axes."""
        if (form, axes) != self._checked_as:  # every move of a slider checks all parameters
            self.pixels() if form is Form.PICTURE else self.numbers(axes)
            self._checked_as = form, axes

    def __getstate__(self) -> dict[str, Any]:
        return {"text": self.text, "path": self.path}


def inputs_in(values: Mapping[str, Any]) -> dict[str, Input]:
    return {name: value for name, value in values.items() if isinstance(value, Input)}


def read_declared(header: Header, folder: Path) -> dict[str, Input]:
    """Read the files that a header names."""
    found = {}
    for name, setting in header.inputs.items():
        with at(header.declared[name].place):
            found[name] = Input.read(setting.default, declared_path(setting, folder))
    return found


def declared_path(setting: Setting, folder: Path) -> Path:
    path = folder / str(setting.default)
    if not is_plain_file(path):
        raise BadInput(f"there is no file {printable(str(path))}. Put it there, or correct the name.")
    if not real_path(path).is_relative_to(real_path(folder)):  # a link in an archive could point at any file
        raise BadInput(f"{printable(str(path))} is a link to a file outside the model's folder. Copy that file in.")
    return path


def as_input(value: Any, setting: Setting, search_path: SearchPath) -> Input:
    """Return what a user gave for an input: a path, an array, a PIL image or an embedded file."""
    if isinstance(value, Input):
        return value
    if isinstance(value, str) and (found := array_files.from_embedded(value)):
        return Input.of(found[0], value)
    if isinstance(value, str | PathLike):
        path = as_path(value)
        beside = [folder / path for folder in search_path.folders]
        for candidate in filter(is_plain_file, beside if search_path.in_document else [path, *beside]):
            return Input.read(str(path), candidate)
        raise BadInput(f"there is no file {quoted(path)}.")
    if isinstance(value, Image) and setting.form is Form.PICTURE:
        value = array_files.read_picture(value, "the PIL image")
    return _of_array(value, setting)


def _of_array(value: Any, setting: Setting) -> Input:
    try:
        values = np.asarray(value)
    except ValueError:
        raise BadInput("its rows differ in length.") from None
    if values.dtype.kind not in "biuf" or not values.ndim:
        kind = "an array [y, x, 3] or a PIL image" if setting.form is Form.PICTURE else "an array of numbers"
        raise BadInput(f"give the path of a file or {kind}, not {quoted(value)}.")
    array_files.require_few(values.size, "the array")
    return Input.of_file("the array", array_files.as_npy(values))
