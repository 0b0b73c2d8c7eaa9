"""A model's GLSL: its functions, and the text that is compiled.

Every change to the text keeps each line where it was, so that a driver's errors name lines of the user's own file.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ferment.core.errors import BadInput
from ferment.models.cellwise import names
from ferment.models.cellwise.header import Header

COMMENT = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)")
WORD = re.compile(r"(?m)^[ \t]*#[ \t]*(?:(?:pragma|extension).*|\w+)|\d[\w.]*|([A-Za-z_]\w*)")  # the last is a name
DEFINITION = re.compile(r"\b(\w+)\s++(\w+)\s*+\(([^(){};]*+)\)\s*+\{")
MACRO = re.compile(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)((?:\\\n|.)*)")
LOOP = re.compile(r"\b(for|while)\s*\(")
LOOPING = ("for", "while", "count_within", "partner")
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
        self.header = header
        self.file = file
        self.text = blanked(text[: header.length]) + COMMENT.sub(self._blank_comment, text[header.length :])
        self.closers = self._match_brackets()
        self.functions: dict[str, list[Function]] = {}
        for name, function in self._find_functions():
            self.functions.setdefault(name, []).append(function)
        self.has_start = "start" in self.functions
        self.colour = next((name for name in ("colour", "color") if name in self.functions), None)
        self.has_loops = any(map(self.loops_in, (*header.phases, "start")))
        self.given = self._given_names()

    def reaches(self, function: str, helper: str) -> bool:
        """Whether a function calls a helper, even by way of others."""
        return helper in self.given and helper in self.words_behind(function)

    def loops_in(self, function: str) -> bool:
        return not self.words_behind(function).isdisjoint(LOOPING)

    def translated(self) -> str:
        """With its own names set apart, and a guard in every loop."""
        return WORD.sub(self._rename, self._with_guards()).replace("@", "may_loop")

    # Reading it

    def _blank_comment(self, comment: re.Match[str]) -> str:
        if comment[0].startswith("/*") and not comment[0][2:].endswith("*/"):
            line = comment.string.count("\n", 0, comment.start()) + self.header.lines
            raise BadInput(f'{self.file}, line {line}: this comment never ends. Close it with "*/".')
        return blanked(comment[0])

    def _match_brackets(self) -> dict[int, int]:
        """Where each ( and { closes. What does not pair up is left to the driver, as #if may be the cause."""
        closers = {}
        open_ones: dict[str, list[int]] = {")": [], "}": []}
        for match in re.finditer(r"[(){}]", self.text):
            if match[0] in "({":
                open_ones[")" if match[0] == "(" else "}"].append(match.start())
            elif open_ones[match[0]]:
                closers[open_ones[match[0]].pop()] = match.start()
        return closers

    def _find_functions(self) -> Iterator[tuple[str, Function]]:
        """Macros count too, as they can call things."""
        found = [match for match in DEFINITION.finditer(self.text) if not names.GLSL.fullmatch(match[2])]
        for match, after in zip(found, [*found[1:], None], strict=False):
            end = min(self.closers.get(match.end() - 1, len(self.text)), after.start() if after else len(self.text))
            yield (
                match[2],
                Function(match[1], match[3].strip(), match.start(2), end, words_in(self.text[match.end() : end])),
            )
        for match in MACRO.finditer(self.text):
            yield match[1], Function("", "", match.start(1), match.end(), set(re.findall(r"\w+", match[2])))

    def words_behind(self, *words: str) -> set[str]:
        """With all that the functions among them use."""
        seen = set(words)
        waiting = list(words)
        while waiting:
            used = {word for each in self.functions.get(waiting.pop(), ()) for word in each.words}
            waiting += used - seen
            seen |= used
        return seen

    def _given_names(self) -> set[str]:
        yielding = {*names.YIELDING, *(EARLY_HELPERS.split() if self.header.is_early else ())}
        variables = re.findall(rf"\b(?:{names.TYPE}|struct)\s+(\w+)", self.text)
        taken = yielding & {*self.functions, *variables} | self.header.declared.keys()
        return {*names.GIVEN, *yielding} - taken

    # Changing it

    def _with_guards(self) -> str:
        """Each loop's condition becomes "@(LINE) && (CONDITION)"."""
        text = self.text
        insertions = []
        for loop in LOOP.finditer(text):
            first = loop.end()
            end = self.closers.get(first - 1, first)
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
        if name is None or name in self.given or (names.GLSL.fullmatch(name) and name not in self.header.declared):
            return word[0]
        return names.own(name)


def blanked(text: str) -> str:
    return re.sub(".", " ", text)


def words_in(body: str) -> set[str]:
    """Every word but a `total` that is only a variable."""
    return set(re.findall(r"\b(?!total\b(?!\s*\())\w+", body))
