"""A model's GLSL: its functions, the mistakes that a driver would explain badly, and the text that is compiled.

Every change to the text keeps each line where it was, so that a driver's errors name lines of the user's own file.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ferment.core.errors import BadInput, quoted, suggest
from ferment.models.cellwise import names
from ferment.models.cellwise.header import Header

COMMENT = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)")
WORD = re.compile(r"(?m)^[ \t]*#[ \t]*(?:(?:pragma|extension).*|\w+)|\d[\w.]*|([A-Za-z_]\w*)")  # the last is a name
DEFINITION = re.compile(r"\b(\w+)\s++(\w+)\s*+\(([^(){};]*+)\)\s*+\{")
MACRO = re.compile(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)((?:\\\n|.)*)")
LOOP = re.compile(r"\b(for|while)\s*\(")
ASSIGNMENT = re.compile(r"\s*\.\s*\w+\s*([-+*/]?=(?!=)|\+\+|--)")
LOOPING = ("for", "while", "count_within", "partner")
OF_A_CELL = "at inside count count_within total place random random_at claim partner background"
CHANGES_CELL = r"inout\s+Cell\s+\w+"
READS_CELL = r"(const\s+)?(in\s+)?Cell\s+\w+"
EARLY_HELPERS = """
    total random_shared random_at ALL spread low_bits pick majority count_bits count_each bit_length lowest_bit wrap
    mix32 roll_column roll_row roll chance wide_product wide_less wide_up wide_down wide_quotient wraps dice_key
"""


class Function(NamedTuple):
    result: str
    arguments: str
    start: int
    end: int
    words: set[str]  # in its body


class Code:
    def __init__(self, text: str, header: Header, file: str) -> None:
        self._header = header
        self._file = file
        self._text = _blanked(text[: header.length]) + COMMENT.sub(self._blank_comment, text[header.length :])
        self._closers = self._match_brackets()
        self._functions: dict[str, list[Function]] = {}
        for name, function in self._find_functions():
            self._functions.setdefault(name, []).append(function)
        self.has_start = "start" in self._functions
        self.colour = next((name for name in ("colour", "color") if name in self._functions), None)
        self.has_loops = any(map(self.loops_in, (*header.phases, "start")))
        self._given = self._given_names()
        self._check_text()
        self._check_globals()
        self._check_functions()
        self._check_arguments()

    def reaches(self, function: str, helper: str) -> bool:
        """Whether a function calls a helper, even by way of others."""
        return helper in self._given and helper in self._words_behind(function)

    def loops_in(self, function: str) -> bool:
        return not self._words_behind(function).isdisjoint(LOOPING)

    def translated(self) -> str:
        """With its own names set apart, and a guard in every loop."""
        return WORD.sub(self._rename, self._with_guards()).replace("@", "may_loop")

    # Reading it

    def _blank_comment(self, comment: re.Match[str]) -> str:
        if comment[0].startswith("/*") and not comment[0][2:].endswith("*/"):
            line = comment.string.count("\n", 0, comment.start()) + self._header.lines
            raise BadInput(f'{self._file}, line {line}: this comment never ends. Close it with "*/".')
        return _blanked(comment[0])

    def _match_brackets(self) -> dict[int, int]:
        """Where each ( and { closes. What does not pair up is left to the driver, as #if may be the cause."""
        closers = {}
        open_ones: dict[str, list[int]] = {")": [], "}": []}
        for match in re.finditer(r"[(){}]", self._text):
            if match[0] in "({":
                open_ones[")" if match[0] == "(" else "}"].append(match.start())
            elif open_ones[match[0]]:
                closers[open_ones[match[0]].pop()] = match.start()
        return closers

    def _find_functions(self) -> Iterator[tuple[str, Function]]:
        """Macros count too, as they can call things."""
        found = [match for match in DEFINITION.finditer(self._text) if not names.GLSL.fullmatch(match[2])]
        for match, after in zip(found, [*found[1:], None], strict=False):
            end = min(self._closers.get(match.end() - 1, len(self._text)), after.start() if after else len(self._text))
            yield (
                match[2],
                Function(match[1], match[3].strip(), match.start(2), end, _calls(self._text[match.end() : end])),
            )
        for match in MACRO.finditer(self._text):
            yield match[1], Function("", "", match.start(1), match.end(), set(re.findall(r"\w+", match[2])))

    def _words_behind(self, *words: str) -> set[str]:
        """With all that the functions among them use."""
        seen = set(words)
        waiting = list(words)
        while waiting:
            used = {word for each in self._functions.get(waiting.pop(), ()) for word in each.words}
            waiting += used - seen
            seen |= used
        return seen

    def _given_names(self) -> set[str]:
        yielding = {*names.YIELDING, *(EARLY_HELPERS.split() if self._header.is_early else ())}
        variables = re.findall(rf"\b(?:{names.TYPE}|struct)\s+(\w+)", self._text)
        taken = yielding & {*self._functions, *variables} | self._header.declared.keys()
        return {*names.GIVEN, *yielding} - taken

    # Checking it

    def _error(self, place: int, cause: str) -> BadInput:
        line = self._text.count("\n", 0, place) + 1
        return BadInput(f"{self._file}, line {line}: {cause}")

    def _check_text(self) -> None:
        if match := re.search(r"(?m)^[ \t]*#[ \t]*(version|include|line)\b", self._text):
            raise self._error(match.start(), f"a model has no #{match[1]}. Remove this line.")
        if match := re.search(r"\bvoid\s+main\s*\(", self._text):
            raise self._error(match.start(), 'a model has no main. Write "void update(inout Cell me)" instead.')
        if match := re.search(r"[^\t-\r -~]|[@$`\"']", self._text):
            raise self._error(match.start(), f"GLSL has no {quoted(match[0])} (U+{ord(match[0]):04X}). Retype it.")
        if match := re.search(r"\bdiscard\b", self._text):
            raise self._error(match.start(), 'discard would lose the cell. To leave it as it is, write "return".')
        for call in re.finditer(r"\bat\s*\(", self._text):
            if ASSIGNMENT.match(self._text, self._closers.get(call.end() - 1, call.start()) + 1):
                raise self._error(
                    call.start(), "a cell can change only itself. To move an agent, use claim and partner."
                )
        if match := re.search(r"\buniform\b[^;=]*+;", self._text):
            raise self._error(match.start(), 'nothing sets this uniform. Declare it under "parameters:" instead.')

    def _check_globals(self) -> None:
        """A global gets its value before the shader knows which cell it is at."""
        outside = list(self._text)
        for function in chain(*self._functions.values()):
            outside[function.start : function.end] = ";" * (function.end - function.start)
        for match in re.finditer(r"=([^;]*+)", "".join(outside)):
            if helpers := sorted(self._words_behind(*_calls(match[1])) & self._given & set(OF_A_CELL.split())):
                raise self._error(match.start(), f"a global cannot use {helpers[0]}. Move it into a function.")

    def _check_functions(self) -> None:
        header = self._header
        for phase in (*header.phases, *(["start"] if self.has_start else [])):
            self._require(phase, "void", CHANGES_CELL, "inout Cell me")
        for count in header.counts:
            self._require(count, "int|bool", READS_CELL, "Cell me")
            if self.reaches(count, "total"):
                raise self._error(self._functions[count][0].start, f"{count} is a count, so it cannot use total().")
        if self.colour:
            self._require(self.colour, "vec3", READS_CELL, "Cell me")
        for name in (*(setting.name for setting in header.settings), *header.constants):
            if name in self._functions:
                cause = f"the name {quoted(name)} is used twice, here and on line {header.declared[name].line}."
                raise self._error(self._functions[name][0].start, cause)

    def _require(self, name: str, result: str, arguments: str, example: str) -> None:
        form = f'"{result.partition("|")[0]} {name}({example})"'
        found = self._functions.get(name)
        if not found:
            near = suggest(name, self._functions)
            entry = self._header.declared.get(name)
            line = entry.line if entry else self._header.lines
            advice = f" There is one called {near.removeprefix('Did you mean ')[:-1]}." if near.endswith("?") else ""
            raise BadInput(f"{self._file}, line {line}: the code lacks the function {form}.{advice}")
        if not any(re.fullmatch(result, each.result) and re.fullmatch(arguments, each.arguments) for each in found):
            raise self._error(found[0].start, f"{name} must have the form {form}.")

    def _check_arguments(self) -> None:
        """These helpers are macros that take a name."""
        fields = [field.name for field in self._header.fields]
        whole = [field.name for field in self._header.fields if field.type == "int32"]
        kinds = {
            "count": ("fields", fields),
            "count_within": ("fields", fields),
            "partner": ("int fields", whole),
            "total": ("counts", list(self._header.counts)),
        }
        without_macros = MACRO.sub(lambda macro: _blanked(macro[0]), self._text)
        for match in re.finditer(rf"\b({'|'.join(kinds)})\s*\(\s*([\w.]*)", without_macros):
            kind, choices = kinds[match[1]]
            if match[1] in self._given and match[2] not in choices:
                cause = f"{match[1]}() takes the name of one of the header's {kind}, not {quoted(match[2])}."
                raise self._error(match.start(), f"{cause} {suggest(match[2], choices) if choices else ''}".rstrip())

    # Changing it

    def _with_guards(self) -> str:
        """Each loop's condition becomes "@(LINE) && (CONDITION)"."""
        text = self._text
        insertions = []
        for loop in LOOP.finditer(text):
            first = loop.end()
            end = self._closers.get(first - 1, first)
            if loop[1] == "for":
                first = text.find(";", first, end) + 1
                end = text.find(";", first, end) if first else -1
            if text[first:end].strip() and end > first:
                insertions += [(first, " @(__LINE__) && ("), (end, ")")]
            elif loop[1] == "for" and end >= first:
                insertions.append((first, " @(__LINE__)"))
        pieces = []
        done = 0
        for place, words in sorted(insertions):
            pieces += [text[done:place], words]
            done = place
        lines = "".join([*pieces, text[done:]]).split("\n")
        return "\n".join(line.replace("@(__LINE__)", f"@({number}u)") for number, line in enumerate(lines, 1))

    def _rename(self, word: re.Match[str]) -> str:
        name = word[1]
        if name is None or name in self._given or (names.GLSL.fullmatch(name) and name not in self._header.declared):
            return word[0]
        return names.own(name)


def _blanked(text: str) -> str:
    return re.sub(".", " ", text)


def _calls(body: str) -> set[str]:
    """Every word but a `total` that is only a variable."""
    return set(re.findall(r"\b(?!total\b(?!\s*\())\w+", body))
