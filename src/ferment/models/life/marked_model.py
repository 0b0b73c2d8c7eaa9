"""Life with History's or Super's marks in a second field. In all else it is Life, and equals that model."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ferment.core.model.base import Model
from ferment.core.model.fields import Array, Field, Fields
from ferment.core.model.patch import Patch
from ferment.models.life.describe import explain
from ferment.models.life.describe.appearance import HistoryAppearance, SuperAppearance
from ferment.models.life.model import Life
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.pattern_files import MarkedPatternFiles
from ferment.models.life.rules import marks
from ferment.models.life.rules.lookup import asks_for_marks
from ferment.models.life.rules.rule import HISTORY_STATES, SUPER_STATES, Rule


def _fields(states: int) -> tuple[Field, ...]:
    meaning = "The cell with its mark, as a History or Super file has it."
    return *Life.fields, Field("history", "uint8", (0, states - 1), meaning, strict=True)


class MarkedLife(Life):
    marked_states = HISTORY_STATES
    fields = _fields(marked_states)
    pattern_field = "history"
    appearance = HistoryAppearance()
    pattern_files = MarkedPatternFiles(Life.name, suffix="History")

    def variant(self, parameters: LifeParameters, given: Mapping[str, Any]) -> Model[LifeParameters]:
        return Life().with_marks(parameters, asks_for_marks(given.get("rule", "")) or self.marked_states)

    def with_marks(self, parameters: LifeParameters, states: int) -> Model[LifeParameters]:
        return Life().with_marks(parameters, max(states, self.marked_states))

    def stepped_rule(self, parameters: LifeParameters) -> Rule:
        rule = parameters.parsed_rule
        assert isinstance(rule, Rule)
        return marks.marked(rule, self.marked_states)

    def painted(self, cells: Array, parameters: LifeParameters) -> Fields:
        return self.from_pattern(self._narrowed(cells))

    def from_pattern(self, cells: Array) -> Fields:
        return {"state": cells & np.uint8(1), "history": cells}

    def agreeing(self, fields: Fields, leader: str = "") -> Fields:
        if leader == "history" or "history" not in fields:
            return self.from_pattern(fields[leader or "state"])
        return self.from_pattern(self._narrowed(marks.following(fields["history"], fields["state"] == 1)))

    def _narrowed(self, cells: Array) -> Array:
        """Under History, Super's further states are alive or once alive."""
        return marks.AS_HISTORY[cells] if cells.max(initial=0) >= self.marked_states else cells

    def explain(self, patch: Patch) -> str:
        return explain.explain_marked_cell(patch)


class SuperLife(MarkedLife):
    marked_states = SUPER_STATES
    fields = _fields(marked_states)
    appearance = SuperAppearance()
    pattern_files = MarkedPatternFiles(Life.name, suffix="Super")

    def explain(self, patch: Patch) -> str:
        return explain.explain_super_cell(patch)
