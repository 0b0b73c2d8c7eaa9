"""Parses expressions. parser.py adds statements and declarations."""

from collections.abc import Iterator
from contextlib import contextmanager

from ferment.models.cellwise.language.syntax import Brackets, Expression, NodeKind
from ferment.models.cellwise.language.tokens import CodeError, Token
from ferment.util.errors import quoted

MAX_NESTING = 100  # of brackets and blocks. It keeps the parser's recursion within Python's limit.
MAX_HEIGHT = 4096  # of an expression's tree, which a driver walks by recursion

LOOSEST_FIRST = ("||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
PRECEDENCE = {operator: level for level, operators in enumerate(LOOSEST_FIRST) for operator in operators.split()}
ASSIGNMENTS = {"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="}
PREFIXES = {"+", "-", "!", "~", "++", "--"}
QUALIFIERS = {
    *("const", "in", "out", "inout", "uniform", "attribute", "varying", "layout", "invariant"),
    *("centroid", "flat", "smooth", "noperspective", "lowp", "mediump", "highp", "precision"),
}
KEYWORDS = {
    *QUALIFIERS,
    *("struct", "if", "else", "switch", "case", "default", "for", "while", "do"),
    *("return", "break", "continue", "discard"),
}


class ExpressionParser:
    def __init__(self, tokens: list[Token]) -> None:
        """The last token is of the kind "end"."""
        self.tokens = tokens
        self.position = 0
        self._nesting = 0

    # Reading tokens

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def take(self) -> int:
        """Move past a token, and return its position."""
        self.position += 1
        return self.position - 1

    def accept(self, text: str) -> bool:
        found = self.peek().text == text
        self.position += found
        return found

    def expect(self, text: str) -> int:
        if self.peek().text != text:
            raise self.unexpected(f'"{text}"')
        return self.take()

    def is_name(self, ahead: int = 0) -> bool:
        return self.peek(ahead).kind == "name" and self.peek(ahead).text not in KEYWORDS

    def expect_name(self, what: str = "a name") -> int:
        if not self.is_name():
            raise self.unexpected(what)
        return self.take()

    def unexpected(self, wanted: str) -> CodeError:
        token = self.peek()
        found = "the end" if token.kind == "end" else quoted(token.text)
        return CodeError(token.line, f"syntax error: expected {wanted} before {found}.")

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise CodeError(self.peek().line, f"brackets and blocks may be nested {MAX_NESTING} deep. Split this up.")
        yield
        self._nesting -= 1

    # The grammar, from the loosest operator to the tightest

    def expression(self) -> Expression:
        left = self.assignment()
        while self.peek().text == ",":
            left = self._infix(NodeKind.BINARY, self.take(), [left, self.assignment()])
        return left

    def assignment(self) -> Expression:
        """Assignments and ?: group from the right. A chain of them is read in a loop, as it may be long."""
        unfinished: list[tuple[NodeKind, int, list[Expression]]] = []
        with self.nested():
            right = self._binary()
            while self.peek().text in ASSIGNMENTS or self.peek().text == "?":
                at = self.take()
                if self.tokens[at].text == "?":
                    unfinished.append((NodeKind.CHOICE, at, [right, self.expression()]))
                    self.expect(":")
                else:
                    unfinished.append((NodeKind.ASSIGNMENT, at, [right]))
                right = self._binary()
        for kind, at, operands in reversed(unfinished):
            right = self._infix(kind, at, [*operands, right])
        return right

    def _binary(self) -> Expression:
        """Parse a chain of binary operators, by the shunting-yard algorithm."""
        operands = [self._unary()]
        operators: list[int] = []
        while True:
            level = PRECEDENCE.get(self.peek().text, -1)
            while operators and PRECEDENCE[self.tokens[operators[-1]].text] >= level:
                operands[-2:] = [self._infix(NodeKind.BINARY, operators.pop(), operands[-2:])]
            if level < 0:
                return operands[0]
            operators.append(self.take())
            operands.append(self._unary())

    def _unary(self) -> Expression:
        prefixes = []
        while self.peek().text in PREFIXES:
            prefixes.append(self.take())
        operand = self._postfixes(self._primary())
        for at in reversed(prefixes):
            operand = self._node(NodeKind.UNARY, at, [operand], at, operand.last)
        return operand

    def _postfixes(self, left: Expression) -> Expression:
        while True:
            if self.peek().text in ("++", "--"):
                kind, at, operands = NodeKind.UNARY, self.take(), [left]
            elif self.peek().text == "[":
                kind, at, operands = NodeKind.INDEX, self.take(), [left, self.expression()]
                self.expect("]")
            elif self.accept("."):
                kind, at, operands = NodeKind.MEMBER, self.expect_name("a field"), [left]
                if self.tokens[at].text == "length" and self.accept("("):
                    kind = NodeKind.LENGTH
                    self.expect(")")
            else:
                return left
            left = self._node(kind, at, operands, left.first, self.position - 1)

    def _primary(self) -> Expression:
        at = self.position
        if self.peek().kind == "number" or self.peek().text in ("true", "false"):
            return self._node(NodeKind.LITERAL, at, [], at, self.take())
        if self.accept("("):
            return self._node(NodeKind.GROUP, at, [self.expression()], at, self.expect(")"))
        self.expect_name("a value")
        if self.peek(self.past_brackets(0)).text != "(":
            return self._node(NodeKind.NAME, at, [], at, at)
        brackets = self.brackets()
        self.expect("(")
        arguments = []
        if self.peek().text != ")" and not self.accept("void"):
            arguments.append(self.assignment())
            while self.accept(","):
                arguments.append(self.assignment())
        call = self._node(NodeKind.ARRAY if brackets else NodeKind.CALL, at, arguments, at, self.expect(")"))
        call.brackets = brackets
        return call

    def brackets(self) -> Brackets | None:
        """Parse the brackets of an array's type, if they come next."""
        if self.peek().text != "[":
            return None
        first = self.take()
        length = None if self.peek().text == "]" else self.assignment()
        brackets = Brackets(length, first, self.expect("]"))
        if self.peek().text == "[":
            raise CodeError(self.peek().line, "GLSL 3.30 has no arrays of arrays. Use one array, as in a[y * 3 + x].")
        return brackets

    def past_brackets(self, ahead: int) -> int:
        """How far ahead the token is that follows any [...] which starts so far ahead."""
        depth = 0
        while self.peek(ahead).text == "[" or (0 < depth <= MAX_NESTING and self.peek(ahead).kind != "end"):
            depth += {"[": 1, "]": -1}.get(self.peek(ahead).text, 0)
            ahead += 1
            if not depth:
                break
        return ahead

    def _infix(self, kind: NodeKind, at: int, operands: list[Expression]) -> Expression:
        return self._node(kind, at, operands, operands[0].first, operands[-1].last)

    def _node(self, kind: NodeKind, at: int, operands: list[Expression], first: int, last: int) -> Expression:
        height = 1 + max((operand.height for operand in operands), default=0)
        if height > MAX_HEIGHT:
            raise CodeError(self.tokens[at].line, f"an expression may chain {MAX_HEIGHT:,} operators. Split this up.")
        return Expression(kind, self.tokens[at].text, operands, first, at, last, height)
