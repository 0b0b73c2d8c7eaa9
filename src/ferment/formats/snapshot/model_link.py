"""Where a snapshot's model file was, so that the window can still reload it. The snapshot never needs that file."""

from pathlib import Path
from typing import Any

from ferment.core.model.base import Model
from ferment.formats.snapshot.header import Header
from ferment.models.cellwise.files import is_built_in, model_name
from ferment.models.cellwise.model import SUFFIX, CellModel
from ferment.util.paths import format_suffix, is_plain_file, real_path, relative_path

KEY = "model_file"


def link_to(model: Model[Any], snapshot: Path) -> Header:
    """The key that the header of a snapshot at some path gets, if the model has a file of the user's."""
    if not model.path or is_built_in(model.path) or not is_plain_file(model.path):
        return {}
    return {KEY: relative_path(model.path, snapshot.parent)}


def linked(model: Model[Any], header: Header, snapshot: Path) -> Model[Any]:
    """Return a snapshot's model with the path of its file, if that is still there. Its text stays the stored one."""
    name = header.get(KEY)
    if not isinstance(model, CellModel) or not isinstance(name, str) or "\0" in name:
        return model
    path = snapshot.parent / name
    if model_name(path) != model.name or not is_plain_file(path) or format_suffix(real_path(path)) != SUFFIX:
        return model
    return model.at_path(real_path(path))
