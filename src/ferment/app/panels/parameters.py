"""A control for every live parameter of a model, made from the declarations."""

from itertools import groupby

from imgui_bundle import imgui

from ferment.app.panels import sliders, widgets
from ferment.app.state.session import Session


def draw(session: Session) -> None:
    parameters = session.simulation.parameters
    values = parameters.as_dict()
    live = [setting for setting in parameters.settings().values() if not setting.starting]
    if not live:
        widgets.text("This model has none that act while it runs. Its header can declare some.", "faint")
    one_group = len({setting.group for setting in live}) == 1
    for group, settings in groupby(live, lambda setting: setting.group):
        if one_group or imgui.collapsing_header(group, imgui.TreeNodeFlags_.default_open):
            for setting in settings:
                if (value := sliders.parameter(setting, values[setting.name])) is not None:
                    session.edits.configure(**{setting.name: value})
