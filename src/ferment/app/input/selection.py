"""The selected box of cells, and what can be done to it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np

from ferment.app.input.turns import TURNS, turned, turned_within
from ferment.app.state.edits import UserEdits
from ferment.app.state.notices import Notices
from ferment.app.state.playback import Playback
from ferment.app.state.starts import WorldStarter
from ferment.app.state.viewpoint import Viewpoint
from ferment.app.undo.timeline import Timeline
from ferment.core.hash_rng import checked_seed
from ferment.core.model.fields import any_number
from ferment.core.simulation.edits import Fill, Move, Paint, PaintField, Paints, Scatter
from ferment.core.simulation.simulation import Simulation
from ferment.formats.files import export_box
from ferment.formats.patterns.rle import rle
from ferment.geometry.grid import NOWHERE, Block, Box, Size
from ferment.geometry.topology import Topology
from ferment.util.errors import BadInput

MAX_SELECTION = Size(4096, 4096)  # by area: what is copied, moved, turned or pasted is held at a byte per cell


class Selection:
    def __init__(
        self,
        timeline: Timeline,
        playback: Playback,
        edits: UserEdits,
        starts: WorldStarter,
        viewpoint: Viewpoint,
        notices: Notices,
    ) -> None:
        self._timeline = timeline
        self._playback = playback
        self._edits = edits
        self._starts = starts
        self._viewpoint = viewpoint
        self._notices = notices
        self._selected_in = self._timeline.simulation
        self.box: Box | None = None
        self._before_move: tuple[object, Box] | None = None  # the segment of history, and where it was then

    @property
    def part(self) -> Box | None:
        """The selected box, unless that is all of a bounded grid."""
        simulation = self._timeline.simulation
        return None if self.box and not simulation.is_open and self.box.size == simulation.grid.size else self.box

    @contextmanager
    def as_world(self) -> Iterator[Simulation]:
        """Yield the selected cells, alone in open space and in their places. If that is the world, yield itself."""
        simulation = self._timeline.simulation
        box = self.part
        if box is None or (simulation.topology == Topology.OPEN and box.holds(simulation.extents.occupied)):
            yield simulation
            return
        parts = self._held_parts(box)
        setup = replace(simulation.setup, topology=Topology.OPEN, size=Size(1, 1), origin=(0, 0), max_size=None)
        with closing(Simulation(simulation.model, setup, simulation.engine_name, simulation.shaders)) as alone:
            for part in parts:
                alone.apply(Paint(part.x, part.y, simulation.reader.as_saved(part), is_pattern=True))
            yield alone

    def set(self, box: Box) -> None:
        box = self._timeline.simulation.edges.clip(box)
        self.box = None if box.empty else box

    def follow_world(self) -> None:
        simulation = self._timeline.simulation
        if self.box and (simulation is not self._selected_in or not simulation.edges.fits(self.box)):
            self.box = None
        self._selected_in = simulation
        if self._before_move and self._before_move[0] is self._timeline.segment:  # the move is undone
            self.box = self.box and self._before_move[1]
            self._before_move = None

    def as_rle(self) -> str:
        box = self._settled_box()
        self._held_parts(box)
        return b"".join(rle.write(export_box(self._timeline.simulation, box))).decode()

    def holds(self, x: int, y: int) -> bool:
        return self.box is not None and self._timeline.simulation.edges.holds(self.box, x, y)

    def clear(self) -> None:
        self._edits.apply(Fill((self._settled_box(),), 0))

    def fill(self) -> None:
        """Fill the selection with a piece of a new random start."""
        self._edits.apply(Scatter(self._settled_box(), checked_seed(None), self._starts.next_parameters))

    def move(self, dx: int, dy: int, *, overwrite: bool = False) -> None:
        box = self._settled_box()
        self._held_parts(box)
        segment = self._timeline.segment
        if self._edits.apply(Move(box, dx, dy, overwrite)):
            self._before_move = segment, box
            self.box = box.moved(dx, dy)

    def turn(self, how: str) -> None:
        """Rotate or flip the selection about its middle."""
        old = self._settled_box()
        simulation = self._timeline.simulation
        if self._viewpoint.camera.hexagonal:
            self._turn_hexagons(old, how)
            return
        width, height = turned_within(Box(0, 0, *old.size), old.size, how).size
        # Rounding toward zero brings four turns back to the same place.
        new = Box(old.x + int((old.width - width) / 2), old.y + int((old.height - height) / 2), width, height)
        if not simulation.edges.fits(old.union(new)):
            raise BadInput("Turned, the selection would not fit on the grid.")

        moving = self._held_parts(old)
        covered = self._held_parts(new)
        paints = list(self._erasures(moving + covered))
        other_fields = []  # which painting would reset
        model = simulation.model
        other_names = () if model.pattern_field else model.movable_names[1:]
        reached = NOWHERE
        for part in moving:
            place = turned_within(part.moved(-old.x, -old.y), old.size, how).moved(new.x, new.y)
            cells = TURNS[how](simulation.reader.as_saved(part))
            paints.append(Paint(place.x, place.y, cells, is_pattern=True))
            for name in other_names:
                other_fields.append(PaintField(place.x, place.y, name, TURNS[how](simulation.reader.read(part, name))))
            reached = reached.union(Box.around(any_number(cells)).moved(place.x, place.y))
        lost = self._population(covered) - self._population([part.overlap(old) for part in covered])
        if self._edits.apply(Paints(reached, tuple(paints))):
            for edit in other_fields:
                self._edits.apply(edit)
            self.box = new
            if lost:
                way_back = "" if self._timeline.too_large else " Ctrl+Z undoes it."
                self._notices.post(f"The turn covered cells outside the selection: {lost:,}.{way_back}")

    def _turn_hexagons(self, old: Box, how: str) -> None:
        """Turn hexagonal cells. A box does not turn into a box, so the selection becomes the box around them."""
        simulation = self._timeline.simulation
        if old.size.area > MAX_SELECTION.area:
            raise BadInput(f"The selection covers {old.size} cells. The limit is the area of {MAX_SELECTION}.")
        x, y = old.width // 2, old.height // 2
        block = turned(Block(-x, -y, simulation.reader.as_saved(old)), how, hexagonal=True)
        new = block.box.moved(old.x + x, old.y + y)
        if not simulation.edges.fits(new):
            raise BadInput("Turned, the selection would not fit on the grid.")
        paint = Paint(new.x, new.y, block.cells, block.cells > 0, is_pattern=True)
        if self._edits.apply(Paints(new, (*self._erasures([old]), paint))):
            self.box = new

    def _settled_box(self) -> Box:
        if self.box is None:
            raise BadInput("Nothing is selected. Press S and drag, or Ctrl+A.")
        self._playback.finish_pending()
        return self.box

    def _held_parts(self, box: Box) -> list[Box]:
        """Return the parts of a box that may hold cells. Raises BadInput if their area is over the limit."""
        simulation = self._timeline.simulation
        parts = simulation.extents.boxes_in(box)
        area = sum(part.size.area for part in parts)
        if area > MAX_SELECTION.area:
            covers = f"holds {area:,} cells' worth of pages" if simulation.is_open else f"covers {box.size} cells"
            raise BadInput(f"The selection {covers}. The limit is the area of {MAX_SELECTION}.")
        return parts

    def _erasures(self, parts: list[Box]) -> tuple[Paint, ...]:
        first = self._timeline.simulation.field()
        zeros = (np.broadcast_to(first.dtype.type(0), (*part.shape, *first.shape)) for part in parts)
        return tuple(Paint(part.x, part.y, cells, is_pattern=True) for part, cells in zip(parts, zeros, strict=True))

    def _population(self, parts: list[Box]) -> int:
        reader = self._timeline.simulation.reader
        return sum(int(np.count_nonzero(any_number(reader.pattern(part)))) for part in parts if not part.empty)
