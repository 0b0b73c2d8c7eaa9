"""The key to the grid's colours."""

from imgui_bundle import imgui

from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.core.model.appearance import Swatch

MAX_SWATCHES = 26


def swatches(session: Session) -> None:
    simulation = session.simulation
    legend = simulation.model.appearance.legend(simulation.parameters)
    if session.trace.latest.get("invalid") and "invalid" in simulation.model.appearance.inks:
        legend.insert(0, Swatch("invalid", "invalid"))
    left = imgui.get_cursor_pos_x()
    in_pairs = all(imgui.calc_text_size(swatch.label).x < widgets.em(6.6) for swatch in legend[::2])
    for number, swatch in enumerate(legend[:MAX_SWATCHES]):
        if number % 2 and in_pairs:
            imgui.same_line(left + widgets.em(8))
        widgets.swatch(session.look.inks_of(simulation)[swatch.ink], swatch.label)
    if len(legend) > MAX_SWATCHES:
        imgui.text_disabled(f"and {len(legend) - MAX_SWATCHES} more")
