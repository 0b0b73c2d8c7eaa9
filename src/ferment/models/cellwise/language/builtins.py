"""GLSL 3.30's own functions: the type that each gives, and its value for constants."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ferment.core.model.fields import Array
from ferment.models.cellwise.language.types import BOOL, FLOAT, INT, Type, common_base

Builtins = dict[str, Callable[..., Any]]


def _smoothstep(low: Array, high: Array, x: Array) -> Array:
    along = np.clip((x - low) / (high - low), 0, 1)
    return along * along * (3 - 2 * along)


def _refract(ray: Array, normal: Array, ratio: Array) -> Array:
    cosine = np.dot(normal, ray)
    k = 1 - ratio * ratio * (1 - cosine * cosine)
    return 0 * ray if k < 0 else ratio * ray - (ratio * cosine + np.sqrt(k)) * normal


# These give floats, in the shape of their largest argument. A matrix is an array [column, row].
OF_FLOATS: Builtins = {
    **{name: getattr(np, name) for name in ("radians", "degrees", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: getattr(np, name) for name in ("asin", "acos", "asinh", "acosh", "atanh", "pow", "exp", "log", "exp2")},
    **{name: getattr(np, name) for name in ("log2", "sqrt", "floor", "trunc", "round", "ceil", "mod", "cross")},
    **dict.fromkeys(("dFdx", "dFdy", "fwidth"), np.zeros_like),
    "atan": lambda y, x=1: np.arctan2(y, x),
    "inversesqrt": lambda x: 1 / np.sqrt(x),
    "roundEven": np.rint,
    "fract": lambda x: x - np.floor(x),
    "mix": lambda x, y, share: x * (1 - share) + y * share,
    "step": lambda edge, x: x >= edge,
    "smoothstep": _smoothstep,
    "normalize": lambda x: x / np.linalg.norm(x),
    "faceforward": lambda normal, ray, other: normal if np.dot(other, ray) < 0 else -normal,
    "reflect": lambda ray, normal: ray - 2 * np.dot(normal, ray) * normal,
    "refract": _refract,
    "matrixCompMult": np.multiply,
    "inverse": np.linalg.inv,
    "uintBitsToFloat": lambda bits: bits.view(np.float32),
    "intBitsToFloat": lambda bits: bits.view(np.float32),
}
OF_NUMBERS: Builtins = {"abs": np.abs, "sign": np.sign, "min": np.minimum, "max": np.maximum, "clamp": np.clip}
TESTS: Builtins = {
    **{"lessThan": np.less, "lessThanEqual": np.less_equal, "greaterThan": np.greater},
    **{"greaterThanEqual": np.greater_equal, "equal": np.equal, "notEqual": np.not_equal},
    **{"not": np.logical_not, "isnan": np.isnan, "isinf": np.isinf},
}
MEASURES: Builtins = {
    "length": np.linalg.norm,
    "distance": lambda a, b: np.linalg.norm(a - b),
    "dot": np.dot,
    "determinant": np.linalg.det,
}
VALUES: Builtins = {
    **OF_FLOATS,
    **OF_NUMBERS,
    **TESTS,
    **MEASURES,
    "any": np.any,
    "all": np.all,
    "floatBitsToInt": lambda x: x.astype(np.float32).view(np.int32),
    "floatBitsToUint": lambda x: x.astype(np.float32).view(np.uint32),
    "transpose": np.transpose,
    "outerProduct": lambda column, row: np.outer(row, column),
}
VARIABLES = {
    "gl_FragCoord": Type("float", (4,)),
    "gl_PointCoord": Type("float", (2,)),
    "gl_FrontFacing": BOOL,
    "gl_PrimitiveID": INT,
}


def result_type(name: str, arguments: Sequence[Type]) -> Type | None:
    if name.startswith("noise") and name[5:] in ("1", "2", "3", "4"):
        return Type("float", (int(name[5:]),) if name != "noise1" else ())
    if not arguments or not all(each.is_plain for each in arguments):
        return None
    shape = max(each.shape for each in arguments)
    if name in OF_FLOATS or name == "modf":
        return Type("float", shape)
    if name in OF_NUMBERS:
        is_unsigned = name in ("abs", "sign") and arguments[0].base == "uint"  # which they take as a float
        base = "float" if is_unsigned else common_base(*arguments)
        return Type(base, shape) if base else None
    if name in TESTS:
        return Type("bool", shape)
    if name in MEASURES:
        return FLOAT
    return {
        "any": BOOL,
        "all": BOOL,
        "floatBitsToInt": Type("int", shape),
        "floatBitsToUint": Type("uint", shape),
        "transpose": Type("float", shape[::-1]),
        "outerProduct": Type("float", arguments[-1].shape + arguments[0].shape),
    }.get(name)
