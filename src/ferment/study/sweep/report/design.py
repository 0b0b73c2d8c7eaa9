"""How a sweep's points are laid out: which settings tell them apart, and whether those make axes."""

from typing import Any

from ferment.study.sweep.plan import SweepPlan
from ferment.study.sweep.report.labels import show
from ferment.study.sweep.report.summary import PointSummary


def moving_settings(plan: SweepPlan, points: list[PointSummary]) -> list[str]:
    return [name for name in plan.varied if len(levels_of(points, name)) > 1]


def fits_axes(plan: SweepPlan, names: list[str]) -> bool:
    """Whether the settings that move tell the points apart, and lie along a line or on a lattice."""
    if plan.has_names or plan.has_sources or any(case.own_events for case in plan.cases):
        return False
    return len(names) == 1 or (len(names) > 1 and plan.file.crossed)


def levels_of(points: list[PointSummary], name: str) -> list[Any]:
    levels = list(dict.fromkeys(point.values[name] for point in points))
    return levels if isinstance(levels[0], str) else sorted(levels)


def label_by(point: PointSummary, names: list[str]) -> str:
    return ", ".join(f"{name} {show(point.values[name])}" for name in names)


def groups_of(points: list[PointSummary], names: list[str]) -> dict[str, list[PointSummary]]:
    """Group the points that agree in some settings, under a label for those."""
    groups: dict[tuple[Any, ...], list[PointSummary]] = {}
    for point in points:
        groups.setdefault(tuple(point.values[name] for name in names), []).append(point)
    labelled: dict[str, list[PointSummary]] = {}
    for number, members in enumerate(groups.values(), 1):
        label = label_by(members[0], names)
        labelled[f"{number}. {label}" if label in labelled else label] = members  # two files may have one name
    return labelled
