"""Where the running shaders are, and whether they are right."""

from collections.abc import Iterator

from imgui_bundle import imgui

from ferment.app.panels import jobs, widgets
from ferment.app.state.session import Session
from ferment.core.errors import FermentError, printable
from ferment.core.paths import data_folder
from ferment.study.verify import check_sample


def draw(session: Session) -> None:
    imgui.separator_text("Shaders")
    widgets.text("Saving any shader file reloads it.", "faint")
    where = printable(str(session.shaders.folder or data_folder("shaders")))
    widgets.tooltip(
        f'They are in {where}.\nFor copies of your own, run "ferment shaders DIR" and "ferment --shaders DIR".'
    )
    tip = "Runs the shaders beside the numpy reference on a test grid, with the current rule and topology."
    jobs.button(session, "check", "Check against the reference", tip, _check)


def _check(session: Session) -> Iterator[None]:
    for difference in check_sample(session.simulation.model, session.simulation.setup, session.shaders):
        if difference:
            raise FermentError(f"The shaders are wrong on a test grid: {difference}.")
        yield
    session.notices.post("The running shaders agree with the reference.", topic="check")
