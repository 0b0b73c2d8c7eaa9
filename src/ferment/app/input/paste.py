"""The pattern that follows the cursor until it is placed."""

from dataclasses import replace
from typing import Any

from ferment.app.input.ghost import Ghost
from ferment.app.input.selection import LARGEST_PIECE
from ferment.app.input.stroke import Point
from ferment.app.state.session import Session
from ferment.core.model.base import Model
from ferment.core.simulation.edits import Paint
from ferment.formats.patterns.pattern import Pattern
from ferment.geometry.grid import Box
from ferment.util.errors import BadInput


class Paste:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.ghost: Ghost | None = None
        self.at: Point = 0, 0
        self.pinned = False  # by the arrow keys, so that the mouse no longer moves it
        self.overwrite = False  # whether its empty cells replace what is under them

    @property
    def box(self) -> Box:
        assert self.ghost
        return self.ghost.box(overwrite=self.overwrite).moved(*self.at)

    @property
    def paint(self) -> Paint:
        assert self.ghost
        return self.ghost.painted_at(*self.at, overwrite=self.overwrite)

    @property
    def model(self) -> Model[Any]:
        """The world's, once the pattern is placed. Marks make a plain world a History or Super one."""
        return self._model_with_marks(self.ghost.mark_states if self.ghost else 0)

    def hold(self, pattern: Pattern) -> None:
        """One that cannot lie in this world opens as its own."""
        marks = pattern.with_marks
        states = marks.highest_state + 1 if marks and marks.highest_state > 1 else 0
        held = marks if marks and self._model_with_marks(states).pattern_field else pattern
        if not held.parts:
            raise BadInput(f"{pattern.name}: the pattern has no live cells.")
        if self._suits(held) and (held is marks or not states):
            self.ghost = replace(Ghost.of(held), pattern=pattern, mark_states=states)
            self.at = int(self._session.camera.x), int(self._session.camera.y)
            self.pinned = False
            self._session.viewpoint.follow(False)
        else:
            self._session.starts.open_pattern(pattern, self._tell_of_opening)

    def follow_world(self) -> None:
        ghost = self.ghost
        if ghost and not (self._suits(ghost.pattern) and (self.model.pattern_field or not ghost.mark_states)):
            self.ghost = None

    def turn(self, how: str) -> None:
        assert self.ghost
        self.ghost = self.ghost.turned(how, hexagonal=self._session.camera.hexagonal)

    def nudge(self, dx: int, dy: int) -> None:
        self.at = self.at[0] + dx, self.at[1] + dy
        self.pinned = True

    def advance(self) -> None:
        self.ghost = self.ghost and self.ghost.advanced(self._session.simulation)

    def take_back(self) -> None:
        self.ghost = self.ghost and self.ghost.taken_back()

    def toggle_overwrite(self) -> None:
        self.overwrite = not self.overwrite

    def click(self, x: int, y: int, *, keep: bool = False) -> None:
        """Place it. A click beside a pinned one picks that up again."""
        if not self.pinned:
            self.at = x, y
        elif not self._session.simulation.edges.holds(self.box, x, y):
            self.pinned = False
            return
        self.place(keep=keep)

    def place(self, *, keep: bool = False) -> None:
        if self.ghost and self._session.edits.apply(self.paint) and not keep:
            self.ghost = None

    def open_alone(self) -> None:
        if self.ghost:
            self._session.starts.open_pattern(self.ghost.pattern, lambda: setattr(self, "ghost", None))

    def _tell_of_opening(self) -> None:
        way_back = " Ctrl+Z goes back." if self._session.timeline.before_last_edit() else ""
        self._session.notices.post(f"It does not suit this model, rule or grid, so it opened on its own.{way_back}")

    def _model_with_marks(self, states: int) -> Model[Any]:
        simulation = self._session.simulation
        return simulation.model.with_marks(simulation.parameters, states)

    def _suits(self, pattern: Pattern) -> bool:
        simulation = self._session.simulation
        box = Box(0, 0, *pattern.box.size)
        takes_any = bool(simulation.model.text)  # what its states mean is the user's to say
        known = (pattern.model == simulation.model or not pattern.rule_line or takes_any) and not pattern.table
        fits = simulation.edges.fits(box) and box.size.area <= LARGEST_PIECE.area
        return known and fits and (pattern.keeps_marks or pattern.highest_state < simulation.saved_states)
