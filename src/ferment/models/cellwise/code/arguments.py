"""The arguments of helpers that take names, and those of inputs: their mistakes, and what they tell of the model."""

from collections.abc import Iterable
from typing import NamedTuple

from ferment.core.model.parameters import Form
from ferment.models.cellwise.header.header import Header
from ferment.models.cellwise.inputs import MAX_AXES
from ferment.models.cellwise.language.analysis import AnalysedCode
from ferment.models.cellwise.language.syntax import Expression, NodeKind, expressions_in
from ferment.util.errors import quoted, suggest

MAX_CONVOLUTIONS = 8  # Each takes one of a driver's few texture units.


class Convolution(NamedTuple):
    field: str
    kernel: str


def check(program: AnalysedCode, header: Header) -> None:
    sized = {call.operands[0] for call in program.helper_calls if call.text == "size_of" and call.operands}
    for part in expressions_in(*program.parts):
        if part.kind is NodeKind.NAME and part.text in header.inputs and not part.variable and part not in sized:
            arguments = "uv" if header.inputs[part.text].form is Form.PICTURE else "i, j"
            raise program.error(part.at, f"{part.text} is an input. Call it, as in {part.text}({arguments}).")
    named = _named_arguments(header)
    found: set[Convolution] = set()
    for call, helper in program.helper_calls.items():
        if call.text in header.inputs:
            _check_input(program, header, call)
        elif call.text in named:
            for number, (kind, choices) in enumerate(named[call.text]):
                _check_name(program, call, number, kind, choices)
            if len(call.operands) != helper.arguments:
                cause = f"{call.text}() takes {helper.arguments} arguments, and here has {len(call.operands)}."
                raise program.error(call.at, cause)
            found.update(convolutions([call]))
            if len(found) > MAX_CONVOLUTIONS:
                cause = f"a model may convolve {MAX_CONVOLUTIONS} pairs of a field and a kernel"
                raise program.error(call.at, f"{cause}. Join some fields into a vector.")


def convolutions(helper_calls: Iterable[Expression]) -> tuple[Convolution, ...]:
    calls = (call for call in helper_calls if call.text == "convolve")
    return tuple(dict.fromkeys(Convolution(call.operands[0].text, call.operands[1].text) for call in calls))


def input_axes(program: AnalysedCode, header: Header) -> dict[str, int]:
    """How many indices the code gives each array that it reads."""
    arrays = {name for name, setting in header.inputs.items() if setting.form is Form.ARRAY}
    return {call.text: len(call.operands) for call in program.helper_calls if call.text in arrays}


def _named_arguments(header: Header) -> dict[str, list[tuple[str, list[str]]]]:
    """For each helper, what its first arguments must name."""
    fields = header.fields
    any_field = "fields", [field.name for field in fields if not field.is_array]
    floats = "float or vector fields", [field.name for field in fields if field.is_float and not field.is_array]
    coloured = "fields", [field.name for field in fields]
    return {
        "count": [any_field],
        "count_within": [any_field],
        "partner": [("int fields", [field.name for field in fields if field.type == "int32" and not field.length])],
        "total": [("counts", list(header.counts))],
        "interpolate": [floats],
        "convolve": [floats, ("kernels", list(header.kernels))],
        "colour_of": [coloured],
        "color_of": [coloured],
        "size_of": [("inputs", list(header.inputs))],
    }


def _check_name(program: AnalysedCode, call: Expression, number: int, kind: str, choices: list[str]) -> None:
    operand = call.operands[number] if number < len(call.operands) else None
    written = "".join(token.text for token in program.tokens[operand.first : operand.last + 1]) if operand else ""
    if written not in choices:
        cause = f"{call.text}() takes the name of one of the header's {kind}, not {quoted(written)}."
        raise program.error(call.at, f"{cause} {suggest(written, choices) if choices else 'It has none.'}".rstrip())


def _check_input(program: AnalysedCode, header: Header, call: Expression) -> None:
    name = call.text
    kinds = [str(operand.type) for operand in call.operands if operand.type]
    if header.inputs[name].form is Form.PICTURE:
        if len(call.operands) != 1 or kinds not in ([], ["vec2"]):
            example = f"{name}((vec2(place) + 0.5) / vec2(size))"
            raise program.error(call.at, f"{name} is a picture, and takes a vec2 from 0 to 1, as in {example}.")
    elif not 1 <= len(call.operands) <= MAX_AXES or set(kinds) - {"int"}:
        raise program.error(call.at, f"{name} is an array, and takes an int for each axis, as in {name}(i, j).")
    else:
        first = next(each for each in program.helper_calls if each.text == name)
        if len(first.operands) != len(call.operands):
            there = f"{len(first.operands)} on line {program.tokens[first.at].line}"
            raise program.error(
                call.at, f"{name} has {len(call.operands)} indices here, and {there}. Give one for each axis."
            )
