"""The models that have engines of their own, and how files name a model."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ferment.core.model.base import Model
from ferment.models.cellwise.files import find_model
from ferment.models.cellwise.model import SUFFIX, CellModel
from ferment.models.life.model import Life
from ferment.models.revolution.model import Revolution
from ferment.util.errors import BadInput, quoted

MODELS: dict[str, Model[Any]] = {"life": Life(), "revolution": Revolution()}

# What `ferment` opens with no SOURCE, and what a pattern file is unless its rule names another model.
DEFAULT_MODEL = MODELS["life"]


def model_for_rule(rule: str, folder: Path | None = None, running: Model[Any] | None = None) -> Model[Any]:
    """A model file is the one that is `running`, or else is in the pattern's `folder`, or is built in."""
    if rule.endswith(SUFFIX):
        if running and running.text and running.pattern_files.rule_text(None) == rule:
            return running
        return find_model(Path(unquote(rule)).name, folder)
    return MODELS.get(rule.strip().lower(), DEFAULT_MODEL)


def stored_model(name: str, text: str) -> Model[Any]:
    """The model that a file holds."""
    if name in MODELS and MODELS[name].text == text:
        return MODELS[name]
    if not text:
        raise BadInput(f"this Ferment has no model {quoted(name)}. Upgrade Ferment.")
    return CellModel(name, text)
