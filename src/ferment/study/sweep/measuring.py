"""A user's own `measure`: calling it, and what it may return."""

import traceback
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ferment.study.sweep.plan import OWN_COLUMNS, OWN_PREFIXES
from ferment.util.errors import FermentError, quoted
from ferment.world import World

Measure = Callable[[World], Mapping[str, Any]]
Measured = dict[str, bool | int | float | str | None]

MAX_COLUMNS = 1000
MAX_TEXT_LENGTH = 10_000
BOOL, NUMBER, TEXT = KINDS = ("truth", "number", "text")  # as manifests spell them. A mixed column is of its last kind


class MeasureFailed(FermentError):
    """The fault is in the user's function, and not in the run."""


def call_measure(measure: Measure, world: World, taken: frozenset[str]) -> Measured:
    """Call the user's function, and check what it returns. `taken` holds the names that the sweep's columns use."""
    try:
        found = measure(world)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        place = f" in {frames[0].filename}, line {frames[0].lineno}" if frames else ""
        raise MeasureFailed(f"measure raised {type(error).__name__}{place}: {error}") from None
    if not isinstance(found, Mapping):
        raise MeasureFailed(f'measure must return a dict, such as {{"mass": 3.5}}, not {type(found).__name__}.')
    if len(found) > MAX_COLUMNS:
        raise MeasureFailed(f"measure returned {len(found):,} columns, and the limit is {MAX_COLUMNS:,}.")
    return {_checked_name(name, taken): _checked_value(name, value) for name, value in found.items()}


def kind_of(value: object) -> str:
    if isinstance(value, str):
        return TEXT
    return BOOL if value is None or isinstance(value, bool) else NUMBER


def _checked_name(name: object, taken: frozenset[str]) -> str:
    if not isinstance(name, str) or not name[:1].isalnum() or not name.isprintable() or name != " ".join(name.split()):
        raise MeasureFailed(
            f"measure returned the key {name!r}. A column's name is plain text, starting with a letter."
        )
    if name in (*OWN_COLUMNS, "seed") or name in taken or name.startswith(OWN_PREFIXES):
        raise MeasureFailed(
            f"measure returned {quoted(name)}, a name that the sweep's own columns use. Choose another."
        )
    return name


def _checked_value(name: str, value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, bool | int | float | str | None):
        cause = f"measure returned a {type(value).__name__} for {quoted(name)}"
        raise MeasureFailed(f"{cause}. A column holds one number, text, True, False or None for each run.")
    if isinstance(value, str) and len(value) > MAX_TEXT_LENGTH:
        raise MeasureFailed(f"measure returned over {MAX_TEXT_LENGTH:,} characters for {quoted(name)}.")
    return value
