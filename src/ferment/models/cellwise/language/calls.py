"""Which of the code's functions call which."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from ferment.models.cellwise.language.analysis import AnalysedCode
from ferment.models.cellwise.language.syntax import Function, Statement, expressions_in
from ferment.util.errors import quoted


class CallGraph:
    def __init__(self, program: AnalysedCode) -> None:
        self.callees = {part: _called_by([part]) for part in program.parts if isinstance(part, Function)}
        try:
            self.callees_first = list(TopologicalSorter(self.callees).static_order())
        except CycleError as error:
            function = min(error.args[1], key=lambda function: function.at)
            cause = f"{quoted(function.name)} calls itself, and GLSL has no recursion. Use a loop."
            raise program.error(function.at, cause) from None

    def reached_from(self, roots: Iterable[Statement]) -> list[Statement]:
        """The roots, and every function that they call, even by way of others."""
        found = list(roots)
        seen = set(found)
        for statement in found:  # which grows meanwhile
            called = self.callees.get(statement, ()) if isinstance(statement, Function) else _called_by([statement])
            found += [function for function in called if function not in seen]
            seen.update(called)
        return found


def _called_by(statements: list[Statement]) -> list[Function]:
    return list(dict.fromkeys(callee for part in expressions_in(*statements) for callee in part.callees))
