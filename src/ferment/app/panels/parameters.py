"""A control for every live parameter of a model, made from the declarations. All but a story's own are folded away."""

from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.state.model_inputs import SUFFIXES
from ferment.app.state.session import Session
from ferment.app.ui import parameter, widgets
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
    for name in featured:
        _control(actions, settings[name], values[name])
    if any(values[name] != parameters.as_dict()[name] for name in featured):
        widgets.text("That applies on restart.", "warning")
    live = [setting for setting in settings.values() if not setting.starting and setting.form is not Form.MOUSE]
    rest = [setting for setting in live if setting.name not in featured]
    if not live:
        widgets.text("This model has none that act while it runs. Its header can declare some.", "faint")
    if rest and (not featured or widgets.fold(f"{len(rest)} more parameters###more parameters")):
        has_groups = len({setting.group for setting in live}) > 1
        for group, members in groupby(rest, lambda each: each.group):
            if has_groups:
                imgui.separator_text(group)
            for setting in members:
                _control(actions, setting, values[setting.name])
    with session.notices.catching():
        _model_file(session)


def _model_file(session: Session) -> None:
    running = session.simulation.model
    if not running.text:
        return
    imgui.spacing()
    tip = "Its text beside the grid. A built-in one is copied first. (M)"
    if widgets.button(f"{icons.ICON_FA_CODE}  Edit this model", tip, -0.001, highlighted=session.model_editor.shown):
        session.model_editor.toggle()
    if running.path and session.model_file.is_behind:
        widgets.text("This is an earlier text than the file's.", "warning")
        if widgets.button("Run the file's text", width=-0.001):
            session.model_file.reload(running.path)


def _control(actions: Actions, setting: Setting, value: Any) -> None:
    session = actions.session
    if setting.is_file:
        _input(actions, setting, value)
        return
    moved = parameter.control(setting, value, session.spec.given.get(setting.name))
    if moved is None:
        return
    if setting.starting:
        session.starts.values[setting.name] = moved
    else:
        session.edits.configure(**{setting.name: moved})


def _input(actions: Actions, setting: Setting, name: str) -> None:
    widgets.label(as_words(setting.name), parameter.LABEL_WIDTH)
    words = printable(Path(name).name).replace("#", "")
    tip = f"Choose {setting.allowed} in its place, or drop one on the window."
    if widgets.button(f"{words}###input {setting.name}", tip, -0.001):
        suffixes = SUFFIXES[setting.form]
        replace = partial(actions.session.inputs.replace, setting.name)
        actions.dialogs.files.ask_to_open(f"{setting.name} takes {setting.allowed}.", replace, suffixes, [])
