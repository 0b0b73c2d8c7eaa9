"""The mistakes in a model's code that a driver would explain badly, or not see at all."""

from ferment.models.cellwise.code import arguments, shadertoy
from ferment.models.cellwise.code.helpers import STROKE
from ferment.models.cellwise.header.header import Header
from ferment.models.cellwise.header.shadertoy import MAIN_IMAGE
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
    *("interpolate", "convolve", "colour_of", "color_of", "gl_FragCoord", *shadertoy.READERS),
}
# A kernel's weights are worked out once, for all cells and generations.
NOT_IN_KERNELS = {*OF_A_CELL, "generation", "random_shared", "iFrame", "iTime"}
ONLY_IN_COLOUR = {"colour_of", "color_of"}
OF_ME = "Cell me"
CHANGES_ME = "inout Cell me"


def check(program: AnalysedCode, calls: CallGraph, header: Header, colour: str | None) -> dict[str, Function]:
    """Raise CodeError at the first mistake. Returns the entries, by name."""
    if header.is_shadertoy:
        shadertoy.refuse_missing(program)
    for statement in statements_in(*program.parts):
        _check_statement(program, statement)
    _check_globals(program, calls, header)
    entries = _find_entries(program, header, colour)
    for name, entry in entries.items():
        used = _given_behind(program, calls, entry, header)
        if name in header.counts and "total" in used:
            raise program.error(entry.at, f"{name} is a count, so it cannot use total().")
        if name in header.kernels and (wrong := used & NOT_IN_KERNELS):
            cause = f"{name} is a kernel, which is the same for all cells and steps, so it cannot use {min(wrong)}"
            raise program.error(entry.at, f"{cause}. Use its offset, parameters and inputs.")
        if name != colour and (wrong := used & ONLY_IN_COLOUR):
            raise program.error(entry.at, f"{min(wrong)} depends on the theme, so only colour can use it, not {name}.")
    for name in (*header.settings, *header.constants):
        if name in program.functions:
            cause = f"the name {quoted(name)} is used twice, here and on line {header.declared[name].line}."
            raise program.error(program.functions[name][0].at, cause)
    arguments.check(program, header)
    return entries


def _check_statement(program: AnalysedCode, statement: Statement) -> None:
    match statement:
        case Function(name="main") if not statement.arguments:
            raise program.error(statement.at, 'a model has no main. Write "void update(inout Cell me)" instead.')
        case Function(name=name) if any(map(_is_unknown_stroke, statement.arguments)):
            raise program.error(statement.at, f'{name} is a brush. Add "brushes: [{name}]" to the header.')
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
                if part.kind is NodeKind.MEMBER and part.operands[0].type == STROKE and not part.type:
                    raise program.error(part.at, f"a stroke has a weight and a motion, and no {quoted(part.text)}.")


def _is_unknown_stroke(argument: Declaration) -> bool:
    return argument.specifier.name == "Stroke" and not argument.variables[0].type


def _given_behind(program: AnalysedCode, calls: CallGraph, root: Statement, header: Header) -> set[str]:
    """The names of Ferment's that it uses, even by way of functions."""
    parts = expressions_in(*calls.reached_from([root]))
    return {part.text for part in parts if part.at in program.given_names} - header.declared.keys()


def _check_globals(program: AnalysedCode, calls: CallGraph, header: Header) -> None:
    """Refuse a global that uses the cell, as it gets its value before the shader knows which cell it is at."""
    declarations = program.globals
    everything = expressions_in(*calls.reached_from(declarations))
    if not any(part.at in program.given_names and part.text in OF_A_CELL for part in everything):
        return
    for variable in (variable for declaration in declarations for variable in declaration.variables):
        if variable.initialiser and (used := _given_behind(program, calls, variable.initialiser, header) & OF_A_CELL):
            raise program.error(variable.at, f"a global cannot use {min(used)}. Move it into a function.")


def _find_entries(program: AnalysedCode, header: Header, colour: str | None) -> dict[str, Function]:
    phases = [*header.phase_functions, *(["start"] if "start" in program.functions else [])]
    forms = {
        **dict.fromkeys([] if header.is_shadertoy else phases, (("void",), [CHANGES_ME])),
        **dict.fromkeys(header.counts, (("int", "bool", "float"), [OF_ME])),
        **dict.fromkeys(header.kernels, (("float",), ["vec2 offset"])),
        **dict.fromkeys(header.brushes, (("void",), [CHANGES_ME, "Stroke stroke"])),
        **dict.fromkeys([colour] if colour else [], (("vec3",), [OF_ME])),
    }
    entries = {name: _require(program, header, name, *form) for name, form in forms.items()}
    if header.is_shadertoy:  # where mainImage makes generation 0 too
        main = _require(program, header, MAIN_IMAGE, ("void",), ["out vec4 fragColor", "in vec2 fragCoord"])
        entries |= dict.fromkeys([MAIN_IMAGE, "start"], main)
    return entries


def _require(program: AnalysedCode, header: Header, name: str, results: tuple[str, ...], wanted: list[str]) -> Function:
    form = f'"{results[0]} {name}({", ".join(wanted)})"'
    form += ", or give a float" if "float" in results[1:] else ""
    found = [function for function in program.functions.get(name, ()) if function.body]
    if not found:
        near = suggest(name, program.functions.keys() - {name})
        entry = header.declared.get(name)
        advice = f" There is one called {near.removeprefix('Did you mean ')[:-1]}." if near.endswith("?") else ""
        raise CodeError(entry.line if entry else header.lines, f"the code lacks the function {form}.{advice}")
    for function in found:
        is_alike = len(function.arguments) == len(wanted) and all(map(_is_like, function.arguments, wanted))
        if is_alike and str(function.type) in results:
            return function
    raise program.error(found[0].at, f"{name} must have the form {form}.")


def _is_like(argument: Declaration, wanted: str) -> bool:
    """Whether an argument is as in "inout Cell me", apart from its name."""
    *qualifiers, kind, _ = wanted.split()
    written = argument.specifier.qualifiers & {"inout", "out"}
    is_passed_rightly = bool(written) if "out" in qualifiers else written == {"inout"} & set(qualifiers)
    return is_passed_rightly and str(argument.variables[0].type) == kind
