"""The registry of models. A new model adds one line here."""

from typing import Any

from ferment.core.model import Model
from ferment.models.life.model import Life
from ferment.models.revolution.model import Revolution

MODELS: dict[str, Model[Any]] = {"life": Life(), "revolution": Revolution()}

# What `ferment` opens with no SOURCE, and what a pattern file is unless its rule names another model.
DEFAULT_MODEL = MODELS["life"]


def model_for_rule(rule: str) -> Model[Any]:
    return MODELS.get(rule.strip().lower(), DEFAULT_MODEL)
