"""The pieces of history. The package's docstring says how they fit together."""

import itertools
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ferment.app.undo.previous_runs import PreviousRun, SettingsLog
from ferment.app.undo.trace import Trace
from ferment.core.simulation.edits import Configure, Fill, FillField, Paint, PaintField, Paints
from ferment.core.simulation.remodel import Remodel
from ferment.core.simulation.simulation import Edit, Simulation
from ferment.core.world_spec import WorldSpec
from ferment.models.cellwise.inputs import inputs_in
from ferment.util.paths import FileStamp

EDIT_BYTES = 1 << 10
BOX_BYTES = 200
TEXT_COPIES = 32  # about what a model takes once it is read
PLOT_BYTES = 1 << 20


@dataclass(eq=False)
class Drawing:
    """A world's cells as one of the user's edits left them."""

    time: datetime = field(default_factory=datetime.now)
    saved: bool = False
    autosaved: bool = False  # in a file of Ferment's choosing, as history could no longer hold it
    undone: bool = False  # by Undo. A rewind passes over a drawing without giving it up.


@dataclass
class OpenFile:
    """The file that a world was opened from, or last saved to."""

    path: Path
    name: str  # as the title has it
    stamp: FileStamp  # as it was then
    is_writable: bool  # whether Ctrl+S may write over it
    saved: tuple["Segment", int]  # the segment of history and the generation that it holds


@dataclass(eq=False)
class WorldRun:
    """One world's part of the history, from when it is opened or restarted until another replaces it."""

    spec: WorldSpec
    simulation: Simulation
    trace: Trace = field(default_factory=Trace)
    opening: list[Edit] = field(default_factory=list)  # made before the first step, so Reset returns to them
    log: SettingsLog = field(default_factory=SettingsLog)
    previous_runs: list[PreviousRun] = field(default_factory=list)
    file: OpenFile | None = None

    def __post_init__(self) -> None:
        self.first_edges = self.spec.setup.edges

    def close(self) -> None:
        self.trace.interrupt()
        self.simulation.close()


@dataclass
class Segment:
    """An edit or a new world, and the generations from `first` to `last` that followed it."""

    run: WorldRun
    edit: Edit | None  # None if it begins at a checkpoint that must be kept
    first: int
    last: int
    joined: bool = False  # to the one before, as one thing to undo
    opening: int = 0  # how many of the run's opening edits have been made
    drawing: Drawing | None = None  # the latest in this world
    opening_drawing: Drawing | None = None  # the latest among its opening edits
    number: int = field(default_factory=itertools.count().__next__)  # rises along history, and never changes

    def followed_by(self, edit: Edit | None, generation: int, *, joined: bool = False) -> "Segment":
        """Return a segment that continues this one's run with an edit."""
        carried = self.opening, self.drawing, self.opening_drawing
        return Segment(self.run, edit, generation, generation, joined, *carried)

    @property
    def bytes(self) -> int:
        if isinstance(self.edit, Paint):
            return EDIT_BYTES + self.edit.bytes
        if isinstance(self.edit, Paints):
            return sum(EDIT_BYTES + part.bytes for part in self.edit.parts)
        if isinstance(self.edit, PaintField):
            return EDIT_BYTES + self.edit.values.nbytes
        if isinstance(self.edit, Fill | FillField):
            return EDIT_BYTES + BOX_BYTES * len(self.edit.boxes)
        if isinstance(self.edit, Remodel):
            return EDIT_BYTES + TEXT_COPIES * len(self.edit.model.text)
        if isinstance(self.edit, Configure):
            return EDIT_BYTES + sum(each.size_in_memory for each in inputs_in(self.edit.changes).values())
        return EDIT_BYTES if self.edit else PLOT_BYTES
