"""Proves from a model's code that a field never holds anything but one of its states. It then needs no fault log."""

from ferment.core.model.fields import Field
from ferment.models.cellwise.language.analysis import AnalysedCode
from ferment.models.cellwise.language.syntax import Expression, NodeKind, expressions_in
from ferment.models.cellwise.language.types import BOOL, Type


def keeps_to_states(program: AnalysedCode, field: Field) -> bool:
    """Whether every `Cell` in the code only ever gets a state there: a constant, or another cell's."""
    cell = program.environment.names["Cell"]
    assert isinstance(cell, Type) and cell.struct
    position = list(cell.struct.members).index(field.name)

    def is_field(part: Expression) -> bool:
        return part.kind is NodeKind.MEMBER and part.text == field.name and part.operands[0].type in (cell, None)

    def is_state(value: Expression) -> bool:
        waiting = [value]
        for part in waiting:  # which grows meanwhile
            if part.value is not None:
                if not all(0 <= number < len(field.states) for number in part.value):
                    return False
            elif part.kind in (NodeKind.CHOICE, NodeKind.GROUP):
                waiting += part.operands[-2:]
            elif part.kind is NodeKind.CALL and part.text == "int":
                if [each.type for each in part.operands] != [BOOL] or len(field.states) < 2:
                    return False
            elif not (is_field(part) and part.type):
                return False
        return True

    for part in expressions_in(*program.parts):
        if part.kind is NodeKind.CALL and part.type == cell and part.text == "Cell":
            is_safe = all(map(is_state, part.operands[position : position + 1]))
        else:
            is_write = any(is_field(_bare(each)) for each in _written_by(part))
            is_safe = not is_write or (part.text == "=" and is_state(part.operands[1]))
        if not is_safe:
            return False
    return True


def _written_by(part: Expression) -> list[Expression]:
    if part.assigns:
        return part.operands[:1]
    return [operand for function in part.callees for operand in function.written_operands(part)]


def _bare(part: Expression) -> Expression:
    """Without brackets, or the .x that GLSL 4.30 allows on a scalar."""
    while part.kind is NodeKind.GROUP or (part.kind is NodeKind.MEMBER and not part.type):
        part = part.operands[0]
    return part
