"""The command that opens one of a sweep's runs in the window."""

import shlex

from ferment.formats.documents.event_writer import write_events_file
from ferment.formats.documents.sweep import GRID_KEYS
from ferment.formats.library import built_in_sources
from ferment.models.cellwise.files import has_earlier_text
from ferment.models.cellwise.inputs import Input
from ferment.study.sweep.folder import POINTS, Folder
from ferment.util.files import atomic_write, make_folder
from ferment.util.paths import real_path


def replay_command(folder: Folder, point: int, replicate: int) -> str:
    """Return the command, and write what it needs: the point's own events, and a built-in model's earlier text."""
    case = folder.plan.cases[point - 1]
    path = case.source.path
    if has_earlier_text(model := folder.plan.model) and path == model.path:
        make_folder(folder.path / POINTS)
        path = folder.path / POINTS / path.name
        with atomic_write(path, text=True) as file:
            file.write(model.text)
    words = ["ferment", path.stem if built_in_sources().get(path.stem) == path else str(real_path(path))]
    for name, value in {**case.options, "seed": folder.plan.run(point, replicate).seed}.items():
        if isinstance(value, Input) and value.path:
            value = real_path(value.path)
        is_flag = name in (*GRID_KEYS, "seed", "rule", "density")
        words += [f"--{name.replace('_', '-')}", str(value)] if is_flag else ["--set", f"{name}={value}"]
    if case.own_events:
        make_folder(folder.path / POINTS)
        events = folder.path / POINTS / f"{point}-events.yaml"
        write_events_file(case.own_events, events)
        words += ["--events", str(real_path(events))]
    return shlex.join(words)
