"""Choosing what to run, and what is said about it."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.formats.library import built_in
from ferment.models import MODELS
from ferment.util.errors import printable
from ferment.view.telling import notes_of, story_of


def draw(actions: Actions) -> None:
    with actions.session.notices.catching():
        _choices(actions)
        _model_file(actions)


def _choices(actions: Actions) -> None:
    session = actions.session
    running = session.simulation.model
    for name, model in MODELS.items():
        if widgets.button(model.title, f"Switch to {model.title}", highlighted=model == running) and model != running:
            session.starts.open(built_in("scenarios")[model.appearance.first_scenario or name])
        imgui.same_line()
    tip = "Showpieces, stories, other models and your own files (Ctrl+G)"
    if widgets.button(f"{icons.ICON_FA_IMAGES}  Gallery", tip, -widgets.em(2.1)):
        actions.dialogs.gallery.show()
    imgui.same_line(0, widgets.em(0.3))
    if widgets.button(f"{icons.ICON_FA_FLOPPY_DISK}##scenario file", "Save these settings as a scenario", -0.001):
        actions.dialogs.files.ask_to_save(
            "Save the settings as a scenario", "scenario.yaml", "Ends in .yaml or .json.", session.starts.save_scenario
        )


def _model_file(actions: Actions) -> None:
    session = actions.session
    running = session.simulation.model
    tip = "Its text beside the grid. A built-in one is copied first. (M)"
    words = f"{icons.ICON_FA_CODE}  Edit {printable(running.title).replace('#', '')}###Edit this model"
    if running.text and widgets.button(words, tip, -0.001, highlighted=session.model_editor.shown):
        session.model_editor.toggle()
    if running.path and session.model_file.is_behind:
        widgets.text("This is an earlier text than the file's.", "warning")
        if widgets.button("Run the file's text", width=-0.001):
            session.model_file.reload(running.path)


def draw_description(session: Session) -> None:
    notes, story = notes_of(session.simulation), story_of(session.simulation)
    if (story or notes) and imgui.collapsing_header("What am I looking at?", imgui.TreeNodeFlags_.default_open):
        if notes:
            widgets.text(notes)
        widgets.text(story, "faint")
