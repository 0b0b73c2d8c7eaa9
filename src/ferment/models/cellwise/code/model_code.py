"""A model's GLSL: what it uses, what it costs, and the text that is compiled. language/ has the stages."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from ferment.models.cellwise import names
from ferment.models.cellwise.code import arguments, helpers, mistakes, shadertoy
from ferment.models.cellwise.code.determinism import StepInputs
from ferment.models.cellwise.code.state_proof import keeps_to_states
from ferment.models.cellwise.header.header import Header
from ferment.models.cellwise.language import constants
from ferment.models.cellwise.language.analysis import analyse
from ferment.models.cellwise.language.calls import CallGraph
from ferment.models.cellwise.language.costs import MAX_TURNS, Cost, Costs
from ferment.models.cellwise.language.limits import check_size
from ferment.models.cellwise.language.loop_bounds import LoopBounds
from ferment.models.cellwise.language.parser import parse
from ferment.models.cellwise.language.rewriting import Rewriter, TokenEdits, choose_zeroing
from ferment.models.cellwise.language.syntax import (
    Expression,
    Function,
    LoopStatement,
    Statement,
    Variable,
    expressions_in,
    statements_in,
)
from ferment.models.cellwise.language.tokens import CodeError
from ferment.models.cellwise.language.types import FLOAT
from ferment.util.errors import BadInput


class Code:
    def __init__(self, text: str, header: Header, file: str) -> None:
        from ferment.models.cellwise.language.preprocessor import preprocess  # pcpp is slow to import

        self._header = header
        try:
            code = text[header.length :]
            tokens = preprocess(shadertoy.with_main_image(code) if header.is_shadertoy else code, header.lines)
            self._program = program = analyse(tokens, parse(tokens), helpers.environment(header))
            self._calls = CallGraph(program)
            self.colour = next((name for name in ("colour", "color") if self._colours_cells(name)), None)
            self._entries = mistakes.check(program, self._calls, header, self.colour)
            choose_zeroing(program)
            self._bounds = LoopBounds(program, self._calls, {})  # those that rest on no parameter
            self._loop_plan = check_size(program, self._calls, self._bounds, self._entries.values())
        except CodeError as error:
            raise BadInput(f"{file}, {error}") from None
        self._globals = program.globals
        self._costs = self._costs_within(self._bounds)
        self.has_start = "start" in self._entries
        self.float_counts = tuple(name for name in header.counts if self._entries[name].type == FLOAT)
        self.input_axes = arguments.input_axes(program, header)
        self._helper_calls = [call for call in program.helper_calls if call.text not in header.inputs]
        self.convolutions = arguments.convolutions(self._helper_calls)
        self.step_inputs = StepInputs(program, self._calls, header, self._entries)
        self._cell_entries = [name for name in self._entries if name != self.colour and name not in header.kernels]
        self.has_loops = any(map(self.loops_in, self._cell_entries))
        self._last_costs: tuple[dict[str, Any], Costs] | None = None  # with the settings that they rest on

    def given_to(self, function: str) -> set[str]:
        """The helpers, parameters and inputs that an entry uses, even by way of other functions."""
        return {part.text for part in expressions_in(*self._run_by(function)) if part.at in self._program.given_names}

    def convolutions_in(self, functions: Iterable[str]) -> tuple[arguments.Convolution, ...]:
        parts = {part for function in functions for part in expressions_in(*self._run_by(function))}
        return arguments.convolutions(call for call in self._helper_calls if call in parts)

    def named_in(self, *helper_names: str) -> set[str]:
        """The fields that any call of these helpers names."""
        return {call.operands[0].text for call in self._helper_calls if call.text in helper_names}

    def loops_in(self, function: str) -> bool:
        """Whether an entry runs a loop, even by way of other functions."""
        statements = self._run_by(function)
        calls = filter(None, map(self._program.helper_calls.get, expressions_in(*statements)))
        has_own = any(isinstance(statement, LoopStatement) for statement in statements_in(*statements))
        return has_own or any(helper.radius is not None for helper in calls)

    @cached_property
    def can_be_invalid(self) -> bool:
        """Whether a cell might ever be: no state, not finite, or cut off in a loop."""
        for field in self._header.fields:
            if not field.scratch and (field.is_float or (field.states and not keeps_to_states(self._program, field))):
                return True
        return any(self.may_run_long([name]) for name in self._cell_entries)

    def may_run_long(self, functions: Iterable[str]) -> bool:
        """Whether their loops might come to the limit of turns, each of which is at least one operation."""
        return self.cost(functions, {}).work > MAX_TURNS

    @property
    def has_changing_globals(self) -> bool:
        variables = [variable for part in self._globals for variable in part.variables]
        return any(variable.writes or variable.is_zeroed_by_loop for variable in variables)

    def cost(self, functions: Iterable[str], settings: Mapping[str, Any]) -> Cost:
        """Return the worst cost of some functions for one cell. `settings` are any known parameters, and `size`."""
        costs = self._costs
        if settings and len(self._bounds.turns) < len(self._bounds.loops):
            if not self._last_costs or any(settings[name] != value for name, value in self._last_costs[0].items()):
                bounds = self._bounds_under(settings)
                used = {each.name: settings[each.name] for each in bounds.uniforms_used}
                self._last_costs = used, self._costs_within(bounds)
            costs = self._last_costs[1]
        return Cost.total([costs.globals, *(costs.functions[self._entries[name]] for name in functions)])

    def has_open_loop(self, function: str) -> bool:
        """Whether the text alone does not say how many turns one of its loops takes."""
        statements = self._run_by(function)
        parts = {*statements_in(*statements), *expressions_in(*statements)}
        return any(loop in parts and loop not in self._bounds.turns for loop in self._bounds.loops)

    def _bounds_under(self, settings: Mapping[str, Any]) -> LoopBounds:
        given = self._program.environment.names
        values = {
            variable: constants.flat(value, variable.type)
            for name, value in settings.items()
            if isinstance(variable := given[name], Variable) and variable.type
        }
        return LoopBounds(self._program, self._calls, values)

    def _costs_within(self, bounds: LoopBounds) -> Costs:
        return Costs(self._program, self._calls, lambda loop: bounds.turns.get(loop, MAX_TURNS))

    @cached_property
    def translated(self) -> str:
        """Plain GLSL 3.30 with no directives, on the file's own lines, and with its own names set apart."""
        edits = TokenEdits(self._program, self._spelling)
        for call in self._helper_calls:
            self._rewrite_call(call, edits)
        Rewriter(self._program, edits, self._own_spelling, self._loop_plan).rewrite()
        return edits.text()

    def _rewrite_call(self, call: Expression, edits: TokenEdits) -> None:
        if opening := helpers.TAKE_A_NAME.get(call.text):
            name = call.operands[0]
            last = name.last + (len(call.operands) > 1)  # with its comma
            edits.replace(call.first, last, opening.format(names.own(name.text)))
        elif call.text == "convolve":
            number = self.convolutions.index(arguments.convolutions([call])[0])
            edits.replace(call.first, call.last, f"convolved{number}()")
        elif call.text in helpers.TAKE_AN_OFFSET and len(call.operands) == 1:
            edits.replace(call.at, call.at, helpers.TAKE_AN_OFFSET[call.text])

    def _colours_cells(self, name: str) -> bool:
        """A Shadertoy buffer may have a function of this name for a job of its own."""
        functions = self._program.functions.get(name, [])
        cell = self._program.environment.names["Cell"]
        return any(each.argument_types == [cell] or not self._header.is_shadertoy for each in functions)

    def _run_by(self, function: str) -> list[Statement]:
        entry: list[Function] = [self._entries[function]] if function in self._entries else []
        return self._calls.reached_from([*self._globals, *entry])

    def _spelling(self, at: int) -> str:
        program = self._program
        name = program.tokens[at].text
        if struct := program.structs.get(at):
            return struct.name
        if at not in program.given_names or name in self._header.declared:
            return self._own_spelling(name)
        return shadertoy.SPELLINGS.get(name, name)

    def _own_spelling(self, name: str) -> str:
        """Return a name as it is compiled. One that the code is given has no prefix, since the code may overload it."""
        is_kept = (name in names.GIVEN and not self._header.is_shadertoy) or names.GLSL.fullmatch(name)
        return name if is_kept and name not in self._header.declared else names.own(name)
