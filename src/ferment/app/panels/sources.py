"""Choosing what to run: the model, a scenario or a file."""

import re
from functools import cache
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.panels import widgets
from ferment.app.panels.file_dialog import FileDialog
from ferment.app.state.session import Session
from ferment.core.errors import printable
from ferment.formats.library import built_in
from ferment.models import MODELS
from ferment.models.cellwise.files import built_in_models

NEW = "Write a new one..."


def draw(actions: Actions) -> None:
    with actions.session.notices.catching():
        _models(actions)
    _scenarios(actions.session, actions.files)


def _models(actions: Actions) -> None:
    session = actions.session
    running = session.simulation.model
    for name, model in MODELS.items():
        if widgets.button(model.title, f"Switch to {model.title}", lit=model == running) and model != running:
            session.starts.open(built_in("scenarios")[model.first_scenario or name])
        imgui.same_line()
    imgui.set_next_item_width(-0.001)
    files: dict[Path | str | None, str] = {**_model_titles(), **session.model_file.opened, NEW: NEW}
    picked = widgets.choice("model", running.path, files, running.title.replace("#", "") if running.text else "More")
    widgets.tooltip("Models that are each one short file, which you can edit.")
    if picked == NEW:
        actions.model_editor.start_new()
    elif picked:
        session.starts.open(picked)
    tip = "Its text beside the grid. A built-in one is copied first. (M)"
    words = f"{icons.ICON_FA_CODE}  Edit this model"
    if running.text and widgets.button(words, tip, -0.001, lit=actions.model_editor.shown):
        actions.model_editor.toggle()
    if running.path and session.model_file.is_behind:
        widgets.text("This is an earlier text than the file's.", "warning")
        if widgets.button("Run the file's text", width=-0.001):
            session.model_file.reload(running.path)


@cache
def _model_titles() -> dict[Path | str | None, str]:
    """Reading the models whole would hold up the window's start."""
    found = {path: re.search("title: (.*)", path.read_text("utf-8", "replace")) for path in built_in_models().values()}
    return {path: title[1] if title else path.stem for path, title in found.items()}


def _scenarios(session: Session, files: FileDialog) -> None:
    leading = session.simulation.model.first_scenario
    scenarios = dict(sorted(built_in("scenarios").items(), key=lambda scenario: scenario[0] != leading))
    widgets.label("Scenario", spare=2.1)
    path = session.recipe.scenario
    names: dict[Path | None, str] = {path: name for name, path in scenarios.items()}
    if picked := widgets.choice("scenario", path, names, printable(path.name).replace("##", "#") if path else "none"):
        session.starts.open(picked)
    imgui.same_line(0, widgets.em(0.3))
    if widgets.button(f"{icons.ICON_FA_FLOPPY_DISK}##scenario file", "Save these settings as a scenario", -0.001):
        files.ask_to_save(
            "Save the settings as a scenario", "scenario.yaml", "Ends in .yaml or .json.", session.starts.save_scenario
        )


def tell_story(session: Session) -> None:
    notes = [session.recipe.description, *(line[2:].strip() for line in session.simulation.comments[:12])]
    story = session.simulation.model.story
    if (story or any(notes)) and imgui.collapsing_header("What am I looking at?", imgui.TreeNodeFlags_.default_open):
        if any(notes):
            widgets.text(printable("\n".join(filter(None, notes))[:1500]))
        widgets.text(printable(story[:3000]), "faint")
