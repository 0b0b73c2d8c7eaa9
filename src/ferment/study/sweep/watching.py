"""The command that opens one of a sweep's runs in the window."""

import shlex

from ferment.core.files import make_folder
from ferment.core.paths import real_path
from ferment.formats.events import write_events_file
from ferment.formats.library import built_in_sources
from ferment.formats.sweep import GRID_KEYS
from ferment.study.sweep.folder import POINTS, Folder


def command(folder: Folder, point: int, replicate: int) -> str:
    """It also writes the file of the point's own events, if it has any."""
    case = folder.plan.cases[point - 1]
    path = case.source.path
    words = ["ferment", path.stem if built_in_sources().get(path.stem) == path else str(real_path(path))]
    for name, value in {**case.options, "seed": folder.plan.run(point, replicate).seed}.items():
        is_flag = name in (*GRID_KEYS, "seed", "rule", "density")
        words += [f"--{name.replace('_', '-')}", str(value)] if is_flag else ["--set", f"{name}={value}"]
    if case.own_events:
        make_folder(folder.path / POINTS)
        events = folder.path / POINTS / f"{point}-events.yaml"
        write_events_file(case.own_events, events)
        words += ["--events", str(real_path(events))]
    return shlex.join(words)
