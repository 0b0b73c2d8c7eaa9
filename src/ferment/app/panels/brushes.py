"""What the mouse paints."""

from imgui_bundle import imgui

from ferment.app import widgets
from ferment.app.session import Session


def draw(session: Session) -> None:
    brushes = session.simulation.model.brushes(session.simulation.parameters)
    if len(brushes) > 1:
        for number, brush in enumerate(brushes):
            imgui.same_line(0, widgets.em(0.2 if number else 1.4))
            if widgets.button(brush.label, "Paint with this", lit=number == session.brush):
                session.brush = number
