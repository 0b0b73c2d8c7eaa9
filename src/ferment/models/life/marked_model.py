"""Life with History's marks in a second field. In all else it is Life, and equals that model."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ferment.core.fields import Array, Field, Fields
from ferment.core.legend import Brush, Swatch, as_words
from ferment.core.model import Model
from ferment.core.patch import Patch
from ferment.models.life import explain, history, looks
from ferment.models.life.model import Life
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.rule import Rule

STORY = "This is a History world: it keeps track of where cells have been alive, and of those that its author marked."
BRUSHES = (1, 3, 4, 5, 2, 6)


class MarkedLife(Life):
    fields = (
        *Life.fields,
        Field("history", "uint8", (0, history.WALL), "The cell with its mark, as a History file has it.", strict=True),
    )
    pattern_field = "history"
    state_inks = looks.HISTORY_STATE_INKS

    def variant(self, parameters: LifeParameters, given: Mapping[str, Any]) -> Model[LifeParameters]:
        return self if history.can_keep_marks(parameters.parsed_rule) else Life()

    def stepped_rule(self, parameters: LifeParameters) -> Rule:
        rule = parameters.parsed_rule
        assert isinstance(rule, Rule)
        return history.marked(rule)

    def painted(self, cells: Array, parameters: LifeParameters) -> Fields:
        return self.from_pattern(cells)

    def from_pattern(self, cells: Array) -> Fields:
        return {"state": cells & np.uint8(1), "history": cells}

    def agreeing(self, fields: Fields, leader: str = "") -> Fields:
        if leader == "history" or "history" not in fields:
            return self.from_pattern(fields[leader or "state"])
        return self.from_pattern(history.following(fields["history"], fields["state"] == 1))

    def explain(self, patch: Patch) -> str:
        return explain.explain_marked_cell(patch)

    def legend(self, parameters: LifeParameters) -> list[Swatch]:
        return [Swatch(*pair) for pair in zip(history.NAMES[1:], self.state_inks[1:], strict=True)]

    def brushes(self, parameters: LifeParameters) -> list[Brush]:
        return [Brush(as_words(history.NAMES[state]), state) for state in BRUSHES]

    def story_under(self, parameters: LifeParameters) -> str:
        return f"{super().story_under(parameters)} {STORY}"

    def header_rule(self, parameters: LifeParameters) -> str:
        return "LifeHistory" if parameters.rule == "B3/S23" else f"{parameters.rule}History"
