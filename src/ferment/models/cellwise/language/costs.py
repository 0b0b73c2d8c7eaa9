"""What code costs to compile and to run, once a driver has put a copy of each function where it is called.

The unit is one simple operation. The weights are rough, and follow llvmpipe's compile times.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ferment.models.cellwise.language.analysis import AnalysedCode, root_of
from ferment.models.cellwise.language.calls import CallGraph
from ferment.models.cellwise.language.syntax import (
    Branches,
    Declaration,
    Expression,
    Function,
    Jump,
    LoopStatement,
    NodeKind,
    Statement,
    Variable,
    parts_of,
)

MAX_TURNS = 65000  # of all the loops of one cell in one phase, as in shaders/cellwise/loops.glsl

TURN = 6  # the operations of a loop's guard
DIVISION = 16  # of whole numbers
FUNCTION = 6  # of one of GLSL's own
# What these add to the size, beyond their operations.
SHORT_LOOP_SIZE = 400
LONG_LOOP_SIZE = 1000
BRANCH_SIZE = 30
CALL_SIZE = 12
VARIABLE_INDEX_SIZE = 150
SHORT_LOOP_WORK = 400  # up to which drivers unroll a loop


class Cost(NamedTuple):
    operations: int = 0  # with each loop's body counted once
    size: int = 0  # the same, and more for what is slow to compile
    work: int = 0  # with each loop's body counted for every turn
    long_loops: int = 0
    loop_depth: int = 0
    call_depth: int = 0

    @classmethod
    def plain(cls, operations: int, extra_size: int = 0) -> "Cost":
        return cls(operations, operations + extra_size, operations)

    @classmethod
    def total(cls, costs: Iterable["Cost"]) -> "Cost":
        *summed, loop_depths, call_depths = zip(cls(), *costs, strict=True)
        return cls._make([*map(sum, summed), max(loop_depths), max(call_depths)])

    def looped(self, turns: int) -> "Cost":
        operations = self.operations + TURN
        work = min(turns * (self.work + TURN), MAX_TURNS * operations)
        is_long = work > SHORT_LOOP_WORK
        size = self.size + (LONG_LOOP_SIZE if is_long else SHORT_LOOP_SIZE)
        size += 2**self.loop_depth  # Mesa's time doubles with each level
        return Cost(operations, size, work, self.long_loops + is_long, self.loop_depth + 1, self.call_depth)


class Costs:
    def __init__(
        self,
        program: AnalysedCode,
        calls: CallGraph,
        turns: Callable[[LoopStatement | Expression], int],
        check: Callable[[Cost, int], None] = lambda cost, at: None,
    ) -> None:
        """`check` is shown the cost of each function, loop and variable, and its token, innermost first."""
        self._program = program
        self._turns = turns
        self._check = check
        self.functions: dict[Function, Cost] = {}
        self.long_loops: set[LoopStatement] = set()
        for function in calls.callees_first:
            cost = Cost.total(map(self._of, [*function.arguments, *parts_of(function)]))
            self.functions[function] = cost._replace(call_depth=cost.call_depth + 1)
            check(self.functions[function], function.at)
        self.globals = Cost.total(map(self._of, program.globals))  # last, as they may call functions

    def _of(self, statement: Statement) -> Cost:
        if isinstance(statement, Expression):
            return Cost.total(map(self._of_operation, statement.walk()))
        parts = [self._of(part) for part in parts_of(statement)]
        if isinstance(statement, Declaration):
            parts += map(self._of_variable, statement.variables)
        if isinstance(statement, Branches):
            parts.append(Cost(size=BRANCH_SIZE * len(statement.bodies)))
        if isinstance(statement, Jump) and statement.keyword != "return":
            parts.append(Cost(size=BRANCH_SIZE))
        cost = Cost.total(parts)
        if isinstance(statement, Branches) and statement.is_switch:
            return cost.looped(1)  # as Mesa compiles it
        if isinstance(statement, LoopStatement):
            cost = cost.looped(self._turns(statement))
            self._check(cost, statement.at)
            if cost.work > SHORT_LOOP_WORK:
                self.long_loops.add(statement)
        return cost

    def _of_variable(self, variable: Variable) -> Cost:
        """The time to compile an array grows with the square of its length."""
        kind = variable.type
        if not kind or kind.is_plain:
            return Cost(size=1)
        if not variable.writes and variable.initialiser and variable.initialiser.value is not None:
            cost = Cost(size=kind.words + (kind.length or 0) ** 2 // 400)  # a constant array
        else:
            is_copied = variable.initialiser or variable.is_zeroed_by_constructor
            cost = Cost.plain(kind.words, kind.words**2 // (8 if is_copied else 128))
        self._check(cost, variable.at)
        return cost

    def _of_operation(self, part: Expression) -> Cost:
        if part.value is not None or part.kind in (NodeKind.NAME, NodeKind.GROUP, NodeKind.MEMBER):
            return Cost()
        if helper := self._program.helper_calls.get(part):
            cost = Cost.plain(helper.operations)
            return cost if helper.radius is None else cost.looped(self._turns(part)).looped(1)
        if part.kind is NodeKind.INDEX:
            variable = root_of(part).variable
            is_slow = part.operands[1].value is None and variable and variable.writes
            return Cost.plain(1, VARIABLE_INDEX_SIZE if is_slow else 0)
        kinds = [each.type for each in (part, *part.operands) if each.type]
        words = max((kind.words for kind in kinds), default=1)
        if part.callees:
            return Cost.total([Cost.plain(words, CALL_SIZE), *(self.functions[function] for function in part.callees)])
        if part.text[0] in "/%" and part.type and part.type.is_integer:
            return Cost.plain(words * DIVISION)
        if part.kind is NodeKind.CALL and not part.text.endswith(("int", "float", "bool", "2", "3", "4")):
            return Cost.plain(words + FUNCTION)
        return Cost.plain(words, words**2 // 8 if words > 16 else 0)
