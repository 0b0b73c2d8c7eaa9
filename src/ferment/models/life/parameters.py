from typing import Any

from pydantic import ValidatorFunctionWrapHandler, field_validator

from ferment.core.model.parameters import Parameters, setting
from ferment.core.search_path import Named
from ferment.models.life.rules.lookup import AnyRule, one_spelling, rule_of


class LifeParameters(Parameters):
    fixed_point = True

    rule: str = setting(
        "B3/S23", group="Rule", help="The neighbour counts at which cells are born and survive, or a rule table."
    )
    density: float = setting(
        0.37, 0, 1, group="Start", starting=True, help="The chance that a cell of a random soup starts alive."
    )

    @field_validator("rule", mode="wrap")
    @classmethod
    def _one_spelling(cls, value: Any, as_text: ValidatorFunctionWrapHandler) -> str:
        return value if isinstance(value, Named) else one_spelling(as_text(value))

    @property
    def parsed_rule(self) -> AnyRule:
        return rule_of(self.rule)
