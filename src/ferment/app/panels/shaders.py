"""Where the running shaders are, and whether they are right."""

from imgui_bundle import imgui

from ferment.app import widgets
from ferment.app.session import Session
from ferment.core.errors import printable
from ferment.core.files import data_folder


def draw(session: Session) -> None:
    imgui.separator_text("Shaders")
    widgets.text("Saving any shader file reloads it.", "faint")
    where = printable(str(session.shaders.folder or data_folder("shaders")))
    widgets.tooltip(
        f'They are in {where}.\nFor copies of your own, run "ferment shaders DIR" and "ferment --shaders DIR".'
    )
    busy = session.shader_check is not None
    title = ("Checking..." if busy else "Check against the reference") + "###check"
    tip = "Runs the shaders beside the numpy reference on a test grid, with the current rule and topology."
    if widgets.button(title, tip, -0.001, enabled=not busy):
        session.check_shaders()
