"""Round numbers for a plot's axes."""

import math

UNITS = {"T": 1e12, "G": 1e9, "M": 1e6, "k": 1e3}


def round_ticks(least: float, most: float, parts: int, *, whole: bool = False) -> list[float]:
    """At most `parts` + 1 equal steps of 1, 2 or 5 times a power of ten, which cover a range."""
    rough = max((most - least) / parts, 1 if whole else 0, abs(most) * 1e-12) or 1
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough * (1 - 1e-9))
    first, last = math.floor(least / step + 1e-9), math.ceil(most / step - 1e-9)
    return [number * step for number in range(first, max(last, first + 1) + 1)]


def short(value: float, digits: int = 3) -> str:
    for letter, unit in UNITS.items():
        if unit <= abs(value) < 1e15:
            return f"{value / unit:.{digits}g}{letter}"
    return f"{value:.{digits}g}"


def labels(ticks: list[float]) -> list[str]:
    """Return a label for each tick, with digits enough to be exact."""
    return [short(tick, 12) for tick in ticks]
