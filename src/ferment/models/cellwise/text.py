"""A cell model as one text: its declarations in a comment, and then its GLSL. Snapshots hold this."""

import json
from typing import TYPE_CHECKING, Any

from pydantic import create_model

from ferment.core.fields import Field
from ferment.core.grid import parse_size
from ferment.core.legend import Ink
from ferment.core.parameters import Parameters, Setting, setting

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

OPENING, CLOSING = "/* ferment\n", "\n*/\n"
TYPE_NAMES = {"int32": "int", "int64": "int64", "float32": "float"}
PARAMETER_TYPES = {"int": int, "float": float}


def write(model: "CellModel") -> str:
    header = {
        "title": model.title,
        "about": model.story,
        "size": str(model.default_size),
        "fields": {field.name: _write_field(field, model) for field in model.stored},
        "parameters": {name: _write_parameter(each) for name, each in model.parameters.settings().items()},
        "phases": model.steps,
    }
    return OPENING + json.dumps(header).replace("*/", "*\\/") + CLOSING + model.code


def read(text: str) -> dict[str, Any]:
    """A CellModel's attributes. Raises ValueError, KeyError or TypeError if `write` did not make the text."""
    declarations, code = text.removeprefix(OPENING).split(CLOSING, 1)
    header = json.loads(declarations)
    parameters: dict[str, Any] = {name: _read_parameter(each) for name, each in header["parameters"].items()}
    states = {state: pair for each in header["fields"].values() for state, pair in each.get("states", {}).items()}
    return {
        "title": str(header["title"]),
        "story": str(header["about"]),
        "default_size": parse_size(header["size"]),
        "fields": tuple(_read_field(name, each) for name, each in header["fields"].items()),
        "parameters": create_model("Parameters", __base__=Parameters, **parameters),
        "steps": tuple(header["phases"]),
        "colours": {state: Ink(*(code.removeprefix("#") for code in pair)) for state, pair in states.items() if pair},
        "code": code,
    }


def _write_field(field: Field, model: "CellModel") -> dict[str, Any]:
    common = {"default": field.default, "help": field.help}
    if field.states:
        return {
            "states": {state: [f"#{code}" for code in model.colours.get(state, ())] for state in field.states}
        } | common
    return {"type": TYPE_NAMES[field.type], "range": field.range, **common}


def _read_field(name: str, declared: dict[str, Any]) -> Field:
    if "states" in declared:
        return Field(name, help=declared["help"], default=declared["default"], states=tuple(declared["states"]))
    dtype = {short: full for full, short in TYPE_NAMES.items()}[declared["type"]]
    return Field(name, dtype, _read_range(declared["range"]), declared["help"], declared["default"])


def _read_range(ends: list[float] | None) -> tuple[float, float] | None:
    if ends is None:
        return None
    least, most = map(float, ends)
    return least, most


def _write_parameter(each: Setting) -> dict[str, Any]:
    return {
        "type": each.type.__name__,
        "default": each.default,
        "range": [each.least, each.most],
        "help": each.help,
        "start": each.starting,
    }


def _read_parameter(declared: dict[str, Any]) -> tuple[type, Any]:
    least, most = declared["range"]
    declaration = setting(declared["default"], least, most, help=declared["help"], starting=declared["start"])
    return PARAMETER_TYPES[declared["type"]], declaration
