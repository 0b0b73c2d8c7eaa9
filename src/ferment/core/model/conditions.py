"""A condition on a statistic, such as `population == 0`, at which a run is to stop."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ferment.core.document import as_integer
from ferment.core.model.base import Model
from ferment.core.model.fields import Statistic, Stats
from ferment.core.model.parameters import as_float
from ferment.util.errors import BadInput, quoted, suggest

SETTLED = "settled"  # what `until` takes besides a condition
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
MEANT = {"=": "==", "===": "==", "=<": "<=", "≤": "<=", "=>": ">=", "≥": ">=", "<>": "!=", "~=": "!=", "≠": "!="}
COMPARISON = re.compile(r"([<>=!~≤≥≠]+)")
EXAMPLE = '"population == 0"'


class Condition(NamedTuple):
    statistic: str
    operator: str  # one of OPERATORS
    number: float | int

    def holds(self, stats: Stats) -> bool:
        """It never holds for a statistic that is None."""
        value = stats[self.statistic]
        return value is not None and bool(self.test(value))

    def test(self, values: Any) -> Any:
        """Compare a number, or each number of an array."""
        return OPERATORS[self.operator](values, self.number)

    def __str__(self) -> str:
        return f"{self.statistic} {self.operator} {self.number}"


def means_settled(text: str) -> bool:
    return text.strip().lower() == SETTLED


def parse_condition(text: str, model: Model[Any], *, may_be_settled: bool = True) -> Condition:
    """Read a condition on one of a model's statistics. Two spellings of one condition give equal results.

    `may_be_settled` says whether the user could have written "settled" there, for the message.
    """
    parts = [part.strip() for part in COMPARISON.split(text)]
    if len(parts) > 3 or re.search(r"\s(and|or)\s|&|\|", text, re.IGNORECASE):
        raise BadInput(f"{quoted(text)} has more than one comparison. Give one, such as {EXAMPLE}.")
    if len(parts) < 3 or not all(parts):
        what = f'neither "{SETTLED}" nor a' if may_be_settled else "no"
        form = f"a statistic, one of {' '.join(OPERATORS)} and a number, such as {EXAMPLE}"
        raise BadInput(f"{quoted(text)} is {what} condition. A condition is {form}.")
    name, sign, number = parts
    if sign not in OPERATORS:
        advice = f'Did you mean "{MEANT[sign]}"?' if sign in MEANT else f"Choose from: {' '.join(OPERATORS)}."
        raise BadInput(f"{quoted(sign)} is no comparison. {advice}")
    if _as_number(name) is not None:
        raise BadInput(f"{quoted(text)} begins with a number. Put the statistic first, as in {EXAMPLE}.")
    statistic = _statistic(name, model)
    if (value := _as_number(number)) is None:
        raise BadInput(f"{name} must be compared with a number, such as 100, 0.25 or 1e-3, not {quoted(number)}.")
    if statistic.type is int and number.endswith("%"):
        raise BadInput(f"{name} is a whole number, and {quoted(number)} means {value}. Give the number itself.")
    if statistic.type is int and sign in ("==", "!=") and not isinstance(value, int):
        raise BadInput(f"{name} is a whole number, and so is never {value}. Compare it with < or >.")
    if value > statistic.range[1]:
        raise BadInput(f"{name} is at most {statistic.range[1]:g}. Write a fraction or a percentage, as in 0.5 or 50%.")
    return Condition(name, sign, value)


def _statistic(name: str, model: Model[Any]) -> Statistic:
    declared = {each.name: each for each in model.all_statistics}
    numbers = [each.name for each in declared.values() if each.type is not str]
    if name in numbers:
        return declared[name]
    if name in declared:
        advice = "outcome_step >= 0 holds from the outcome on." if name == "outcome" else suggest("", numbers)
        raise BadInput(f"{name} is text, and a condition compares numbers. {advice}".rstrip())
    if name in model.parameters.settings():
        raise BadInput(f"{name} is a parameter, and a condition is on a statistic. {suggest('', numbers)}".rstrip())
    raise BadInput(f"{model.title} has no statistic {quoted(name)}. {suggest(name, numbers)}".rstrip())


def _as_number(text: str) -> float | int | None:
    """Return a finite number or None. A whole one is an int, so that seeds and large counts compare exactly."""
    if isinstance(whole := as_integer(text), int) and abs(whole) < 1 << 64:
        return whole
    try:
        number = as_float(text)
    except ValueError:
        return None
    if not math.isfinite(number):
        return None
    return int(number) if number.is_integer() and abs(number) < 1 << 64 else number
