"""The mistakes in a model's code that a driver would explain badly, or not see at all."""

import re
from itertools import chain

from ferment.core.errors import BadInput, quoted, suggest
from ferment.models.cellwise.code import MACRO, Code, blanked, words_in

ASSIGNMENT = re.compile(r"\s*\.\s*\w+\s*([-+*/]?=(?!=)|\+\+|--)")
OF_A_CELL = "at inside count count_within total place random random_at claim partner background"
CHANGES_CELL = r"inout\s+Cell\s+\w+"
READS_CELL = r"(const\s+)?(in\s+)?Cell\s+\w+"


def check(code: Code) -> None:
    _check_text(code)
    _check_globals(code)
    _check_functions(code)
    _check_arguments(code)


def _error(code: Code, place: int, cause: str) -> BadInput:
    line = code.text.count("\n", 0, place) + 1
    return BadInput(f"{code.file}, line {line}: {cause}")


def _check_text(code: Code) -> None:
    if match := re.search(r"(?m)^[ \t]*#[ \t]*(version|include|line)\b", code.text):
        raise _error(code, match.start(), f"a model has no #{match[1]}. Remove this line.")
    if match := re.search(r"\bvoid\s+main\s*\(", code.text):
        raise _error(code, match.start(), 'a model has no main. Write "void update(inout Cell me)" instead.')
    if match := re.search(r"[^\t-\r -~]|[@$`\"']", code.text):
        raise _error(code, match.start(), f"GLSL has no {quoted(match[0])} (U+{ord(match[0]):04X}). Retype it.")
    if match := re.search(r"\bdiscard\b", code.text):
        raise _error(code, match.start(), 'discard would lose the cell. To leave it as it is, write "return".')
    for call in re.finditer(r"\bat\s*\(", code.text):
        if ASSIGNMENT.match(code.text, code.closers.get(call.end() - 1, call.start()) + 1):
            raise _error(code, call.start(), "a cell can change only itself. To move an agent, use claim and partner.")
    if match := re.search(r"\buniform\b[^;=]*+;", code.text):
        raise _error(code, match.start(), 'nothing sets this uniform. Declare it under "parameters:" instead.')


def _check_globals(code: Code) -> None:
    """A global gets its value before the shader knows which cell it is at."""
    outside = list(code.text)
    for function in chain(*code.functions.values()):
        outside[function.start : function.end] = ";" * (function.end - function.start)
    for match in re.finditer(r"=([^;]*+)", "".join(outside)):
        if helpers := sorted(code.words_behind(*words_in(match[1])) & code.given & set(OF_A_CELL.split())):
            raise _error(code, match.start(), f"a global cannot use {helpers[0]}. Move it into a function.")


def _check_functions(code: Code) -> None:
    header = code.header
    for phase in (*header.phases, *(["start"] if code.has_start else [])):
        _require(code, phase, "void", CHANGES_CELL, "inout Cell me")
    for count in header.counts:
        _require(code, count, "int|bool", READS_CELL, "Cell me")
        if code.reaches(count, "total"):
            raise _error(code, code.functions[count][0].start, f"{count} is a count, so it cannot use total().")
    if code.colour:
        _require(code, code.colour, "vec3", READS_CELL, "Cell me")
    for name in (*(setting.name for setting in header.settings), *header.constants):
        if name in code.functions:
            cause = f"the name {quoted(name)} is used twice, here and on line {header.declared[name].line}."
            raise _error(code, code.functions[name][0].start, cause)


def _require(code: Code, name: str, result: str, arguments: str, example: str) -> None:
    form = f'"{result.partition("|")[0]} {name}({example})"'
    found = code.functions.get(name)
    if not found:
        near = suggest(name, code.functions)
        entry = code.header.declared.get(name)
        line = entry.line if entry else code.header.lines
        advice = f" There is one called {near.removeprefix('Did you mean ')[:-1]}." if near.endswith("?") else ""
        raise BadInput(f"{code.file}, line {line}: the code lacks the function {form}.{advice}")
    if not any(re.fullmatch(result, each.result) and re.fullmatch(arguments, each.arguments) for each in found):
        raise _error(code, found[0].start, f"{name} must have the form {form}.")


def _check_arguments(code: Code) -> None:
    """These helpers are macros that take a name."""
    fields = [field.name for field in code.header.fields]
    whole = [field.name for field in code.header.fields if field.type == "int32"]
    kinds = {
        "count": ("fields", fields),
        "count_within": ("fields", fields),
        "partner": ("int fields", whole),
        "total": ("counts", list(code.header.counts)),
    }
    without_macros = MACRO.sub(lambda macro: blanked(macro[0]), code.text)
    for match in re.finditer(rf"\b({'|'.join(kinds)})\s*\(\s*([\w.]*)", without_macros):
        kind, choices = kinds[match[1]]
        if match[1] in code.given and match[2] not in choices:
            cause = f"{match[1]}() takes the name of one of the header's {kind}, not {quoted(match[2])}."
            raise _error(code, match.start(), f"{cause} {suggest(match[2], choices) if choices else ''}".rstrip())
