"""What a step of a model depends on, besides its fields and its parameters."""

from ferment.models.cellwise.header.header import Header
from ferment.models.cellwise.language.analysis import AnalysedCode
from ferment.models.cellwise.language.calls import CallGraph
from ferment.models.cellwise.language.syntax import Expression, Function, Statement, expressions_in

# The given names whose values differ from one generation to the next, each with what a user is told of it.
VARYING = {
    **dict.fromkeys(("random", "random_at", "random_shared", "dice_key"), "random numbers"),
    "claim": "claims, which are won by chance",
    **dict.fromkeys(("generation", "iFrame", "iTime"), "the generation"),
}


class StepInputs:
    """Follows the code that a step runs: its phases, and the counts that those read through total()."""

    def __init__(self, program: AnalysedCode, calls: CallGraph, header: Header, entries: dict[str, Function]) -> None:
        self._program = program
        self._calls = calls
        self.counts: list[str] = []  # that a step reads
        self.nondeterminism = ""  # as Model has it
        functions = list(header.phase_functions)
        for function in functions:  # which grows meanwhile
            given = [part for part in self._parts_of(entries[function]) if part.at in program.given_names]
            for part in sorted(given, key=lambda part: part.at):
                if part.text in header.declared:
                    continue
                if part.text == "total" and (count := part.operands[0].text) not in self.counts:
                    self.counts.append(count)
                    functions.append(count)
                if part.text in VARYING and not self.nondeterminism:
                    place = f"{part.text} on line {program.tokens[part.at].line}, for {function}"
                    self.nondeterminism = f"uses {VARYING[part.text]} ({place})"

    def _parts_of(self, entry: Function) -> set[Expression]:
        """Return all that can affect an entry. That leaves out a global which only other entries use."""
        unused = {each: each.initialiser for part in self._program.globals for each in part.variables}
        roots: list[Statement] = [entry, *(value for value in unused.values() if value and _may_write(value))]
        found: set[Expression] = set()
        while roots:
            parts = set(expressions_in(*self._calls.reached_from(roots))) - found
            found |= parts
            roots = [value for part in parts if part.variable and (value := unused.pop(part.variable, None))]
        return found


def _may_write(initialiser: Expression) -> bool:
    """Whether it might set another global as well."""
    return any(part.assigns or part.callees for part in initialiser.walk())
