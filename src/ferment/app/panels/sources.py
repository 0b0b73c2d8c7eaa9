"""Choosing what to run: the model, a scenario or a file."""

from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.panels import widgets
from ferment.app.panels.file_dialog import FileDialog
from ferment.app.state.session import Session
from ferment.core.errors import printable
from ferment.formats.library import built_in
from ferment.models import MODELS


def draw(session: Session, files: FileDialog) -> None:
    scenarios = built_in("scenarios")
    width = widgets.share(len(MODELS))
    for name, model in MODELS.items():
        running = model == session.simulation.model
        if widgets.button(model.title, f"Switch to {model.title}", width, lit=running) and not running:
            session.starts.open(scenarios.get(name, name))
        imgui.same_line()
    imgui.new_line()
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
        widgets.text(printable(story), "faint")
