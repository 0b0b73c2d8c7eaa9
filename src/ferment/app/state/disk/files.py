"""The file that is open, saving to it, and the list of recent files."""

from dataclasses import replace
from pathlib import Path

import platformdirs

from ferment.app.undo.checkpoints import HistoryPosition
from ferment.app.undo.segments import OpenFile
from ferment.app.undo.timeline import Timeline
from ferment.core.simulation.simulation import Simulation
from ferment.formats.arrays import is_array_file
from ferment.formats.files import save
from ferment.formats.patterns.registry import holds_two_states
from ferment.formats.snapshot import snapshot
from ferment.sources import lost_by_replacing
from ferment.util.archive import on_disk
from ferment.util.errors import BadInput, printable
from ferment.util.paths import data_folder, is_plain_file, real_path, stamp

MAX_RECENT = 8
NEVER = -1  # a generation that no world has


def state_folder() -> Path:
    return platformdirs.user_state_path("ferment", appauthor=False)


class OpenFiles:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.recent: list[Path] = []  # the latest first

    @property
    def open(self) -> OpenFile | None:
        return self._timeline.run.file

    @property
    def folder(self) -> Path | None:
        """The open file's folder, unless that is one of Ferment's own."""
        return on_disk(self.open.path).parent if self.open and _is_users(self.open.path) else None

    @property
    def can_save(self) -> bool:
        """Whether the world can be written to the open file with no question asked."""
        file = self.open
        return file is not None and file.is_writable and stamp(file.path) in (file.stamp, None)

    @property
    def can_save_drawing(self) -> bool:
        """Whether the world can be written to the open file with no question asked, and nothing left out."""
        file = self.open
        return file is not None and self.can_save and holds_drawing(self._timeline.simulation, file.path)

    @property
    def title(self) -> str:
        file = self.open
        if file is None:
            return f"{printable(self._timeline.simulation.model.title)} – Ferment"
        segment, generation = file.saved
        changed = segment is not self._timeline.segment or generation != self._timeline.simulation.generation
        return f"{file.name}{'*' if changed and file.is_writable else ''} – Ferment"

    @property
    def holds_start(self) -> bool:
        """Whether the open file has the world as Reset will make it."""
        timeline = self._timeline
        if self.open is None or timeline.rule_changes:
            return False
        segment, generation = self.open.saved
        at_start = generation == timeline.spec.setup.generation
        return at_start and segment.run is timeline.run and segment.opening == timeline.segment.opening

    def mark_unchanged(self) -> None:
        timeline = self._timeline
        if self.open:
            timeline.run.file = replace(self.open, saved=(timeline.segment, timeline.simulation.generation))

    def opened(self) -> None:
        """Take the world's source as the open file. Call it when the world has just been made from its spec."""
        spec = self._timeline.spec
        if spec.files and is_plain_file(on_disk(path := real_path(spec.files[0]))):
            is_own_file = is_plain_file(path) and _is_users(path)  # and not one in an archive
            self._set_open(path, is_writable=is_own_file and not lost_by_replacing(spec, path))

    def save(self, path: Path) -> None:
        timeline = self._timeline
        save(timeline.simulation, path)
        if holds_drawing(timeline.simulation, path):
            timeline.mark_saved(timeline.now)
        if is_plain_file(path) and not is_array_file(path):
            self._set_open(real_path(path), is_writable=True)

    def save_earlier(self, position: HistoryPosition, path: Path) -> None:
        """Save the world as it was at a position in history."""
        timeline = self._timeline
        with timeline.world_at(position) as world:
            require_whole_drawing(world, path)
            save(world, path)
        timeline.mark_saved(position)
        self._note_recent(path := real_path(path))
        if self.open and self.open.path == path:
            timeline.run.file = replace(self.open, stamp=stamp(path), saved=(timeline.segment, NEVER))

    def _note_recent(self, path: Path) -> None:
        if _is_users(path):
            self.recent = [path, *(other for other in self.recent if other != path)][:MAX_RECENT]

    def _set_open(self, path: Path, *, is_writable: bool) -> None:
        timeline = self._timeline
        now = timeline.segment, timeline.simulation.generation
        name = printable(path.name if _is_users(path) else path.stem)
        timeline.run.file = OpenFile(path, name, stamp(path), is_writable, now)
        self._note_recent(path)


def require_whole_drawing(simulation: Simulation, path: Path) -> None:
    """Raise BadInput if a format would leave part of the drawing out. For a last save, a warning would be too late."""
    if not holds_drawing(simulation, path):
        raise BadInput(f"{path.name}: this format would leave out part of the drawing. Use {snapshot.SUFFIX}.")


def holds_drawing(simulation: Simulation, path: Path) -> bool:
    """Return whether a file's format can hold all of the world's cells.

    A pattern file has only one field of a model file, and some formats have no place for History's marks.
    """
    model = simulation.model
    if path.suffix.lower() == snapshot.SUFFIX:
        return True
    if is_array_file(path):  # which opens in numpy, and not as a world
        return False
    if model.pattern_field:
        return not holds_two_states(path)
    return not model.text or len(model.saved) == 1


def _is_users(path: Path) -> bool:
    return not any(path.is_relative_to(real_path(folder)) for folder in (data_folder("config"), state_folder()))
