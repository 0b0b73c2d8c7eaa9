"""Refuses code that a driver would take minutes or gigabytes to compile."""

from collections.abc import Iterable

from ferment.models.cellwise.language.analysis import AnalysedCode
from ferment.models.cellwise.language.calls import CallGraph
from ferment.models.cellwise.language.costs import MAX_TURNS, Cost, Costs
from ferment.models.cellwise.language.expressions import MAX_NESTING
from ferment.models.cellwise.language.loop_bounds import LoopBounds
from ferment.models.cellwise.language.rewriting import LoopPlan
from ferment.models.cellwise.language.syntax import Expression, Function, LoopStatement

MAX_SIZE = 100_000  # of one shader; see Cost
MAX_TOTAL_SIZE = 4 * MAX_SIZE
MAX_LOOP_DEPTH = 12
UNROLLED_TURNS = 32  # the most that Mesa unrolls
MAX_PLAIN_LOOPS = 8  # in one shader. llvmpipe's time doubles with each further one, unless they are wrapped.


def check_size(program: AnalysedCode, calls: CallGraph, bounds: LoopBounds, entries: Iterable[Function]) -> LoopPlan:
    """`entries` become a shader each. Returns what the loops need so that the code compiles in good time."""

    def require(cost: Cost, at: int, most: int = MAX_SIZE) -> None:
        if cost.loop_depth > MAX_LOOP_DEPTH:
            cause = f"loops may be nested {MAX_LOOP_DEPTH} deep, counting those of the functions that they call."
            raise program.error(at, cause)
        if cost.call_depth > MAX_NESTING:
            raise program.error(at, f"calls may be nested {MAX_NESTING} deep.")
        if cost.size > most:
            raise program.error(
                at,
                f"the code is too large to compile. With a copy of each function for each call, it may have "
                f"{most:,} operations, and here it reaches {cost.size:,}. Use shorter arrays, or call in a loop.",
            )

    def unrolled(loop: LoopStatement | Expression) -> int:
        turns = known.get(loop, UNROLLED_TURNS)
        return turns if turns <= UNROLLED_TURNS + 1 or isinstance(loop, Expression) else 1

    known = bounds.turns
    costs = Costs(program, calls, lambda loop: known.get(loop, MAX_TURNS), require)
    called = {callee for callees in calls.callees.values() for callee in callees}
    total = Cost()
    entries = set(entries)
    for function in sorted(entries | (costs.functions.keys() - called), key=lambda function: function.at):
        cost = Cost.total([costs.functions[function], *([costs.globals] if function in entries else [])])
        require(cost, function.at)
        total = Cost.total([total, cost])
        require(total, function.at, MAX_TOTAL_SIZE)
    flat = Costs(program, calls, unrolled).functions
    is_large = any(flat[function].work > MAX_SIZE for function in entries)
    has_many = any(costs.functions[function].long_loops > MAX_PLAIN_LOOPS for function in entries)
    return LoopPlan(costs.long_loops if is_large else set(), costs.long_loops if has_many else set())
