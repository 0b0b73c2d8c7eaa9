"""Every tab of the left-hand panel, and every side panel. The package's docstring says how to add one."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ferment.app.input.actions import Actions
from ferment.app.life.census_panel import CensusPanel
from ferment.app.life.explorer_panel import ExplorerPanel
from ferment.app.life.library import PatternLibrary
from ferment.app.life.rule_editor import RuleEditor
from ferment.app.panels import look, parameters
from ferment.app.panels.world import WorldPanel
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.state.sidebar import SidePanel
from ferment.core.model.base import Capability


class Tab(NamedTuple):
    name: str  # as settings.json stores it. Of several with one name, the first that suits the model is shown
    title: str
    draw: Callable[[], None]
    needs: Capability | None = None  # of the running model


def make_tabs(actions: Actions, renderer: ImguiRenderer) -> list[Tab]:
    """Return the tabs from left to right."""
    session = actions.session
    return [
        Tab("model", "Rule", partial(RuleEditor(actions.settings.favourites).draw, session), Capability.RULE_EXPLORER),
        Tab("model", "Parameters", partial(parameters.draw, actions)),
        Tab("world", "World", partial(WorldPanel().draw, session)),
        Tab("library", "Library", partial(PatternLibrary(renderer).draw, actions.editor), Capability.PATTERN_LIBRARY),
        Tab("look", "Look", partial(look.draw, actions)),
    ]


def make_side_panels(actions: Actions, renderer: ImguiRenderer) -> dict[str, SidePanel]:
    """Return the side panels by name. A button or a shortcut opens one with `session.sidebar.toggle(name)`."""
    return {
        "explorer": ExplorerPanel(actions.session, renderer, actions.settings),
        "census": CensusPanel(actions.session, actions.editor.selection, renderer),
    }
