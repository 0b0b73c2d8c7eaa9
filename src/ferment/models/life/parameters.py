from pydantic import field_validator

from ferment.core.dice import Dice, fixed
from ferment.core.engine import Setup
from ferment.core.parameters import Parameters, setting
from ferment.models.life.notation import parse_rule, rule_text
from ferment.models.life.rule import Rule

SOUP_DRAW = 0  # the purpose of the one random draw that Life makes


class LifeParameters(Parameters):
    fixed_point = True

    rule: str = setting("B3/S23", group="Rule", help="The neighbour counts at which cells are born and survive.")
    density: float = setting(
        0.37, 0, 1, group="Start", starting=True, help="The chance that a cell of a random soup starts alive."
    )

    @field_validator("rule")
    @classmethod
    def _one_spelling(cls, text: str) -> str:
        return rule_text(parse_rule(text))

    @property
    def parsed_rule(self) -> Rule:
        return parse_rule(self.rule)


def soup_uniforms(setup: Setup) -> dict[str, object]:
    """For shaders/life/soup.glsl."""
    return {"key": Dice(setup.seed, 0, setup.grid).key(SOUP_DRAW), "density": fixed(setup.parameters.density)}
