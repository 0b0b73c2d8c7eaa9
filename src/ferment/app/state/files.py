"""The file that is open, saving to it, and those that were open lately."""

from dataclasses import replace
from pathlib import Path

import platformdirs

from ferment.app.history.checkpoints import Moment
from ferment.app.history.open_file import OpenFile
from ferment.app.history.timeline import Timeline
from ferment.core.simulation.simulation import Simulation
from ferment.formats.files import TWO_STATE_WRITERS, WRITERS, save
from ferment.formats.snapshot import snapshot
from ferment.sources import lost_by_replacing
from ferment.util.errors import BadInput, printable
from ferment.util.paths import data_folder, format_suffix, is_plain_file, real_path, stamp

MAX_RECENT = 8
NEVER = -1  # a generation that no world has


def state_folder() -> Path:
    return platformdirs.user_state_path("ferment", appauthor=False)


class Files:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.recent: list[Path] = []  # the latest first

    @property
    def open(self) -> OpenFile | None:
        return self._timeline.chapter.file

    @property
    def can_save(self) -> bool:
        """To the open file, with no question asked."""
        file = self.open
        return file is not None and file.can_take_world and stamp(file.path) in (file.stamp, None)

    @property
    def can_save_drawing(self) -> bool:
        """The same, and with nothing left out."""
        file = self.open
        return file is not None and self.can_save and holds_drawing(self._timeline.simulation, file.path)

    @property
    def title(self) -> str:
        file = self.open
        if file is None:
            return f"{printable(self._timeline.simulation.model.title)} – Ferment"
        stretch, generation = file.saved
        changed = stretch is not self._timeline.stretch or generation != self._timeline.simulation.generation
        return f"{file.name}{'*' if changed and file.can_take_world else ''} – Ferment"

    @property
    def holds_start(self) -> bool:
        """Whether the open file has the world as Reset will make it."""
        timeline = self._timeline
        if self.open is None or timeline.marks:
            return False
        stretch, generation = self.open.saved
        at_start = generation == timeline.chapter.spec.setup.generation
        return at_start and stretch.chapter is timeline.chapter and stretch.opening == timeline.stretch.opening

    def mark_unchanged(self) -> None:
        timeline = self._timeline
        if self.open:
            timeline.chapter.file = replace(self.open, saved=(timeline.stretch, timeline.simulation.generation))

    def opened(self) -> None:
        """The world has just been made from its recipe."""
        spec = self._timeline.chapter.spec
        if spec.files and is_plain_file(path := real_path(spec.files[0])):
            self._take(path, can_take_world=_is_users(path) and not lost_by_replacing(spec, path))

    def save(self, path: Path) -> None:
        timeline = self._timeline
        save(timeline.simulation, path)
        if holds_drawing(timeline.simulation, path):
            timeline.mark_saved(timeline.now)
        if is_plain_file(path):
            self._take(real_path(path), can_take_world=True)

    def save_earlier(self, moment: Moment, path: Path) -> None:
        """A world as it was at a moment of history."""
        timeline = self._timeline
        with timeline.world_at(moment) as world:
            require_whole_drawing(world, path)
            save(world, path)
        timeline.mark_saved(moment)
        self._note_recent(path := real_path(path))
        if self.open and self.open.path == path:
            timeline.chapter.file = replace(self.open, stamp=stamp(path), saved=(timeline.stretch, NEVER))

    def _note_recent(self, path: Path) -> None:
        if _is_users(path):
            self.recent = [path, *(other for other in self.recent if other != path)][:MAX_RECENT]

    def _take(self, path: Path, *, can_take_world: bool) -> None:
        timeline = self._timeline
        now = timeline.stretch, timeline.simulation.generation
        name = printable(path.name if _is_users(path) else path.stem)
        timeline.chapter.file = OpenFile(path, name, stamp(path), can_take_world, now)
        self._note_recent(path)


def require_whole_drawing(simulation: Simulation, path: Path) -> None:
    """For a save that is the last chance, as a warning would come after the loss."""
    if not holds_drawing(simulation, path):
        raise BadInput(f"{path.name}: this format would leave out part of the drawing. Use {snapshot.SUFFIX}.")


def holds_drawing(simulation: Simulation, path: Path) -> bool:
    """A pattern file has one field of a model file, and some formats have no place for History's marks."""
    model = simulation.model
    if path.suffix.lower() == snapshot.SUFFIX:
        return True
    if model.pattern_field:
        return WRITERS.get(format_suffix(path)) not in TWO_STATE_WRITERS
    return not model.text or len(model.saved) == 1


def _is_users(path: Path) -> bool:
    return not any(path.is_relative_to(real_path(folder)) for folder in (data_folder("config"), state_folder()))
