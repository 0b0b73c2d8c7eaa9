"""The mistakes in a model's code that a driver would explain badly, or not see at all."""

from ferment.models.cellwise.header.reader import Header
from ferment.models.cellwise.language.analysis import AnalysedCode, root_of
from ferment.models.cellwise.language.calls import CallGraph
from ferment.models.cellwise.language.parser import unset_uniform
from ferment.models.cellwise.language.syntax import (
    Declaration,
    Expression,
    Function,
    Jump,
    NodeKind,
    Statement,
    expressions_in,
    statements_in,
)
from ferment.models.cellwise.language.tokens import CodeError
from ferment.util.errors import quoted, suggest

OF_A_CELL = {
    *("at", "inside", "count", "count_within", "total", "place"),
    *("random", "random_at", "claim", "partner", "background"),
}


def check(program: AnalysedCode, calls: CallGraph, header: Header, colour: str | None) -> dict[str, Function]:
    """Raise CodeError at the first mistake. Returns the entries: the phases, the counts, `start` and `colour`."""
    for statement in statements_in(*program.parts):
        _check_statement(program, statement)
    _check_globals(program, calls)
    entries = _find_entries(program, header, colour)
    for count in header.counts:
        if "total" in _given_behind(program, calls, entries[count]):
            raise program.error(entries[count].at, f"{count} is a count, so it cannot use total().")
    for name in (*(setting.name for setting in header.settings), *header.constants):
        if name in program.functions:
            cause = f"the name {quoted(name)} is used twice, here and on line {header.declared[name].line}."
            raise program.error(program.functions[name][0].at, cause)
    _check_arguments(program, header)
    return entries


def _check_statement(program: AnalysedCode, statement: Statement) -> None:
    match statement:
        case Function(name="main") if not statement.arguments:
            raise program.error(statement.at, 'a model has no main. Write "void update(inout Cell me)" instead.')
        case Jump(keyword="discard"):
            raise program.error(statement.at, 'discard would lose the cell. To leave it as it is, write "return".')
        case Declaration() if "uniform" in statement.specifier.qualifiers:
            if not any(variable.initialiser for variable in statement.variables):
                raise unset_uniform(program.tokens[statement.specifier.at].line)
        case Expression():
            for part in statement.walk():
                if part.assigns and (target := root_of(part.operands[0])).text == "at" and target.kind is NodeKind.CALL:
                    cause = "a cell can change only itself. To move an agent, use claim and partner."
                    raise program.error(target.at, cause)


def _given_behind(program: AnalysedCode, calls: CallGraph, root: Statement) -> set[str]:
    """The given names that it uses, even by way of functions."""
    return {part.text for part in expressions_in(*calls.reached_from([root])) if part.at in program.given_names}


def _check_globals(program: AnalysedCode, calls: CallGraph) -> None:
    """Refuse a global that uses the cell, as it gets its value before the shader knows which cell it is at."""
    declarations = program.globals
    everything = expressions_in(*calls.reached_from(declarations))
    if not any(part.at in program.given_names and part.text in OF_A_CELL for part in everything):
        return
    for variable in (variable for declaration in declarations for variable in declaration.variables):
        if variable.initialiser and (used := _given_behind(program, calls, variable.initialiser) & OF_A_CELL):
            raise program.error(variable.at, f"a global cannot use {min(used)}. Move it into a function.")


def _find_entries(program: AnalysedCode, header: Header, colour: str | None) -> dict[str, Function]:
    phases = [*header.phases, *(["start"] if "start" in program.functions else [])]
    forms = {
        **dict.fromkeys(phases, (("void",), "inout Cell me")),
        **dict.fromkeys(header.counts, (("int", "bool"), "Cell me")),
        **dict.fromkeys([colour] if colour else [], (("vec3",), "Cell me")),
    }
    return {name: _require(program, header, name, *form) for name, form in forms.items()}


def _require(program: AnalysedCode, header: Header, name: str, results: tuple[str, ...], argument: str) -> Function:
    form = f'"{results[0]} {name}({argument})"'
    found = [function for function in program.functions.get(name, ()) if function.body]
    if not found:
        near = suggest(name, program.functions.keys() - {name})
        entry = header.declared.get(name)
        advice = f" There is one called {near.removeprefix('Did you mean ')[:-1]}." if near.endswith("?") else ""
        raise CodeError(entry.line if entry else header.lines, f"the code lacks the function {form}.{advice}")
    for function in found:
        if str(function.type) in results and list(map(str, function.argument_types)) == ["Cell"]:
            written = function.arguments[0].specifier.qualifiers & {"inout", "out"}
            if written == {"inout"} & set(argument.split()):
                return function
    raise program.error(found[0].at, f"{name} must have the form {form}.")


def _check_arguments(program: AnalysedCode, header: Header) -> None:
    """Check the calls of those helpers that take the name of a field or a count."""
    fields = [field.name for field in header.fields]
    whole = [field.name for field in header.fields if field.type == "int32"]
    kinds = {
        "count": ("fields", fields),
        "count_within": ("fields", fields),
        "partner": ("int fields", whole),
        "total": ("counts", list(header.counts)),
    }
    for call, helper in program.helper_calls.items():
        if call.text not in kinds:
            continue
        kind, choices = kinds[call.text]
        first = call.operands[0] if call.operands else None
        written = "".join(token.text for token in program.tokens[first.first : first.last + 1]) if first else ""
        if written not in choices:
            cause = f"{call.text}() takes the name of one of the header's {kind}, not {quoted(written)}."
            raise program.error(call.at, f"{cause} {suggest(written, choices) if choices else ''}".rstrip())
        if len(call.operands) != helper.arguments:
            cause = f"{call.text}() takes {helper.arguments} arguments, and here has {len(call.operands)}."
            raise program.error(call.at, cause)
