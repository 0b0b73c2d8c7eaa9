"""GLSL's preprocessor: pcpp's macros and conditionals, over GLSL's tokens, with limits and with no access to files."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pcpp

from ferment.models.cellwise.language.constants import integer_literal
from ferment.models.cellwise.language.expressions import MAX_NESTING, ExpressionParser
from ferment.models.cellwise.language.syntax import Expression, NodeKind
from ferment.models.cellwise.language.tokens import CodeError, Token, tokenize
from ferment.util.errors import printable, quoted

MAX_EXPANSION = 1_000_000  # characters that macros produce, counted at every level of expansion
MAX_TOKENS = 1 << 18  # in the end. No file that is within its own limit has more without macros.
CHARACTERS_PER_USE = 16  # added for each use of a macro, so that empty ones count too

PREDEFINED = {"__VERSION__": 330, "__FILE__": 0, "GL_core_profile": 1, "GL_FRAGMENT_PRECISION_HIGH": 1}
PCPP_TYPES = {"name": "CPP_ID", "number": "CPP_INTEGER", "space": "CPP_WS", "newline": "CPP_WS"}
# The operators of #if. They work on 64-bit integers, as in C.
UNARY: dict[str, Callable[[int], int]] = {"+": operator.pos, "-": operator.neg, "~": operator.inv, "!": operator.not_}
BINARY: dict[str, Callable[[int, int], int]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_, "|": operator.or_},
    **{"^": operator.xor, "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt},
    **{"<=": operator.le, ">=": operator.ge, "<<": operator.lshift, ">>": operator.rshift},
    "/": lambda a, b: abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1),
    "%": operator.mod,
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
}


def preprocess(text: str, first_line: int) -> list[Token]:
    """The tokens that are left for the parser, and one of the kind "end". A macro's stand on the line that uses it."""
    preprocessor = _Preprocessor(list(tokenize(text + "\n", first_line)))
    tokens = []
    try:
        for each in preprocessor.parsegen(""):
            if each.type != "CPP_WS":
                tokens.append(each.as_token())
            if len(tokens) > MAX_TOKENS:
                raise CodeError(each.lineno, f"with its macros expanded, the code may have {MAX_TOKENS:,} tokens.")
    except IndexError:  # as pcpp meets a directive that is cut short
        raise CodeError(preprocessor.line, "this directive is incomplete.") from None
    return [*tokens, Token("end", "", tokens[-1].line if tokens else first_line)]


@dataclass(slots=True)
class _PcppToken:
    """A token with the attributes that pcpp reads and changes."""

    type: str
    value: str
    lineno: int
    source: str = ""
    expanded_from: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, token: Token) -> "_PcppToken":
        return cls("CPP_DPOUND" if token.text == "##" else PCPP_TYPES.get(token.kind, token.kind), *token[1:])

    def __copy__(self) -> "_PcppToken":
        return _PcppToken(self.type, self.value, self.lineno, "", self.expanded_from.copy())

    def as_token(self) -> Token:
        if self.type in ("stray", "CPP_STRING") or self.value.startswith("#"):
            character = self.value[0]
            raise CodeError(self.lineno, f"GLSL has no {quoted(character)} (U+{ord(character):04X}) here. Retype it.")
        return Token({"CPP_ID": "name", "CPP_INTEGER": "number"}.get(self.type, "symbol"), self.value, self.lineno)


class _Lexer:
    """For pcpp to read what ## has joined. Its own lexer splits 1.5 and ^^."""

    def clone(self) -> "_Lexer":
        return _Lexer()

    def input(self, text: str) -> None:
        self._tokens = map(_PcppToken.of, tokenize(text.replace("/*", "/ *").replace("//", "/ /")))

    def token(self) -> _PcppToken | None:
        return next(self._tokens, None)


class _Preprocessor(pcpp.Preprocessor):  # type: ignore[misc]
    """Each public method replaces one of pcpp's own."""

    def __init__(self, tokens: list[Token]) -> None:
        super().__init__()
        self.lexer = _Lexer()
        self.macros: dict[str, Any] = {}
        self.expand_filemacro = self.expand_countermacro = self.auto_pragma_once_enabled = False
        self.line = 0  # of the latest directive
        self._tokens = tokens
        self._depth = 0  # of macros within macros
        self._copies = 1  # that a macro may make of the argument which is being expanded
        self._produced = 0
        for name, value in PREDEFINED.items():
            self.define(f"{name} {value}")

    def group_lines(self, text: str, source: str) -> Iterator[list[_PcppToken]]:
        line = []
        for token in self._tokens:
            line.append(_PcppToken.of(token))
            if token.kind == "newline":
                yield line
                line = []

    # Directives

    def on_error(self, file: str, line: int, message: str) -> None:
        raise CodeError(line, printable(f"{message[0].lower()}{message[1:200].strip()}."))

    def on_directive_handle(self, directive: _PcppToken, *rest: Any) -> bool:
        self.line = directive.lineno
        if directive.value in ("pragma", "extension"):  # what they do differs between drivers
            raise pcpp.OutputDirective(pcpp.Action.IgnoreAndRemove)
        return True

    def on_directive_unknown(self, directive: _PcppToken, tokens: list[_PcppToken], *rest: Any) -> None:
        if directive.value == "error":
            raise CodeError(self.line, printable("#error " + "".join(token.value for token in tokens)[:200]))
        if directive.value in ("version", "line"):
            raise CodeError(self.line, f"a model has no #{directive.value}. Remove this line.")
        raise CodeError(self.line, f"GLSL has no directive {quoted('#' + directive.value)}.")

    def include(self, *arguments: Any) -> None:
        raise CodeError(self.line, "a model has no #include. Remove this line.")

    def define(self, tokens: str | list[_PcppToken]) -> None:
        if isinstance(tokens, str):
            super().define(tokens)
            return
        name, *rest = tokens
        if name.type != "CPP_ID":
            raise CodeError(self.line, f"{quoted(name.value)} cannot be the name of a macro.")
        if rest and rest[0].value != "(":
            rest.insert(0, _PcppToken("CPP_WS", " ", self.line))
        old = self.macros.get(name.value)
        super().define([name, *rest])
        if old and _meaning(old) != _meaning(self.macros[name.value]):
            raise CodeError(self.line, f"the macro {quoted(name.value)} is defined twice. Use #undef first.")

    def evalexpr(self, tokens: list[_PcppToken]) -> tuple[int, None]:
        """The value of an #if. pcpp's own would work out 1 << 9999999999 in full."""
        expanded = self._with_defined(self.expand_macros(self._with_defined(tokens)))
        parser = ExpressionParser([*(token.as_token() for token in expanded), Token("end", "", self.line)])
        condition = parser.expression()
        if parser.peek().kind != "end":
            raise parser.unexpected("the end of the line")
        values: dict[Expression, int | None] = {}
        for part in condition.walk():
            values[part] = self._value(part, [values[operand] for operand in part.operands])
        if (value := values[condition]) is None:
            raise CodeError(self.line, "this condition divides by 0, or shifts by less than 0 or more than 63.")
        return value, None

    def _with_defined(self, tokens: list[_PcppToken]) -> list[_PcppToken]:
        """Return the tokens with each `defined NAME` and `defined(NAME)` as 1 or 0, and with no spaces."""
        waiting = [token for token in reversed(tokens) if token.type != "CPP_WS"]
        done = []
        while waiting:
            token = waiting.pop()
            if token.value == "defined":
                name = waiting.pop()
                if name.value == "(":
                    name = waiting.pop()
                    waiting.pop()
                token = _PcppToken("CPP_INTEGER", str(int(name.value in (*self.macros, "__LINE__"))), self.line)
            done.append(token)
        return done

    def _value(self, part: Expression, operands: list[Any]) -> int | None:
        """Return a part's value, or None, which is no error on the side of && or || that is not looked at."""
        if part.kind is NodeKind.NAME or part.text in ("true", "false"):
            return 0
        if part.kind is NodeKind.LITERAL and (number := integer_literal(part.text)) is not None:
            return number
        if part.kind is NodeKind.GROUP:
            return operands[0]
        if part.kind is NodeKind.CHOICE:
            return None if operands[0] is None else operands[1 if operands[0] else 2]
        operation: Any = (UNARY if part.kind is NodeKind.UNARY else BINARY).get(part.text)
        if not operation:
            raise CodeError(self.line, f"#if takes whole numbers and operators, and not {quoted(part.text)}.")
        if part.text in ("&&", "||") and operands[0] is not None and bool(operands[0]) == (part.text == "||"):
            return int(part.text == "||")
        if None in operands or (part.text in ("/", "%") and not operands[1]):
            return None
        if part.text in ("<<", ">>") and not 0 <= operands[1] < 64:
            return None
        return (operation(*operands) + 2**63) % 2**64 - 2**63

    # Macros

    def expand_macros(self, tokens: list[_PcppToken], expanding_from: list[str] | None = None) -> list[_PcppToken]:
        """pcpp calls this for the text between directives, and from there for each macro and argument."""
        if not self._depth:
            self.linemacrodepth = 0  # so that `linemacro` follows the outermost macro's line
        if self._depth > MAX_NESTING:
            raise CodeError(self.linemacro, f"macros may be nested {MAX_NESTING} deep.")
        copies, self._copies = self._copies, 1
        self._depth += 1
        expanded = super().expand_macros(tokens, expanding_from or [])
        self._depth -= 1
        self._copies = copies
        if self._depth:
            self._count(copies * _length(expanded) + CHARACTERS_PER_USE)
        return expanded

    def macro_expand_args(self, macro: Any, arguments: list[list[_PcppToken]]) -> list[_PcppToken]:
        """Counts the copies of each argument before they are made."""
        uses = [number for _, number, _ in macro.patch]
        lengths = [_length(argument) for argument in arguments]
        self._count(len(macro.value) + sum(lengths[number] for number in uses))
        self._copies = max(map(uses.count, range(len(arguments))), default=1)
        body = super().macro_expand_args(macro, arguments)
        self._copies = 1
        return [token.__copy__() for token in body]

    def _count(self, characters: int) -> None:
        self._produced += characters
        if self._produced > MAX_EXPANSION:
            cause = f"macros may produce {MAX_EXPANSION:,} characters in all, and this one goes past that."
            raise CodeError(self.linemacro, f"{cause} Use a function or a loop.")


def _length(tokens: list[_PcppToken]) -> int:
    return sum(len(token.value) for token in tokens)


def _meaning(macro: Any) -> tuple[list[str] | None, list[str]]:
    return macro.arglist, [token.value for token in macro.value if token.type != "CPP_WS"]
