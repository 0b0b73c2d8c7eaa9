"""Works out constant expressions, with the meaning that shaders/cellwise/remainder.glsl gives to %.

A value of any type is a flat array of its numbers as float64, which holds each of GLSL's exactly.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ferment.core.model.fields import Array
from ferment.models.cellwise.language import builtins, types
from ferment.models.cellwise.language.syntax import Expression, NodeKind
from ferment.models.cellwise.language.types import BOOL, FLOAT, INT, UINT, Type

INTEGER = re.compile(r"(?:0[xX](?P<hex>[0-9a-fA-F]{1,32})|(?P<octal>0[0-7]{0,32})|(?P<decimal>[1-9]\d{0,32}))[uU]?")
REAL = re.compile(r"((?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][-+]?\d+)?)[fF]?")
DTYPES = {"bool": np.bool_, "int": np.int32, "uint": np.uint32, "float": np.float32}


def _divide(a: Array, b: Array) -> Array:
    return a / b if a.dtype.kind == "f" else np.where(b == 0, 0, np.trunc(a / b))


UNARY: builtins.Builtins = {"+": np.positive, "-": np.negative, "~": np.invert, "!": np.logical_not}
BINARY: builtins.Builtins = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": _divide, "%": np.remainder},
    **{"&": np.bitwise_and, "|": np.bitwise_or, "^": np.bitwise_xor},
    **{"&&": np.logical_and, "||": np.logical_or, "^^": np.logical_xor},
    **{"<": np.less, ">": np.greater, "<=": np.less_equal, ">=": np.greater_equal},
    "<<": lambda a, b: a << (b & 31).astype(a.dtype),
    ">>": lambda a, b: a >> (b & 31).astype(a.dtype),
}


def integer_literal(text: str) -> int | None:
    match = INTEGER.fullmatch(text)
    form = match and match.lastgroup
    return int(match[form], {"hex": 16, "octal": 8, "decimal": 10}[form]) if match and form else None


def literal(text: str) -> tuple[Type | None, Array | None]:
    if text in ("true", "false"):
        return BOOL, flat(text == "true", BOOL)
    if (number := integer_literal(text)) is not None and number < 2**32:
        kind = UINT if text[-1] in "uU" else INT
        return kind, flat(number, kind)
    match = REAL.fullmatch(text)
    return (FLOAT, flat(float(match[1]), FLOAT)) if match else (None, None)


def flat(numbers: Any, kind: Type) -> Array:
    """Return numbers as a value of this type holds them: rounded, or wrapped round."""
    with np.errstate(all="ignore"):
        given = np.asarray(numbers).ravel()
        if kind.base in ("int", "uint"):
            given = given.astype(np.int64)
        return given.astype(DTYPES.get(kind.base, np.float64)).astype(np.float64)


def as_glsl(value: Array, kind: Type) -> str:
    """Return an integer, or a vector of them, as GLSL text."""
    return f"{kind}({', '.join(f'{int(number) % 2**32}u' for number in value)})"


def evaluate(expression: Expression, values: Sequence[Array]) -> Array | None:
    """Return an expression's value from those of its operands, or None if it is not constant or not valid."""
    kind = expression.type
    kinds = [operand.type for operand in expression.operands if operand.type]
    if kind is None or len(kinds) < len(values):
        return None
    try:
        with np.errstate(all="ignore"):
            numbers = _numbers(expression, kind, kinds, values)
    except (ValueError, TypeError, IndexError, KeyError):  # operands of the wrong type, which the driver will name
        return None
    return flat(numbers, kind) if numbers is not None and np.size(numbers) == kind.words else None


def _numbers(expression: Expression, kind: Type, kinds: list[Type], values: Sequence[Array]) -> Any:
    text = expression.text
    match expression.kind:
        case NodeKind.GROUP:
            return values[0]
        case NodeKind.CHOICE:
            return values[1] if values[0] else values[2]
        case NodeKind.INDEX:
            return values[0].reshape(-1, kind.words)[int(values[1].item())]
        case NodeKind.MEMBER:
            return _member(values[0], kinds[0], text)
        case NodeKind.UNARY:
            return UNARY[text](_shaped(values[0], kinds[0]))
        case NodeKind.BINARY:
            return _binary(text, kind, kinds, values)
        case NodeKind.ARRAY | NodeKind.CALL if not kind.is_plain:
            return np.concatenate(values)
        case NodeKind.CALL if text in types.NAMED:
            return _constructed(kind, kinds, values)
        case NodeKind.CALL:
            base = None if "BitsTo" in text else "float" if kind.base == "float" else None
            return builtins.VALUES[text](*(_shaped(*pair, base) for pair in zip(values, kinds, strict=True)))
    return None


def _shaped(value: Array, kind: Type, base: str | None = None) -> Array:
    return value.astype(DTYPES[base or kind.base]).reshape(kind.shape)


def _member(value: Array, kind: Type, name: str) -> Array:
    if not kind.struct:
        return value[types.swizzle(name)]
    members = kind.struct.members
    start = sum(member.words for member in list(members.values())[: list(members).index(name)])
    return value[start : start + members[name].words]


def _binary(operator: str, kind: Type, kinds: list[Type], values: Sequence[Array]) -> Any:
    if operator in ("==", "!="):
        return np.array_equal(values[0], values[1]) == (operator == "==")
    base = None if operator in ("<<", ">>") else types.common_base(*kinds)
    left, right = (_shaped(*pair, base) for pair in zip(values, kinds, strict=True))
    if operator == "*" and types.is_matrix_product(*kinds):
        return right @ left  # as each is stored by columns
    return BINARY[operator](left, right)


def _constructed(kind: Type, kinds: list[Type], values: Sequence[Array]) -> Array:
    numbers = np.concatenate(values)
    if len(kind.shape) == 2 and len(numbers) == 1:
        return np.eye(*kind.shape) * numbers
    if len(kind.shape) == len(kinds[0].shape) == 2:
        matrix = np.eye(4)
        matrix[: kinds[0].shape[0], : kinds[0].shape[1]] = values[0].reshape(kinds[0].shape)
        return matrix[: kind.shape[0], : kind.shape[1]]
    return numbers.repeat(kind.words) if len(numbers) == 1 else numbers[: kind.words]
