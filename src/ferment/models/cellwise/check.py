"""Refuses a cell model that could not run, or that would not come back the same from its text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ferment.core.errors import BadInput, quoted
from ferment.core.fields import Field
from ferment.core.legend import Ink
from ferment.core.parameters import Parameters
from ferment.models.cellwise.glsl import TYPES, has_function

if TYPE_CHECKING:
    from ferment.models.cellwise.model import CellModel

MOST_FIELDS = 16
MOST_STATES = 256
NAME = re.compile("[A-Za-z][A-Za-z0-9_]{0,63}")
GIVEN = ("at", "count", "count_within", "generation", "inside", "me", "place", "random", "size")


def check(model: "CellModel") -> None:
    """Reports the first fault, so each test may rely on those before it."""
    if fault := next(_faults(model), None):
        raise BadInput(f"{model.title}: {fault}.")


def _faults(model: "CellModel") -> Iterator[str]:
    for name in ("name", "fields", "code"):
        if not hasattr(model, name):
            yield f"it must set {name}"
    for name in ("fields", "steps"):
        if not isinstance(getattr(model, name), tuple | list):
            yield f"{name} must be a tuple. A tuple of one needs a comma"
    if not 1 <= len(model.stored) <= MOST_FIELDS or not model.steps:
        yield f"it must have from 1 to {MOST_FIELDS} stored fields, and a step"
    if model.fields[0].derived or model.fields[0].type == "int64":
        yield "the first field must be stored, and not int64"
    for field in model.stored:
        yield from (f"the field {quoted(field.name)} {fault}" for fault in _field_faults(field))
    yield from _parameter_faults(model.parameters)
    yield from _colour_faults(model)
    yield from _name_faults(model)
    for step in model.steps:
        if not has_function(model.code, step):
            yield f"its code lacks the function void {step}(inout Cell me)"


def _field_faults(field: Field) -> Iterator[str]:
    if field.type not in TYPES or (field.type == "uint8") != (2 <= len(field.states) <= MOST_STATES):
        yield f"must have 2 to {MOST_STATES} states, or the type int32, int64 or float32"
    if field != replace(field, strict=False, carriers=None, of_place=False):
        yield "cannot have strict, carriers or of_place, which are for models with engines of their own"
    least, most = field.limits
    if not _is_number(field.default, whole=not field.is_float) or not least <= field.default <= most:
        yield f"needs a plain {'float' if field.is_float else 'int'} from {least} to {most} as its default"
    if field.range and not (all(map(_is_number, field.range)) and field.range[0] < field.range[1]):
        yield "needs two plain numbers as its range, the smaller first"


def _parameter_faults(parameters: type[Parameters]) -> Iterator[str]:
    if parameters.fixed_point:
        yield "its parameters cannot be fixed_point"
    for name, declared in parameters.model_fields.items():
        if declared.annotation not in (int, float) or not declared.json_schema_extra:
            yield f"the parameter {quoted(name)} must be an int or a float, declared with setting()"
    for name, each in parameters.settings().items():
        numbers: list[Any] = [each.least, each.default, each.most]
        if not all(_is_number(number, whole=each.type is int) for number in numbers) or numbers != sorted(numbers):
            yield f"the parameter {quoted(name)} needs a least and a most, and a default between them, all of its type"


def _colour_faults(model: "CellModel") -> Iterator[str]:
    states = model.fields[0].states
    for state, ink in model.colours.items():
        if state not in states:
            yield f"there is a colour for {quoted(state)}, which is no state of the first field"
        if not isinstance(ink, Ink) or not all(re.fullmatch("[0-9a-fA-F]{6}", str(code)) for code in ink):
            yield f'the colour of {quoted(state)} must be like Ink(dark="ff7b29", light="d1420a")'


def _name_faults(model: "CellModel") -> Iterator[str]:
    """All of these names go into GLSL. Two fields may share a state, if it has the same number in both."""
    states = dict.fromkeys((state.upper(), n) for field in model.stored for n, state in enumerate(field.states))
    names = [*(field.name for field in model.fields), *model.parameters.settings(), *model.steps]
    for name, uses in Counter([*names, *(state for state, _ in states)]).items():
        if uses > 1 or not NAME.fullmatch(name):
            yield f"the name {quoted(name)} is used twice, or is no name in GLSL"
        if name in GIVEN:
            yield f"the name {quoted(name)} is one that its code is given. Choose another"


def _is_number(value: object, *, whole: bool = False) -> bool:
    return type(value) is int or (type(value) is float and not whole)
