"""Resolves names by GLSL's rules of scope, and gives each expression its type and any constant value."""

from collections import ChainMap, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ferment.models.cellwise.language import builtins, constants, types
from ferment.models.cellwise.language.environment import Environment, Helper
from ferment.models.cellwise.language.expressions import MAX_NESTING
from ferment.models.cellwise.language.syntax import (
    BlockStatement,
    Brackets,
    Branches,
    Declaration,
    Expression,
    Function,
    LoopStatement,
    NodeKind,
    Specifier,
    Statement,
    Variable,
    parts_of,
)
from ferment.models.cellwise.language.tokens import CodeError, Token
from ferment.models.cellwise.language.types import INT, Struct, Type

MAX_WORDS = 16384  # numbers in one array or struct


@dataclass
class AnalysedCode:
    tokens: list[Token]
    parts: list[Declaration | Function]
    environment: Environment
    functions: dict[str, list[Function]] = field(default_factory=dict)  # each overload's definition, or its prototype
    helper_calls: dict[Expression, Helper] = field(default_factory=dict)
    given_names: set[int] = field(default_factory=set)  # the tokens that name something of the environment
    structs: dict[int, Struct] = field(default_factory=dict)  # by the tokens that name them

    @property
    def globals(self) -> list[Declaration]:
        return [part for part in self.parts if isinstance(part, Declaration)]

    def error(self, at: int, cause: str) -> CodeError:
        return CodeError(self.tokens[at].line, cause)


def analyse(tokens: list[Token], parts: list[Declaration | Function], environment: Environment) -> AnalysedCode:
    program = AnalysedCode(tokens, parts, environment)
    analyser = _Analyser(program)
    for part in parts:
        analyser.statement(part)
    analyser.link()
    return program


class _Analyser:
    def __init__(self, program: AnalysedCode) -> None:
        self._program = program
        self._scope: ChainMap[str, Variable | Type] = ChainMap({}, program.environment.names)
        self._overloads: dict[str, dict[tuple[Type | None, ...], Function]] = defaultdict(dict)
        self._calls: list[Expression] = []  # of the code's own functions
        self._unsized: set[Variable] = set()  # arrays that are as long as their largest index needs

    def link(self) -> None:
        """Point each call that was made through a prototype at the definition."""
        for call in self._calls:
            call.callees = tuple(self._overloads[each.name][tuple(each.argument_types)] for each in call.callees)
        self._program.functions = {name: list(found.values()) for name, found in self._overloads.items()}

    # Statements

    def statement(self, statement: Statement) -> None:
        match statement:
            case Expression():
                for expression in statement.walk():
                    self._expression(expression)
            case Declaration():
                kind = self._specified(statement.specifier)
                for variable in statement.variables:
                    self._declare(variable, statement.specifier, kind)
            case Function():
                self._function(statement)
            case Branches() | LoopStatement() | BlockStatement():
                with self._inner_scope():
                    for part in parts_of(statement):
                        if isinstance(statement, Branches):
                            self._scope.maps[0].clear()  # each branch is a scope, even without braces
                        self.statement(part)
            case _:
                for part in parts_of(statement):
                    self.statement(part)

    @contextmanager
    def _inner_scope(self) -> Iterator[None]:
        self._scope.maps.insert(0, {})
        yield
        del self._scope.maps[0]

    def _function(self, function: Function) -> None:
        function.type = self._array_of(self._specified(function.result), function.result.brackets)
        with self._inner_scope():
            for argument in function.arguments:
                self.statement(argument)
            overloads = self._overloads[function.name]
            signature = tuple(function.argument_types)
            if function.body or signature not in overloads:
                overloads[signature] = function
            if function.body:
                self.statement(function.body)

    # Declarations

    def _declare(self, variable: Variable, specifier: Specifier, element: Type | None) -> None:
        if variable.brackets and specifier.brackets:
            raise self._program.error(variable.at, "GLSL 3.30 has no arrays of arrays. Remove one pair of brackets.")
        variable.type = kind = self._array_of(element, variable.brackets or specifier.brackets)
        if initialiser := variable.initialiser:
            self.statement(initialiser)
            if kind and kind.length == 0 and initialiser.type and initialiser.type.length:
                variable.type = kind = kind.array(initialiser.type.length)
            fits = initialiser.type and initialiser.type.converts_to(kind)
            if kind and fits and initialiser.value is not None and "const" in specifier.qualifiers:
                variable.value = constants.flat(initialiser.value, kind)
        elif kind and kind.length == 0:
            self._unsized.add(variable)
            variable.type = kind.array(1)
        if (earlier := self._scope.maps[0].get(variable.name)) in self._unsized and isinstance(earlier, Variable):
            earlier.is_redeclared = True
        self._scope[variable.name] = variable

    def _specified(self, specifier: Specifier) -> Type | None:
        """Return a specifier's type, without any brackets, and declare any struct that it defines."""
        if specifier.members is None:
            return self._named_type(specifier.name, specifier.at)
        members = {}
        for declaration in specifier.members:
            element = self._specified(declaration.specifier)
            for member in declaration.variables:
                member.type = self._array_of(element, member.brackets or declaration.specifier.brackets)
                members[member.name] = member.type or types.VOID
        # Each has a name of its own, so that no variable can hide it from the zeros that rewriting adds.
        struct = Struct(f"own{specifier.at + 1}{specifier.name}", members)
        if struct.depth > MAX_NESTING:
            raise self._program.error(specifier.at, f"structs may be nested {MAX_NESTING} deep.")
        self._program.structs[specifier.at] = struct
        self._scope[specifier.name] = kind = self._limited(Type("struct", struct=struct), specifier.at)
        return kind

    def _named_type(self, name: str, at: int) -> Type | None:
        found = types.NAMED.get(name) or self._scope.get(name)
        if not isinstance(found, Type):
            return None
        if found.struct:
            self._program.structs[at] = found.struct
        return found

    def _array_of(self, element: Type | None, brackets: Brackets | None) -> Type | None:
        if not brackets:
            return element
        length = 0
        if written := brackets.length:
            self.statement(written)
            if written.value is None or written.type not in (INT, types.UINT) or written.value[0] < 1:
                raise self._program.error(written.first, "an array's length must be a constant whole number above 0.")
            length = int(written.value[0])
        return self._limited(element.array(length), brackets.first) if element else None

    def _limited(self, kind: Type, at: int) -> Type:
        if max(kind.words, kind.length or 0) > MAX_WORDS:
            cause = f"an array or struct may hold {MAX_WORDS:,} numbers, and this one would hold {kind.words:,}."
            raise self._program.error(at, cause)
        return kind

    # Expressions. Each comes after its operands.

    def _expression(self, expression: Expression) -> None:
        operands = expression.operands
        if expression.kind is NodeKind.LITERAL:
            expression.type, expression.value = constants.literal(expression.text)
            return
        if expression.kind is NodeKind.NAME:
            self._name(expression)
            return
        expression.type = self._call(expression) if expression.kind is NodeKind.CALL else self._operation(expression)
        values = [operand.value for operand in operands if operand.value is not None]
        if expression.kind is NodeKind.LENGTH and operands[0].type and operands[0].type.length:
            expression.value = constants.flat(operands[0].type.length, INT)
        elif len(values) == len(operands) and not expression.callees and expression not in self._program.helper_calls:
            expression.value = constants.evaluate(expression, values)

    def _name(self, name: Expression) -> None:
        found = self._scope.get(name.text)
        if not isinstance(found, Variable):
            name.type = builtins.VARIABLES.get(name.text)
            return
        name.variable, name.type, name.value = found, found.type, found.value
        if found is self._program.environment.names.get(name.text):
            self._program.given_names.add(name.at)

    def _operation(self, expression: Expression) -> Type | None:
        operands = expression.operands
        if expression.assigns:
            _note_write(operands[0], expression)
        if expression.kind is NodeKind.ARRAY:
            kind = self._array_of(self._named_type(expression.text, expression.at), expression.brackets)
            return self._limited(kind.array(kind.length or len(operands)), expression.at) if kind else None
        kinds = [operand.type for operand in operands if operand.type]
        if len(kinds) < len(operands):
            return operands[-1].type if expression.text == "," else None
        match expression.kind:
            case NodeKind.MEMBER:
                return kinds[0].member(expression.text)
            case NodeKind.INDEX:
                self._lengthen(*operands)
                return kinds[0].element
            case NodeKind.LENGTH:
                return INT
            case NodeKind.BINARY:
                return types.of_operator(expression.text, *kinds)
            case NodeKind.CHOICE:
                return kinds[2] if kinds[1].converts_to(kinds[2]) else kinds[1]
        return kinds[0]

    def _lengthen(self, array: Expression, index: Expression) -> None:
        while array.kind is NodeKind.GROUP:
            array = array.operands[0]
        variable = array.variable
        if variable and variable.type and variable in self._unsized and index.value is not None and index.type:
            length = max(variable.type.length or 1, int(index.value[0]) + 1 if index.type.is_integer else 1)
            variable.type = self._limited(variable.type.array(length), index.first)

    def _call(self, call: Expression) -> Type | None:
        if constructed := self._named_type(call.text, call.at):
            return constructed
        given = [operand.type for operand in call.operands]
        overloads = self._overloads.get(call.text, {})
        helper = self._program.environment.helpers.get(call.text)
        if helper and helper.gives_way and overloads:
            helper = None
        if exact := overloads.get(tuple(given)):
            return self._own_call(call, [exact])
        if helper and (not overloads or (len(given) == helper.arguments and set(given) <= {INT, None})):
            return self._helper_call(call, helper)
        if fitting := [function for function in overloads.values() if _takes(function, given)]:
            return self._own_call(call, fitting)
        if helper and given == [types.NAMED["ivec2"]]:  # as in at(offset)
            return self._helper_call(call, helper)
        if call.text == "modf" and given:
            _note_write(call.operands[-1], call)
        return builtins.result_type(call.text, [each or types.VOID for each in given])

    def _helper_call(self, call: Expression, helper: Helper) -> Type | None:
        self._program.helper_calls[call] = helper
        self._program.given_names.add(call.at)
        return helper.result_of(call)

    def _own_call(self, call: Expression, functions: list[Function]) -> Type | None:
        call.callees = tuple(functions)
        self._calls.append(call)
        for operand in functions[0].written_operands(call):
            _note_write(operand, call)
        return functions[0].type


def _takes(function: Function, given: list[Type | None]) -> bool:
    """Whether a function accepts these types, with conversions, which go the other way for an `out` argument."""
    return len(given) == len(function.arguments) and all(
        not (mine and theirs) or (theirs.converts_to(mine) if is_out else mine.converts_to(theirs))
        for mine, theirs, argument in zip(given, function.argument_types, function.arguments, strict=True)
        for is_out in ["out" in argument.specifier.qualifiers]
    )


def _note_write(target: Expression, writer: Expression) -> None:
    if variable := root_of(target).variable:
        variable.writes.append(writer)


def root_of(expression: Expression) -> Expression:
    """The `a` of a[1].x."""
    while expression.kind in (NodeKind.GROUP, NodeKind.MEMBER, NodeKind.INDEX):
        expression = expression.operands[0]
    return expression
