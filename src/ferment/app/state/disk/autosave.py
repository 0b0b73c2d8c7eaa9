"""The files that the window writes unasked: the last world, and autosaved drawings, which nothing overwrites."""

import os
from contextlib import suppress
from pathlib import Path

from ferment.app.state.disk.files import state_folder
from ferment.app.undo.segments import Drawing
from ferment.core.simulation.simulation import Simulation
from ferment.formats.snapshot.snapshot import write_snapshot
from ferment.util.files import make_folder, writing_to
from ferment.util.paths import free_name


def autosave_drawing(drawing: Drawing, world: Simulation) -> Path:
    make_folder(state_folder())
    # With the process's number, as a shutdown stops all windows in the same second.
    path = free_name(state_folder() / f"drawing-{drawing.time:%Y-%m-%d-%H%M%S}-{os.getpid()}.ferment")
    write_snapshot(world, path)
    return path


def autosaved_drawings() -> list[Path]:
    """Return the paths of all autosaved drawings, the latest first."""
    return sorted(state_folder().glob("drawing-*.ferment"), reverse=True)


def offer_next_time(path: Path) -> None:
    with writing_to(_marker(path)):
        _marker(path).touch()


def take_offered() -> list[Path]:
    """Return the autosaved drawings that no start has offered yet, the latest first, and count them as offered."""
    found = []
    for path in autosaved_drawings():
        with suppress(OSError):
            _marker(path).unlink()
            found.append(path)
    return found


def _marker(path: Path) -> Path:
    return path.with_suffix(".new")


def last_world_path() -> Path:
    return state_folder() / "last-world.ferment"
