"""A control for every live parameter of a model, made from the declarations. A story's own come first."""

from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.state.model_inputs import SUFFIXES
from ferment.app.ui import sliders, widgets
from ferment.core.model.appearance import as_words
from ferment.core.model.parameters import Form, Setting
from ferment.util.errors import printable
from ferment.view.telling import featured_parameters


def draw(actions: Actions) -> None:
    session = actions.session
    parameters = session.simulation.parameters
    settings = parameters.settings()
    values = parameters.as_dict() | session.starts.values
    featured = featured_parameters(session.simulation)
    if featured:
        imgui.separator_text("This story is about")
        for name in featured:
            _control(actions, settings[name], values[name])
        if any(values[name] != parameters.as_dict()[name] for name in featured):
            widgets.text("That applies on restart.", "warning")
        imgui.spacing()
    live = [setting for setting in settings.values() if not setting.starting and setting.form is not Form.MOUSE]
    if not live:
        widgets.text("This model has none that act while it runs. Its header can declare some.", "faint")
    one_group = len({setting.group for setting in live}) == 1
    for group, members in groupby((each for each in live if each.name not in featured), lambda each: each.group):
        if one_group and featured:
            imgui.separator()
        if one_group or imgui.collapsing_header(group, imgui.TreeNodeFlags_.default_open):
            for setting in members:
                _control(actions, setting, values[setting.name])


def _control(actions: Actions, setting: Setting, value: Any) -> None:
    session = actions.session
    if setting.is_file:
        _input(actions, setting, value)
        return
    moved = sliders.parameter(setting, value, session.spec.given.get(setting.name))
    if moved is None:
        return
    if setting.starting:
        session.starts.values[setting.name] = moved
    else:
        session.edits.configure(**{setting.name: moved})


def _input(actions: Actions, setting: Setting, name: str) -> None:
    widgets.label(as_words(setting.name), 7.8)
    words = printable(Path(name).name).replace("#", "")
    tip = f"Choose {setting.allowed} in its place, or drop one on the window."
    if widgets.button(f"{words}###input {setting.name}", tip, -0.001):
        suffixes = SUFFIXES[setting.form]
        replace = partial(actions.session.inputs.replace, setting.name)
        actions.dialogs.files.ask_to_open(f"{setting.name} takes {setting.allowed}.", replace, suffixes, [])
