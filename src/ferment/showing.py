"""Hands a world to the window and takes it back, for `World.show`.

The window runs in a process of its own. A process has one OpenGL context, which a script may have opened without a
window, and on macOS only the main thread may have a window.
"""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ferment.core.search_path import SearchPath
from ferment.core.simulation.about import About
from ferment.core.simulation.simulation import Simulation
from ferment.core.world_spec import WorldSpec
from ferment.formats.snapshot import pickled
from ferment.util.errors import FermentError, warn
from ferment.util.files import atomic_write

GIVEN, RETURNED = "given", "returned"  # files in a folder that only this user can reach
WINDOW = "ferment.app.for_script"


@dataclass
class Parcel:
    """What one process leaves for the other."""

    world: dict[str, Any] | None = None
    about: About = field(default_factory=About)
    search_path: SearchPath = field(default_factory=SearchPath)
    error: str = ""
    warnings: list[str] = field(default_factory=list)

    def hold(self, simulation: Simulation) -> None:
        self.world = pickled.to_state(simulation)
        self.about = simulation.about
        self.search_path = simulation.search_path

    def spec(self) -> WorldSpec:
        assert self.world
        about = self.about
        spec = replace(pickled.spec_of_state(self.world), search_path=self.search_path, given={"rule": about.rule})
        return replace(spec, title=about.title, description=about.description, featured=about.featured)


def write_parcel(parcel: Parcel, path: Path) -> None:
    with atomic_write(path) as file:
        pickle.dump(parcel, file)


def read_parcel(path: Path) -> Parcel:
    with path.open("rb") as file:
        return pickle.load(file)


def show_in_window(given: Parcel, take_back: Callable[[WorldSpec], None]) -> None:
    """Wait for the window, and pass on the world as it was left. Ctrl-C closes the window, and is raised after that."""
    with tempfile.TemporaryDirectory(prefix="ferment-") as name:
        folder = Path(name)
        write_parcel(given, folder / GIVEN)
        # In a session of its own, it does not get the Ctrl-C that is meant for the script.
        window = subprocess.Popen(
            [sys.executable, "-P", "-m", WINDOW, name], stdin=subprocess.PIPE, start_new_session=True
        )
        try:
            window.wait()
        finally:
            window.communicate()  # which closes its input
            returned = read_parcel(folder / RETURNED) if (folder / RETURNED).exists() else Parcel()
            if returned.world:
                take_back(returned.spec())
    for message in returned.warnings:
        warn(message)
    if returned.error or window.returncode:
        fate = "as the window left it" if returned.world else "as it was before"
        cause = returned.error or f"the window failed, with exit status {window.returncode}."
        raise FermentError(f"{cause} The world is {fate}.")
