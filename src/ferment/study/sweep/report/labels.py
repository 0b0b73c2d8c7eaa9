"""How points, settings and errors are named in the report. None of it may show where the user's files are."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from ferment.core.simulation.events import Event
from ferment.models.cellwise.inputs import Input
from ferment.study.sweep.plan import SweepCase, SweepPlan

# The folders of an absolute path. A name may hold spaces, but not after a suffix or a comma, where the path has ended.
FOLDERS = re.compile(
    r"""(?<![\w./\\~)\]<>+-]) (?:/(?![\d/]+(?:[\s".,:]|$)) | [A-Za-z]:[\\/]+ | \\\\+) (?=[^\s/\\])
        (?: (?:[^\s/\\".,:;]+\ (?:-\ )?){0,4} [^\s/\\"]+ [/\\]+ )*""",
    re.VERBOSE,
)


def without_folders(message: str) -> str:
    """Return an error's text with only the file's name left of each absolute path. A rule such as /2/3 stays."""
    return FOLDERS.sub("", message)


def file_name(path: str) -> str:
    """Return a path as the user wrote it, or only its last part if it is absolute."""
    parts = PureWindowsPath(path)  # which knows both slashes and drives
    return parts.name if parts.anchor else path


def event_words(event: Event) -> str:
    values = {name: show(value) if isinstance(value, Input) else value for name, value in event.values.items()}
    return replace(event, values=values).words


def show(value: Any) -> str:
    if isinstance(value, Input):
        return file_name(value)
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def labels(plan: SweepPlan) -> list[str]:
    """Return each point's name or, if it has none, what it has that most points do not."""
    if plan.file.sample:
        return [f"point {number}" for number in range(1, len(plan.cases) + 1)]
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
    events = [f"step {event.step:,}: {event_words(event)}" for event in case.own_events[:2]]
    return [file_name(case.source_name), *settings, *events]
