"""How Life shows itself, with and without the marks of History and Super."""

from collections.abc import Mapping

from ferment.core.model.appearance import Appearance, Brush, Ink, Plot, Swatch, as_words
from ferment.models.life.describe import story
from ferment.models.life.describe.colours import (
    HISTORY_INKS,
    HISTORY_STATE_INKS,
    SUPER_INKS,
    SUPER_STATE_INKS,
    table_inks,
)
from ferment.models.life.parameters import LifeParameters
from ferment.models.life.rules import marks
from ferment.models.life.rules.rule import SUPER_STATES
from ferment.models.life.rules.tables.table import Table

MARKS_STORY = "This is a {} world: it keeps track of where cells have been alive, and of those that its author marked."


class LifeAppearance(Appearance[LifeParameters]):
    needs_contrast = True
    trails_by_default = True
    inks = HISTORY_INKS  # here too, as inks are cached by model, and Life equals its variants
    state_inks: tuple[str, ...] = ("empty", "high", "middle")
    plots = (Plot("Population", {"population": "high"}), Plot("Entropy of 2×2 blocks, in bits", {"entropy": "middle"}))

    def is_hexagonal(self, parameters: LifeParameters) -> bool:
        return parameters.parsed_rule.hexagonal

    def inks_under(self, parameters: LifeParameters) -> Mapping[str, Ink]:
        rule = parameters.parsed_rule
        return table_inks(rule) if isinstance(rule, Table) else {}

    def state_inks_under(self, parameters: LifeParameters) -> tuple[str, ...]:
        own = self.inks_under(parameters)
        return ("empty", *own) if own else self.state_inks

    def legend(self, parameters: LifeParameters) -> list[Swatch]:
        if isinstance(rule := parameters.parsed_rule, Table):
            return [Swatch(*pair) for pair in zip(rule.names[1:], table_inks(rule), strict=True)]
        swatches = [Swatch("alive", "high"), Swatch("dying", "middle"), Swatch("nearly gone", "low")]
        return swatches[: rule.states - 1]

    def story_under(self, parameters: LifeParameters) -> str:
        return story.tell(parameters.parsed_rule)

    def sentence_under(self, parameters: LifeParameters) -> str:
        if isinstance(rule := parameters.parsed_rule, Table):
            return rule.about or f"A table says what each cell becomes, among {rule.states} states."
        return "Each cell lives or dies by how many of its neighbours are alive."

    def brushes(self, parameters: LifeParameters) -> list[Brush]:
        if isinstance(rule := parameters.parsed_rule, Table):
            return [Brush(as_words(name), state) for state, name in enumerate(rule.names) if state]
        return [Brush("Alive", 1)]


class HistoryAppearance(LifeAppearance):
    family = "History"
    brush_states: tuple[int, ...] = (1, 3, 4, 5, 2, 6)
    state_inks = HISTORY_STATE_INKS

    def legend(self, parameters: LifeParameters) -> list[Swatch]:
        return [Swatch(*pair) for pair in zip(marks.NAMES[1:], self.state_inks[1:], strict=False)]

    def brushes(self, parameters: LifeParameters) -> list[Brush]:
        return [Brush(as_words(marks.NAMES[state]), state) for state in self.brush_states]

    def story_under(self, parameters: LifeParameters) -> str:
        return f"{super().story_under(parameters)} {MARKS_STORY.format(self.family)}"


class SuperAppearance(HistoryAppearance):
    family = "Super"
    brush_states = tuple(range(1, SUPER_STATES))
    state_inks = SUPER_STATE_INKS

    def inks_under(self, parameters: LifeParameters) -> Mapping[str, Ink]:
        return SUPER_INKS

    def state_inks_under(self, parameters: LifeParameters) -> tuple[str, ...]:
        return self.state_inks

    def brushes(self, parameters: LifeParameters) -> list[Brush]:
        """With their numbers, by which Golly's users know them."""
        return [brush._replace(label=f"{brush.state}  {brush.label}") for brush in super().brushes(parameters)]
