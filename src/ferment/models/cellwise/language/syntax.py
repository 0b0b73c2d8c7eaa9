"""The syntax tree. `first`, `last` and `at` are positions in the list of tokens."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from ferment.core.model.fields import Array
from ferment.models.cellwise.language.types import Type


class NodeKind(Enum):
    LITERAL = auto()
    NAME = auto()
    GROUP = auto()  # (a)
    CALL = auto()  # f(a, b), which may be a constructor
    ARRAY = auto()  # float[2](a, b)
    MEMBER = auto()  # a.b, which may be a swizzle
    INDEX = auto()  # a[b]
    LENGTH = auto()  # a.length()
    UNARY = auto()  # -a, ++a, a++
    BINARY = auto()  # a + b, and the comma operator
    ASSIGNMENT = auto()  # a = b, a += b
    CHOICE = auto()  # a ? b : c


@dataclass(eq=False, slots=True)
class Expression:
    kind: NodeKind
    text: str  # of the token `at`: the literal, the name or the operator
    operands: list["Expression"]
    first: int
    at: int
    last: int
    height: int = 1  # of the tree below it
    brackets: "Brackets | None" = None  # of an ARRAY
    # The analysis fills in the rest.
    type: Type | None = None
    value: Array | None = None  # if it is constant; see constants.py
    variable: "Variable | None" = None  # that a NAME means, if the code declares it
    callees: "tuple[Function, ...]" = ()  # the code's own functions that a CALL may mean: one, in valid code

    @property
    def assigns(self) -> bool:
        """Whether it changes its first operand."""
        return self.kind is NodeKind.ASSIGNMENT or self.text in ("++", "--")

    def walk(self) -> Iterator["Expression"]:
        """Return it and all below it, operands first. This uses no recursion, as a long sum is too deep."""
        parents_first = []
        waiting = [self]
        while waiting:
            parents_first.append(waiting.pop())
            waiting += parents_first[-1].operands
        return reversed(parents_first)


@dataclass(eq=False)
class Brackets:
    """The brackets that make a type an array."""

    length: Expression | None
    first: int
    last: int


@dataclass(eq=False)
class Specifier:
    """A type as it is written, as in `const float[3]` or `struct Ant { int age; }`."""

    qualifiers: set[str]
    name: str  # empty for a struct that has none
    at: int  # the name, or else the word "struct"
    members: "list[Declaration] | None"  # if it defines a struct
    brackets: Brackets | None


@dataclass(eq=False)
class Variable:
    """A variable, an argument or a member of a struct."""

    name: str
    at: int
    brackets: Brackets | None
    initialiser: Expression | None
    last: int
    # The analysis fills in the rest.
    type: Type | None = None
    value: Array | None = None  # of a constant
    writes: list[Expression] = field(default_factory=list)  # the expressions that may change it
    is_redeclared: bool = False  # as `int a[];` is by `int a[4];`
    is_zeroed_by_constructor: bool = False
    is_zeroed_by_loop: bool = False


@dataclass(eq=False)
class Declaration:
    specifier: Specifier
    variables: list[Variable]


@dataclass(eq=False)
class BlockStatement:
    statements: "list[Statement]"
    first: int
    last: int


@dataclass(eq=False)
class Branches:
    """An `if` with all its `else if` and `else`, or a `switch`, whose labels are statements of its one body."""

    conditions: list[Expression]
    bodies: "list[Statement]"
    is_switch: bool = False
    last_else: int | None = None  # an `else` with no `if` after it
    last: int = 0


@dataclass(eq=False)
class LoopStatement:
    first: int
    at: int  # "for" or "while"
    start: "Statement | None"
    condition: Expression | Declaration | None
    after_condition: int  # the token that ends it
    step: Expression | None
    body: "Statement"
    last: int

    @property
    def test(self) -> Expression | None:
        """The condition's value, even if it is written as in `while (bool more = next())`."""
        return self.condition.variables[0].initialiser if isinstance(self.condition, Declaration) else self.condition


@dataclass(eq=False)
class Jump:
    keyword: str  # return, break, continue or discard
    at: int
    result: Expression | None


@dataclass(eq=False)
class Function:
    result: Specifier
    name: str
    at: int
    arguments: list[Declaration]  # of one variable each
    body: BlockStatement | None  # None in a prototype
    type: Type | None = None  # of its result, from the analysis

    @property
    def argument_types(self) -> list[Type | None]:
        return [argument.variables[0].type for argument in self.arguments]

    def written_operands(self, call: Expression) -> list[Expression]:
        """Return the operands that a call passes to its `out` and `inout` arguments."""
        pairs = zip(call.operands, self.arguments, strict=True)
        return [operand for operand, argument in pairs if argument.specifier.qualifiers & {"out", "inout"}]


Statement = Expression | Declaration | BlockStatement | Branches | LoopStatement | Jump | Function


def parts_of(statement: Statement) -> list[Statement]:
    """The statements and whole expressions directly within it. An array's length is not among them."""
    parts: list[Statement | None] = []
    match statement:
        case Declaration():
            parts += [variable.initialiser for variable in statement.variables]
        case BlockStatement():
            parts += statement.statements
        case Branches():
            parts += [*statement.conditions, *statement.bodies]
        case LoopStatement():
            parts += [statement.start, statement.condition, statement.step, statement.body]
        case Jump():
            parts += [statement.result]
        case Function():
            parts += [statement.body]
    return [part for part in parts if part]


def statements_in(*roots: Statement) -> Iterator[Statement]:
    """The roots, and their parts at any depth, outermost first."""
    waiting = list(reversed(roots))
    while waiting:
        statement = waiting.pop()
        yield statement
        waiting += reversed(parts_of(statement))


def expressions_in(*roots: Statement) -> Iterator[Expression]:
    for statement in statements_in(*roots):
        if isinstance(statement, Expression):
            yield from statement.walk()
