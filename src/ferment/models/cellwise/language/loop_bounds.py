"""The most turns that each loop can take, where that does not depend on the cells.

Some variables can have only a few values: constants, parameters, what is worked out from those and never changed, and
the counters of `for` loops. A loop's header is run here for each combination of the values that it uses.
"""

import math
from collections.abc import Iterable, Mapping
from itertools import product

from ferment.core.model.fields import Array
from ferment.models.cellwise.language import constants, types
from ferment.models.cellwise.language.analysis import AnalysedCode
from ferment.models.cellwise.language.calls import CallGraph
from ferment.models.cellwise.language.syntax import (
    Declaration,
    Expression,
    LoopStatement,
    NodeKind,
    Variable,
    expressions_in,
    statements_in,
)

MAX_COMBINATIONS = 256  # of values, for one expression or loop
MAX_TRIED_TURNS = 1024  # of one loop, in all combinations together
MAX_EVALUATIONS = 40_000  # of operators, in the whole code. What is left after that has no bound.

Values = dict[Variable, Array]


class LoopBounds:
    def __init__(self, program: AnalysedCode, calls: CallGraph, uniforms: Mapping[Variable, Array]) -> None:
        self.loops: list[LoopStatement | Expression] = []  # with the calls of helpers that loop
        self.turns: dict[LoopStatement | Expression, int] = {}  # of those that have a bound
        self.uniforms_used: set[Variable] = set()
        self._program = program
        self._uniforms = uniforms
        self._evaluations = 0
        # What each variable may hold. It is worked out from `_sources` only when a loop asks.
        self._possible: dict[Variable, list[Array] | None] = {name: [value] for name, value in uniforms.items()}
        self._sources: dict[Variable, list[Expression]] = {}
        self._globals = {each for part in program.globals for each in part.variables}
        for statement in statements_in(*program.globals, *reversed(calls.callees_first)):
            if isinstance(statement, Declaration):
                self._sources |= {each: [each.initialiser] for each in statement.variables if each.initialiser}
            elif isinstance(statement, LoopStatement):
                self._bound_loop(statement)
            elif isinstance(statement, Expression):
                for part in statement.walk():
                    self._note_call(part)

    def _note_call(self, call: Expression) -> None:
        for function in call.callees:
            for argument, operand in zip(function.arguments, call.operands, strict=True):
                self._sources.setdefault(argument.variables[0], []).append(operand)
        helper = self._program.helper_calls.get(call)
        if helper and helper.radius is not None and helper.radius < len(call.operands):
            self.loops.append(call)
            radii = self._outcomes(call.operands[helper.radius])
            if radii and call.operands[helper.radius].type == types.INT:
                self.turns[call] = (2 * max(0, *(int(radius[0]) for radius in radii)) + 2) ** 2

    def _bound_loop(self, loop: LoopStatement) -> None:
        self.loops.append(loop)
        if not loop.test:
            return
        counter, first = self._counter_of(loop)
        header = [loop.test, *([loop.step] if counter and loop.step else [])]
        combinations = self._combinations(header, but=counter)
        starts = self._outcomes(first) if first else None
        if not (counter and counter.type and loop.step and starts):
            if all(
                _is_false(self._value(loop.test, combination)) for combination in combinations
            ):  # as in do { ... } while (false)
                self.turns[loop] = 1
            return
        seen = []
        most = 0
        for start, combination in product(starts, combinations):
            value: Array | None = constants.flat(start, counter.type)
            turns = 1
            while value is not None and not _is_false(self._value(loop.test, combination | {counter: value})):
                seen.append(value)
                turns += 1
                is_long = len(seen) > MAX_TRIED_TURNS
                value = None if is_long else self._stepped(loop.step, combination | {counter: value})
            if value is None:
                return
            most = max(most, turns)
        self.turns[loop] = most
        if isinstance(loop.start, Declaration):
            self._possible[counter] = _distinct(seen)

    def _counter_of(self, loop: LoopStatement) -> tuple[Variable | None, Expression | None]:
        """A variable that the loop's start sets and only its step changes, and its first value."""
        step = loop.step
        counter = step.operands[0].variable if step and step.assigns else None
        if not counter or not loop.test or counter in self._globals:
            return None, None
        if len(counter.writes) > 1 and not set(counter.writes).isdisjoint(expressions_in(loop.test, loop.body)):
            return None, None
        start = loop.start
        if isinstance(start, Declaration) and counter in start.variables:
            return counter, counter.initialiser
        if isinstance(start, Expression) and start.text == "=" and start.operands[0].variable is counter:
            return counter, start.operands[1]
        return None, None

    def _stepped(self, step: Expression, values: Values) -> Array | None:
        counter, *rest = step.operands
        change = self._value(rest[0], values) if rest else constants.flat(1, types.INT)
        if change is None or counter.variable is None or counter.type is None:
            return None
        if step.text == "=":
            return constants.flat(change, counter.type)
        amount = rest[0] if rest else Expression(NodeKind.LITERAL, "1", [], 0, 0, 0, type=types.Type(counter.type.base))
        operation = Expression(NodeKind.BINARY, step.text[:-1], [counter, amount], 0, 0, 0, type=counter.type)
        return constants.evaluate(operation, [values[counter.variable], change])

    def _values_of(self, variable: Variable, depth: int) -> list[Array] | None:
        if variable in self._uniforms:
            self.uniforms_used.add(variable)
        if variable not in self._possible:
            sources = self._sources.get(variable)
            if not sources or variable.writes or not variable.type or depth > 8:
                return None
            found = [self._outcomes(source, depth + 1) for source in sources]
            values = (constants.flat(value, variable.type) for some in found for value in some or ())
            self._possible[variable] = _distinct(values) if all(found) else None
        return self._possible[variable]

    def _outcomes(self, expression: Expression, depth: int = 0) -> list[Array] | None:
        """All the values that it may have, if they are known."""
        found = []
        waiting = [expression]
        while waiting:
            part = waiting.pop()
            if part.kind in (NodeKind.CHOICE, NodeKind.GROUP):
                waiting += part.operands[-2:]
                continue
            for combination in self._combinations([part], depth=depth):
                if (value := self._value(part, combination)) is None:
                    return None
                found.append(value)
        return _distinct(found)

    def _combinations(self, expressions: list[Expression], but: Variable | None = None, depth: int = 0) -> list[Values]:
        """Each combination of the values of those variables in the expressions that have known ones."""
        variables = dict.fromkeys(part.variable for part in expressions_in(*expressions) if part.value is None)
        known = {
            each: values for each in variables if each and each is not but and (values := self._values_of(each, depth))
        }
        if math.prod(map(len, known.values())) > MAX_COMBINATIONS:
            return [{}]
        return [dict(zip(known, combination, strict=True)) for combination in product(*known.values())]

    def _value(self, expression: Expression, values: Values) -> Array | None:
        found: dict[Expression, Array | None] = {}
        for part in expression.walk() if self._evaluations < MAX_EVALUATIONS else ():
            self._evaluations += 1
            operands = [value for operand in part.operands if (value := found[operand]) is not None]
            if part.value is not None or part.variable:
                found[part] = values.get(part.variable, part.value) if part.variable else part.value
            elif part.text == "&&" and any(map(_is_false, operands)):
                found[part] = constants.flat(False, types.BOOL)
            elif operands and len(operands) == len(part.operands) and not part.callees:
                found[part] = constants.evaluate(part, operands)
            else:
                found[part] = None
        return found.get(expression)


def _is_false(value: Array | None) -> bool:
    return value is not None and not value.any()


def _distinct(values: Iterable[Array]) -> list[Array]:
    return list({value.tobytes(): value for value in values}.values())
