"""The models, one to a folder, and how files name them.

`life` and `revolution` have engines of their own, and are listed in MODELS. `cellwise` runs model files, which are
GLSL with a YAML header. Each folder has a `model.py` that declares it, a `reference` in numpy and a `gpu` engine.
"""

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
    """Return the model that a pattern's rule names. Any text that names no model is a rule of DEFAULT_MODEL.

    A model file is the one that is `running`, or else is in the pattern's `folder`, or is built in.
    """
    if rule.endswith(SUFFIX):
        if running and running.text and running.pattern_files.rule_text(None) == rule:
            return running
        return find_model(Path(unquote(rule)).name, folder)
    return MODELS.get(rule.strip().lower(), DEFAULT_MODEL)


def canonical_rule(rule: str) -> str | None:
    """Return a rule as its model spells it, or None if it is no rule."""
    if rule.endswith(SUFFIX):
        return rule
    model = model_for_rule(rule)
    try:
        return model.pattern_files.rule_text(model.parameters.checked(model.pattern_files.read_rule(rule)))
    except BadInput:
        return None


def stored_model(name: str, text: str) -> Model[Any]:
    """Return the model with this name and text, as a snapshot gives them. It is never a variant with marks."""
    if name in MODELS and MODELS[name].text == text:
        return MODELS[name]
    if not text:
        raise BadInput(f"this Ferment has no model {quoted(name)}. Upgrade Ferment.")
    return CellModel(name, text)
