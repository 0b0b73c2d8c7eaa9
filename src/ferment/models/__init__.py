"""The models that are known by name. One that is added here is a SOURCE, and has a button in the window."""

from typing import Any

from ferment.core.errors import BadInput, quoted
from ferment.core.model import Model
from ferment.models.cellwise.model import CellModel
from ferment.models.life.model import Life
from ferment.models.revolution.model import Revolution

MODELS: dict[str, Model[Any]] = {"life": Life(), "revolution": Revolution()}

# What `ferment` opens with no SOURCE, and what a pattern file is unless its rule names another model.
DEFAULT_MODEL = MODELS["life"]


def model_for_rule(rule: str) -> Model[Any]:
    return MODELS.get(rule.strip().lower(), DEFAULT_MODEL)


def stored_model(name: str, text: str) -> Model[Any]:
    """The model that a file holds. A known one with the same text brings its reference engine too."""
    if name in MODELS and MODELS[name].text == text:
        return MODELS[name]
    if not text:
        raise BadInput(f"this Ferment has no model {quoted(name)}. Upgrade Ferment.")
    return CellModel.from_text(name, text)
