"""The models that have a panel of their own."""

from collections.abc import Callable
from typing import Protocol

from ferment.app.panels.life import RuleEditor
from ferment.app.state.session import Session


class Panel(Protocol):
    def draw(self, session: Session) -> None: ...


MODEL_PANELS: dict[str, Callable[[], Panel]] = {"life": RuleEditor}  # the others get a slider per parameter
