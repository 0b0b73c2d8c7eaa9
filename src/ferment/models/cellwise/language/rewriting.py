"""Writes the code out for a driver, with all that GLSL leaves undefined made definite.

    while (more())       while (may_loop(7u) && (more()))
    a % b, a %= b        remainder_of(a, b), reduce_by(a, b)
    float glow;          float glow = float(0);                    also `out` arguments, and a missing `return`

No token leaves its line, so a driver's errors name lines of the user's own file.
"""

from collections.abc import Callable
from typing import NamedTuple

from ferment.models.cellwise.language import constants, types
from ferment.models.cellwise.language.analysis import AnalysedCode
from ferment.models.cellwise.language.syntax import (
    BlockStatement,
    Brackets,
    Branches,
    Declaration,
    Expression,
    Function,
    Jump,
    LoopStatement,
    Specifier,
    statements_in,
)
from ferment.models.cellwise.language.types import Type

# These are in shaders/cellwise/remainder.glsl.
REMAINDERS = {"%": "remainder_of", "%=": "reduce_by"}
NOT_OURS_TO_SET = {"const", "uniform", "in", "out", "attribute", "varying"}
WRAPPER = "do do {", "} while (never); while (never);"
MAX_ELSE_IFS = 8  # that are left nested. llvmpipe takes wrong branches from about 80 levels on.
MAX_CONSTRUCTED_WORDS = 64  # a larger variable is zeroed by a loop, which compiles far sooner


class LoopPlan(NamedTuple):
    rolled: set[LoopStatement]  # that no driver may unroll
    wrapped: set[LoopStatement]  # that go inside two loops of one turn, so that llvmpipe looks at each on its own


class TokenEdits:
    """The tokens' texts, and what is put before and after each."""

    def __init__(self, program: AnalysedCode, spell: Callable[[int], str]) -> None:
        self._lines = [token.line for token in program.tokens]
        self._texts = [spell(at) if token.kind == "name" else token.text for at, token in enumerate(program.tokens)]

    def prepend(self, at: int, text: str) -> None:
        self._texts[at] = f"{text} {self._texts[at]}"

    def append(self, at: int, text: str) -> None:
        self._texts[at] += f" {text}"

    def replace(self, first: int, last: int, text: str) -> None:
        self._texts[first : last + 1] = [text] + [""] * (last - first)

    def text(self) -> str:
        pieces = []
        line = 1
        for text, its_line in zip(self._texts, self._lines, strict=True):
            pieces += ["\n" * (its_line - line) or " ", text]
            line = max(line, its_line)
        return "".join(pieces) + "\n"


def choose_zeroing(program: AnalysedCode) -> None:
    """Flag the variables that get zeros as their initialiser. The other ones that have none get a loop."""
    statements = list(statements_in(*program.parts))
    own_statements = {part for block in statements if isinstance(block, BlockStatement) for part in block.statements}
    for declaration in statements:
        if not isinstance(declaration, Declaration) or declaration.specifier.qualifiers & NOT_OURS_TO_SET:
            continue
        loop_can_follow = declaration in own_statements or declaration in program.parts
        for variable in reversed(declaration.variables):
            if variable.initialiser:
                loop_can_follow = loop_can_follow and variable.initialiser.value is not None  # else it may read them
            elif variable.type and not variable.is_redeclared:
                variable.is_zeroed_by_loop = loop_can_follow and variable.type.words > MAX_CONSTRUCTED_WORDS
                variable.is_zeroed_by_constructor = not variable.is_zeroed_by_loop


class Rewriter:
    def __init__(
        self, program: AnalysedCode, edits: TokenEdits, member_name: Callable[[str], str], loops: LoopPlan
    ) -> None:
        self._program = program
        self._edits = edits
        self._member_name = member_name
        self._loops = loops
        self._global_loops: list[str] = []

    def rewrite(self) -> None:
        """Inner parts come first, so that what is put around a part is outside all that was put within it."""
        global_parts = set(self._program.parts)
        for statement in reversed(list(statements_in(*self._program.parts))):
            match statement:
                case Expression():
                    for part in statement.walk():
                        self._expression(part)
                case Declaration():
                    self._declaration(statement, is_global=statement in global_parts)
                case LoopStatement():
                    self._guard(statement)
                case Branches() if len(statement.conditions) > MAX_ELSE_IFS:
                    self._flatten(statement)
                case Function():
                    self._function(statement)
        self._edits.append(-1, f"void zero_globals() {{ {' '.join(self._global_loops)} }}")

    def _expression(self, part: Expression) -> None:
        self._write_length(part.brackets)
        if part.text not in REMAINDERS or not part.type or not part.type.is_integer:
            return
        left, right = part.operands
        if part.value is not None:  # a call would be no constant expression
            self._edits.replace(part.first, part.last, constants.as_glsl(part.value, part.type))
        elif left.type and right.type and types.of_operator(part.text[0], left.type, right.type) == part.type:
            for operand in (left, right):
                if operand.type != part.type:  # a scalar beside a vector
                    self._edits.prepend(operand.first, f"{part.type}(")
                    self._edits.append(operand.last, ")")
            self._edits.prepend(part.first, f"{REMAINDERS[part.text]}(")
            self._edits.replace(part.at, part.at, ",")
            self._edits.append(part.last, ")")

    def _guard(self, loop: LoopStatement) -> None:
        guard = f"may_loop({self._program.tokens[loop.at].line}u)"
        if loop.test:
            self._edits.prepend(loop.test.first, f"{guard} && ((")
            self._edits.append(loop.test.last, ") || never)" if loop in self._loops.rolled else "))")
        else:
            self._edits.prepend(loop.after_condition, guard)
        if loop in self._loops.wrapped:
            self._edits.prepend(loop.first, WRAPPER[0])
            self._edits.append(loop.last, WRAPPER[1])

    def _flatten(self, branches: Branches) -> None:
        """`if (a) A else if (b) B else C` becomes a row of `if`s, each of which asks whether one has been taken."""
        self._edits.prepend(branches.conditions[0].first - 2, "{ bool taken = false;")
        for condition in branches.conditions:
            self._edits.prepend(condition.first, "!taken && (taken = (")
            self._edits.append(condition.last, "))")
        for condition in branches.conditions[1:]:
            self._edits.replace(condition.first - 3, condition.first - 3, "")
        if branches.last_else:
            self._edits.replace(branches.last_else, branches.last_else, "if (!taken)")
        self._edits.append(branches.last, "}")

    # First values

    def _declaration(self, declaration: Declaration, *, is_global: bool) -> None:
        self._specifier(declaration.specifier)
        for variable in declaration.variables:
            self._write_length(variable.brackets)
            kind = variable.type
            if not kind:
                continue
            brackets = variable.brackets or declaration.specifier.brackets
            if brackets and not brackets.length and kind.length and not variable.is_redeclared:
                self._edits.replace(brackets.first, brackets.last, "")
                self._edits.append(variable.at, f"[{kind.length}]")
            if variable.is_zeroed_by_constructor:
                self._edits.append(variable.last, f"= {kind.zero()}")
            elif variable.is_zeroed_by_loop:
                loop = self._zeroing(self._member_name(variable.name), kind)
                if is_global:
                    self._global_loops.append(loop)
                else:
                    self._edits.append(declaration.variables[-1].last + 1, loop)

    def _function(self, function: Function) -> None:
        self._specifier(function.result)
        for argument in function.arguments:
            self._specifier(argument.specifier)
            self._write_length(argument.variables[0].brackets)
        if not function.body:
            return
        for argument in function.arguments:
            variable = argument.variables[0]
            if argument.specifier.qualifiers & {"in", "out"} == {"out"} and variable.type and variable.name:
                self._edits.append(function.body.first, self._zeroing(self._member_name(variable.name), variable.type))
        returns = [each for each in statements_in(function.body) if isinstance(each, Jump) and each.result]
        # With no return at all it is a mistake, which the driver reports.
        if function.type and returns and function.body.statements[-1] not in returns:
            self._edits.prepend(function.body.last, f"return {function.type.zero()};")

    def _zeroing(self, target: str, kind: Type, depth: int = 0) -> str:
        """Statements that set it to zeros."""
        if kind.words <= MAX_CONSTRUCTED_WORDS:
            return f"{target} = {kind.zero()};"
        if kind.length and kind.element:
            index = f"index{depth}"
            body = self._zeroing(f"{target}[{index}]", kind.element, depth + 1)
            return f"for (int {index} = 0; {index} < {kind.length}; {index}++) {{ {body} }}".join(WRAPPER)
        members = kind.struct.members.items() if kind.struct else ()
        return " ".join(self._zeroing(f"{target}.{self._member_name(name)}", each, depth) for name, each in members)

    # Types

    def _specifier(self, specifier: Specifier) -> None:
        self._write_length(specifier.brackets)
        if specifier.members is None:
            return
        if not specifier.name:
            self._edits.replace(specifier.at, specifier.at, f"struct {self._program.structs[specifier.at].name}")
        for member in specifier.members:
            self._specifier(member.specifier)
            for variable in member.variables:
                self._write_length(variable.brackets)

    def _write_length(self, brackets: Brackets | None) -> None:
        """Write an array's length as a number, so that the driver cannot come to another than the one checked."""
        if brackets and brackets.length and brackets.length.value is not None:
            self._edits.replace(brackets.first, brackets.last, f"[{int(brackets.length.value[0])}]")
