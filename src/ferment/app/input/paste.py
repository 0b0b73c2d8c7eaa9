"""The pattern that follows the cursor until it is placed."""

from dataclasses import replace
from typing import Any

from ferment.app.input.paste_preview import PastePreview
from ferment.app.input.selection import MAX_SELECTION
from ferment.app.state.edits import UserEdits
from ferment.app.state.notices import Notices
from ferment.app.state.starts import WorldStarter
from ferment.app.state.viewpoint import Viewpoint
from ferment.app.undo.timeline import Timeline
from ferment.core.model.base import Model
from ferment.core.simulation.dragging import Point
from ferment.core.simulation.edits import Paint
from ferment.formats.patterns.pattern import Pattern
from ferment.geometry.grid import Box
from ferment.util.errors import BadInput


class Paste:
    def __init__(
        self, timeline: Timeline, edits: UserEdits, starts: WorldStarter, viewpoint: Viewpoint, notices: Notices
    ) -> None:
        self._timeline = timeline
        self._edits = edits
        self._starts = starts
        self._viewpoint = viewpoint
        self._notices = notices
        self.preview: PastePreview | None = None
        self.at: Point = 0, 0
        self.pinned = False  # by the arrow keys, so that the mouse no longer moves it
        self.overwrite = False  # whether its empty cells replace what is under them

    @property
    def box(self) -> Box:
        assert self.preview
        return self.preview.box(overwrite=self.overwrite).moved(*self.at)

    @property
    def paint(self) -> Paint:
        assert self.preview
        return self.preview.painted_at(*self.at, overwrite=self.overwrite)

    @property
    def model(self) -> Model[Any]:
        """The model that the world will have once the pattern is placed. Marks make it History or Super."""
        return self._model_with_marks(self.preview.mark_states if self.preview else 0)

    def hold(self, pattern: Pattern) -> None:
        """Make a pattern the paste preview. One that does not suit this world opens as a world of its own."""
        marks = pattern.with_marks
        states = marks.highest_state + 1 if marks and marks.highest_state > 1 else 0
        held = marks if marks and self._model_with_marks(states).pattern_field else pattern
        if not held.parts:
            raise BadInput(f"{pattern.name}: the pattern has no live cells.")
        if self._suits(held) and (held is marks or not states):
            self.preview = replace(PastePreview.of(held), pattern=pattern, mark_states=states)
            self.at = int(self._viewpoint.camera.x), int(self._viewpoint.camera.y)
            self.pinned = False
            self._viewpoint.follow(False)
        else:
            self._starts.open_pattern(pattern, self._report_opening)

    def follow_world(self) -> None:
        preview = self.preview
        if preview and not (self._suits(preview.pattern) and (self.model.pattern_field or not preview.mark_states)):
            self.preview = None

    def turn(self, how: str) -> None:
        assert self.preview
        self.preview = self.preview.turned(how, hexagonal=self._viewpoint.camera.hexagonal)

    def nudge(self, dx: int, dy: int) -> None:
        self.at = self.at[0] + dx, self.at[1] + dy
        self.pinned = True

    def advance(self) -> None:
        self.preview = self.preview and self.preview.advanced(self._timeline.simulation)

    def take_back(self) -> None:
        self.preview = self.preview and self.preview.taken_back()

    def toggle_overwrite(self) -> None:
        self.overwrite = not self.overwrite

    def click(self, x: int, y: int, *, keep: bool = False) -> None:
        """Place the pattern at a cell. A click beside a pinned preview picks that up again instead."""
        if not self.pinned:
            self.at = x, y
        elif not self._timeline.simulation.edges.holds(self.box, x, y):
            self.pinned = False
            return
        self.place(keep=keep)

    def place(self, *, keep: bool = False) -> None:
        if self.preview and self._edits.apply(self.paint) and not keep:
            self.preview = None

    def open_alone(self) -> None:
        if self.preview:
            self._starts.open_pattern(self.preview.pattern, lambda: setattr(self, "preview", None))

    def _report_opening(self) -> None:
        way_back = " Ctrl+Z goes back." if self._timeline.before_last_edit() else ""
        self._notices.post(f"It does not suit this model, rule or grid, so it opened on its own.{way_back}")

    def _model_with_marks(self, states: int) -> Model[Any]:
        simulation = self._timeline.simulation
        return simulation.model.with_marks(simulation.parameters, states)

    def _suits(self, pattern: Pattern) -> bool:
        simulation = self._timeline.simulation
        box = Box(0, 0, *pattern.box.size)
        takes_any = bool(simulation.model.text)  # what its states mean is the user's to say
        known = (pattern.model == simulation.model or not pattern.rule_line or takes_any) and not pattern.table
        fits = simulation.edges.fits(box) and box.size.area <= MAX_SELECTION.area
        return known and fits and (pattern.keeps_marks or pattern.highest_state < simulation.saved_states)
