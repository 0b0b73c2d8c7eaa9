"""Model files: recognising one, reading it, and the built-in ones."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from ferment.core.model.base import Model
from ferment.models.cellwise.cyclic import cyclic_text
from ferment.models.cellwise.header.reader import OPENING
from ferment.models.cellwise.inputs import inputs_in
from ferment.models.cellwise.model import SUFFIX, CellModel
from ferment.models.cellwise.shipped import stored_text
from ferment.util.errors import BadInput, suggest
from ferment.util.files import atomic_write, make_folder
from ferment.util.memory import amount
from ferment.util.paths import as_path, data_folder, format_suffix, is_file, is_plain_file
from ferment.util.text import FENCE, read_file, tidy, without_fences

MAX_FILE_BYTES = 1 << 18
OWN_WORDS = rb'(?:title|about|help)"?: [^,}\n]*'
MAIN_IMAGE = re.compile(rb"(?m)^[ \t]*void\s+mainImage\s*\(")  # of a Shadertoy buffer under any name
STARTER = "life-cells"


@cache
def built_in_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted((data_folder("config") / "models").glob(f"[!.]*{SUFFIX}"))}


def is_built_in(path: Path) -> bool:
    return path in built_in_models().values()


def is_model(path: Path, data: bytes) -> bool:
    if format_suffix(path) == SUFFIX or re.match(OPENING.encode(), without_fences(tidy(data[:4096], OWN_WORDS))):
        return True
    return bool(MAIN_IMAGE.search(data, 0, MAX_FILE_BYTES))


def model_text(path: Path, data: bytes | None = None) -> str:
    """Return a file's text, which is the same whatever encoding and line ends it was saved with."""
    data = read_file(path, MAX_FILE_BYTES) if data is None else data
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{path}: a model's file is limited to {amount(MAX_FILE_BYTES)}.")
    data = tidy(data, OWN_WORDS)
    return (without_fences(data) if FENCE.match(data.lstrip()) else data).decode()


def model_name(path: Path) -> str:
    return Path(re.sub(r"(?i)\.gz$", "", path.name)).stem


def read_model(path: Path, data: bytes | None = None, name: str | None = None) -> CellModel:
    name = name or model_name(path)
    return CellModel(name, (is_built_in(path) and stored_text(name)) or model_text(path, data), path)


def has_earlier_text(model: Model[Any]) -> bool:
    """Whether it is a built-in model as an earlier release had it."""
    return model.path is not None and is_built_in(model.path) and model.text != model_text(model.path)


def write_new_model(path: Path, text: str, parameters: Any = None) -> None:
    """Write a model as a new file. With `parameters`, its inputs go beside it, under the names in its header."""
    if os.path.lexists(path):
        raise BadInput(f"{path}: this is already there. Choose a new name.")
    inputs = inputs_in(parameters.as_dict()) if parameters else {}
    declared = {name: str(parameters.settings()[name].default) for name in inputs}
    files = {path.parent / declared[name]: each.data_for(declared[name]) for name, each in inputs.items()}
    for file, data in files.items():
        if os.path.lexists(file) and not (is_plain_file(file) and read_file(file) == data):
            raise BadInput(f"{file}: an input of the model needs this name, and it is taken. Choose another folder.")
    with atomic_write(path, text=True) as written:
        written.write(text)
    for file, data in files.items():
        if not os.path.lexists(file):
            make_folder(file.parent)
            with atomic_write(file) as written:
                written.write(data)


def find_model(name: str, folder: Path | None) -> CellModel:
    """Return the model that another file names: one in that file's folder, or else a built-in one."""
    path = as_path(name)
    if folder and is_file(folder / path):
        return read_model(folder / path)
    if built_in := built_in_models().get(name.lower().removesuffix(SUFFIX)):
        return read_model(built_in)
    if text := cyclic_text(name.removesuffix(SUFFIX)):
        return CellModel(name.removesuffix(SUFFIX), text)
    near = suggest(name, built_in_models())
    raise BadInput(
        f"there is no model file {folder / path if folder else path}. {near if '?' in near else ''}".rstrip()
    )
