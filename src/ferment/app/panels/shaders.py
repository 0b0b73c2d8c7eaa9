"""Where the running shaders are, and whether they are right."""

from collections.abc import Iterator

from imgui_bundle import imgui

from ferment.app.panels import jobs
from ferment.app.state.model_file import own_folder
from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.gl.shading.sources import write_copies
from ferment.study.verify import check_sample
from ferment.util.errors import FermentError, printable
from ferment.util.paths import free_name, real_path


def draw(session: Session) -> None:
    imgui.separator_text("Shaders")
    if folder := session.shaders.folder:
        widgets.text("Saving any file in this folder reloads it:", "faint")
        widgets.text(printable(str(real_path(folder))))
        if widgets.button("Copy the path", 'To use them next time, run "ferment --shaders PATH".', -0.001):
            imgui.set_clipboard_text(printable(str(real_path(folder))))
    elif widgets.button(
        "Make editable copies", "Copies Ferment's shaders to a folder of yours, and runs those.", -0.001
    ):
        with session.notices.catching("shaders"):
            folder = free_name(own_folder() / "shaders")
            write_copies(folder)
            session.shaders.folder = folder  # they are taken up like any saved file
    tip = "Runs the shaders beside the numpy reference on a test grid, with the current rule and topology."
    jobs.button(session, "check", "Check against the reference", tip, _check)


def _check(session: Session) -> Iterator[None]:
    for difference in check_sample(session.simulation.model, session.simulation.setup, session.shaders):
        if difference:
            raise FermentError(f"The shaders are wrong on a test grid: {difference}.")
        yield
    session.notices.post("The running shaders agree with the reference.", topic="check")
