"""Prints an estimate with only the digits that its interval supports."""

import math
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

from ferment.study.sweep.report.intervals import Estimate

MIN_UNITS = 3  # an interval reaches from 3 to 30 units of the last digit to either side
EXACT_DIGITS = 3  # of a value that has no interval
MAX_DIGITS = 9  # a narrower interval comes from the rounding of floats
WHOLE_PERCENT = -2


def last_place(estimate: Estimate, is_share: bool = False) -> int:
    """Return the power of ten of the last digit to print."""
    value, low, high = estimate
    assert value is not None
    reach = 0 if low is None or high is None else max(value - low, high - value)
    if math.isfinite(reach) and reach > abs(value) / 10**MAX_DIGITS:
        place = _magnitude(reach / MIN_UNITS)
        return min(place, WHOLE_PERCENT) if is_share else place
    if is_share:
        return WHOLE_PERCENT
    if value == round(value) and abs(value) < 1e15:
        return 0
    place = _magnitude(value) + 1 - EXACT_DIGITS
    return min(place, 0) if abs(value) < 1e15 else place


def number(value: float, place: int, is_share: bool = False, signed: bool = False) -> str:
    """Print a number down to the digit of 10 ** place. Halves round away from zero, so that 3 of 24 is 13%."""
    if not math.isfinite(value):
        return str(value)
    units = Decimal(f"{value:.15g}").scaleb(-place).to_integral_value(ROUND_HALF_UP)
    size = abs(units).scaleb(place + 2 * is_share)
    if not units:
        digits = "0"
    elif -6 < size.adjusted() < 15:
        digits = f"{size:,.{max(0, -place - 2 * is_share)}f}"
    else:
        digits = f"{size:.{max(0, abs(units).adjusted())}e}"
    sign = "−" if units < 0 else "+" * (signed and units > 0)
    return sign + digits + "%" * is_share


def value_text(estimate: Estimate, is_share: bool = False, signed: bool = False) -> str:
    if estimate.value is None:
        return ""
    return number(estimate.value, last_place(estimate, is_share), is_share, signed)


def interval_text(estimate: Estimate, is_share: bool = False, signed: bool = False) -> str:
    """Return "LOW to HIGH", or nothing if there is no interval or every run gave the same."""
    if estimate.low is None or estimate.high is None:
        return ""
    low, high = (number(end, last_place(estimate, is_share), is_share, signed) for end in (estimate.low, estimate.high))
    return "" if low == high else f"{low} to {high}"


def told_apart(estimates: list[Estimate], is_share: bool) -> list[str]:
    """Print values that a sentence compares. They get more digits if their differences would else be lost."""
    values = [estimate.value or 0.0 for estimate in estimates]
    gaps = [abs(first - second) for first, second in pairwise(values) if first != second]
    coarsest = _magnitude(min(gaps) / MIN_UNITS) if gaps else math.inf
    texts = []
    for value, estimate in zip(values, estimates, strict=True):
        place = last_place(estimate, is_share)
        is_whole = place == 0 and value == round(value)
        texts.append(number(value, place if is_whole else int(min(place, coarsest)), is_share))
    return texts


def median_texts(median: Estimate, limit: int) -> tuple[str, str]:
    """Print a median step and its interval. Each is a step of some run, or infinite if it lies past the limit."""
    value, low, high = (None if step is None else min(step, limit) for step in median)
    if value is None:
        return "", ""
    place = max(0, last_place(Estimate(value, low, high)))
    texts = ["" if step is None else f"over {limit:,}" if step > limit else number(step, place) for step in median]
    return texts[0], f"{texts[1]} to {texts[2]}" if texts[1] != texts[2] else ""


def _magnitude(value: float) -> int:
    return Decimal(value).adjusted()
