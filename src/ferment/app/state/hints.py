"""The hint that shows for a while when a model is first opened."""

from typing import Any

from ferment.app.state.notices import Notices
from ferment.app.state.settings import Settings
from ferment.core.model.appearance import Brush
from ferment.core.model.base import Model

TOPIC = "hint"


class Hints:
    def __init__(self, notices: Notices, settings: Settings) -> None:
        self._notices = notices
        self._settings = settings
        self._models_seen: set[str] = set()
        self._model = ""
        self._words = ""  # of the hint that was last posted

    def update(self, model: Model[Any], brush: Brush, *, is_over: bool) -> None:
        """Post a new model's hint. Take it down once the user has done as it says, or the story `is_over`."""
        settings = self._settings
        about_grid = model.appearance.hint or ("" if settings.has_clicked else _how_to_paint(brush))
        words = " ".join(filter(None, [about_grid, "" if settings.has_seen_help else "Press H for help."]))
        words = "" if is_over else words
        if (model.name, words) != (self._model, self._words):
            self._notices.dismiss(TOPIC)
        if words and model.name not in self._models_seen:
            self._notices.post(words, TOPIC)
        self._models_seen.add(model.name)
        self._model, self._words = model.name, words


def _how_to_paint(brush: Brush) -> str:
    if brush.function or brush.pointer:
        return "Drag across the grid."
    return "Drag to paint." if brush.is_round else "Click a cell to toggle it, or drag to paint."
