"""A short label for each point."""

from collections import Counter
from typing import Any

from ferment.study.sweep.plan import SweepCase, SweepPlan


def show(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def labels(plan: SweepPlan) -> list[str]:
    """Return each point's name or, if it has none, what it has that most points do not."""
    traits = [_traits(plan, case) for case in plan.cases]
    counts = Counter(trait for own in traits for trait in own)
    most = len(traits) - 1 if plan.file.crossed else len(traits) // 2  # points that may share a telling trait
    found = []
    for case, own in zip(plan.cases, traits, strict=True):
        found.append(case.name or ", ".join(trait for trait in own if counts[trait] <= most) or "base")
    repeats = Counter(found)
    return [f"{number}. {label}" if repeats[label] > 1 else label for number, label in enumerate(found, 1)]


def _traits(plan: SweepPlan, case: SweepCase) -> list[str]:
    settings = [f"{name} {show(case.settings[name])}" for name in plan.varied]
    events = [f"step {event.step:,}: {event.words}" for event in case.own_events[:2]]
    return [case.source_name, *settings, *events]
