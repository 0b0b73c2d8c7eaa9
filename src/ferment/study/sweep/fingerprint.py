"""How a sweep's folder knows a user's `measure` again."""

import dis
import hashlib
import inspect
import sysconfig
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ferment.study.sweep.measuring import Measure

PLAIN = (type(None), bool, int, float, complex, str, bytes, range, slice, PurePath, np.generic)
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def fingerprint(measure: Measure) -> str:
    """Return a digest of a function's own text, or else of its compiled code."""
    try:
        text = inspect.getsource(measure)
    except (OSError, TypeError):
        code = getattr(measure, "__code__", None)
        constants = [each for each in code.co_consts if isinstance(each, int | float | str)] if code else []
        text = repr((code.co_code, code.co_names, constants)) if code else type(measure).__qualname__
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:16]


def fingerprint_of_uses(measure: Measure) -> str:
    """Return a digest of the user's functions, classes and values that it reaches. Libraries count only by name."""
    digest = hashlib.sha256()
    seen: dict[int, Any] = {}  # holding each object keeps its id from being used again
    waiting: list[Any] = [measure]
    while waiting:
        value = waiting.pop()
        if isinstance(value, PLAIN):
            digest.update(repr(value).encode())
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            digest.update(repr((value.shape, value.dtype.str)).encode() + value.tobytes())
        elif id(value) not in seen:
            seen[id(value)] = value
            waiting += _parts(value)
    return digest.hexdigest()[:16]


def _parts(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [len(value), *value.items()]
    if isinstance(value, list | tuple):
        return [len(value), *value]
    if isinstance(value, set | frozenset):
        return sorted(repr(each) for each in value if isinstance(each, (*PLAIN, tuple)))
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, FunctionType) and _is_users(value.__code__.co_filename):
        return [_text_of(value), value.__defaults__, value.__kwdefaults__, *_used_by(value)]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, value.co_consts]
    kind = value if isinstance(value, type) else type(value)
    if not _is_users_class(kind):
        name = getattr(value, "__name__", None)
        return [name if isinstance(name, str) else kind.__name__, getattr(value, "__wrapped__", None)]
    members = {name: each for name, each in getattr(value, "__dict__", {}).items() if _is_declared(name)}
    return [members, *(kind.__bases__ if value is kind else [kind])]


def _text_of(function: FunctionType) -> str | CodeType:
    """Return a function's text, which outlasts a change of Python's version, or else its code, which does not."""
    try:
        return " ".join(inspect.getsource(function).split())
    except OSError:
        return function.__code__


def _used_by(function: FunctionType) -> Iterator[Any]:
    instructions = list(_instructions(function.__code__))
    loaded = sorted({each.argval for each in instructions if each.opname in ("LOAD_GLOBAL", "LOAD_NAME")})
    names = sorted({each.argval for each in instructions if each.opcode in dis.hasname})
    used = [function.__globals__[name] for name in loaded if name in function.__globals__]
    for value in [*used, *inspect.getclosurevars(function).nonlocals.values()]:
        yield value
        if isinstance(value, ModuleType) and _is_users(vars(value).get("__file__")):
            yield from (vars(value)[name] for name in names if name in vars(value))


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of some code, and of its lambdas and comprehensions."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _is_declared(name: str) -> bool:
    """Return whether an attribute is the user's. Python's own, such as a line number, say nothing of behaviour."""
    return name in ("__init__", "__call__") or not name.startswith("__")


def _is_users_class(kind: type) -> bool:
    return kind.__module__ == "__main__" or _is_users(getattr(inspect.getmodule(kind), "__file__", None))


def _is_users(file: str | None) -> bool:
    if not file:
        return False
    path = Path(file)
    shipped = (Path(sysconfig.get_path("stdlib")), Path(__file__).parents[2])  # Python's, and Ferment's
    return LIBRARY_FOLDERS.isdisjoint(path.parts) and not any(map(path.is_relative_to, shipped))
