"""The models that have a panel of their own."""

from collections.abc import Callable
from typing import Any, Protocol

from ferment.app.panels.life import RuleEditor
from ferment.app.state.session import Session
from ferment.core.model.base import Model
from ferment.models import MODELS


class Panel(Protocol):
    def draw(self, session: Session) -> None: ...


# The others get a slider for each parameter.
MODEL_PANELS: dict[Model[Any], Callable[[], Panel]] = {MODELS["life"]: RuleEditor}
