"""The pieces of history. timeline.py says how they fit together."""

import itertools
from dataclasses import dataclass, field
from datetime import datetime

from ferment.app.history.ghosts import Ghost, SettingsLog
from ferment.app.history.open_file import OpenFile
from ferment.app.history.trace import Trace
from ferment.core.simulation.edits import Fill, Paint, PaintField, Paints
from ferment.core.simulation.remodel import Remodel
from ferment.core.simulation.simulation import Edit, Simulation
from ferment.core.world_spec import WorldSpec

EDIT_BYTES = 1 << 10
BOX_BYTES = 200
TEXT_COPIES = 32  # about what a model takes once it is read
PLOT_BYTES = 1 << 20


@dataclass(eq=False)
class Drawing:
    """A world's cells as one of the user's edits left them."""

    time: datetime = field(default_factory=datetime.now)
    saved: bool = False
    kept: bool = False  # in a file of Ferment's choosing, as history could no longer hold it
    undone: bool = False  # by Undo. A rewind passes over a drawing without giving it up.


@dataclass(eq=False)
class Chapter:
    """One world's part of the history."""

    spec: WorldSpec
    simulation: Simulation
    trace: Trace = field(default_factory=Trace)
    opening: list[Edit] = field(default_factory=list)  # made before the first step, so Reset returns to them
    log: SettingsLog = field(default_factory=SettingsLog)
    ghosts: list[Ghost] = field(default_factory=list)
    file: OpenFile | None = None

    def __post_init__(self) -> None:
        self.first_edges = self.spec.setup.edges

    def close(self) -> None:
        self.trace.interrupt()
        self.simulation.close()


@dataclass
class Segment:
    chapter: Chapter
    edit: Edit | None  # None if it begins at a checkpoint that must be kept
    first: int
    last: int
    joined: bool = False  # to the one before, as one thing to undo
    opening: int = 0  # how many of the chapter's opening edits have been made
    drawing: Drawing | None = None  # the latest in this world
    opening_drawing: Drawing | None = None  # the latest among its opening edits
    number: int = field(default_factory=itertools.count().__next__)  # rises along history, and never changes

    def followed_by(self, edit: Edit | None, generation: int, *, joined: bool = False) -> "Segment":
        """The next one in the same world."""
        carried = self.opening, self.drawing, self.opening_drawing
        return Segment(self.chapter, edit, generation, generation, joined, *carried)

    @property
    def bytes(self) -> int:
        if isinstance(self.edit, Paint):
            return EDIT_BYTES + self.edit.bytes
        if isinstance(self.edit, Paints):
            return sum(EDIT_BYTES + part.bytes for part in self.edit.parts)
        if isinstance(self.edit, PaintField):
            return EDIT_BYTES + self.edit.values.nbytes
        if isinstance(self.edit, Fill):
            return EDIT_BYTES + BOX_BYTES * len(self.edit.boxes)
        if isinstance(self.edit, Remodel):
            return EDIT_BYTES + TEXT_COPIES * len(self.edit.model.text)
        return EDIT_BYTES if self.edit else PLOT_BYTES
