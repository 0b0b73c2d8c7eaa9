"""Under the legend: the choice of which field colours the grid."""

from dataclasses import replace

import numpy as np
from imgui_bundle import imgui

from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.app.ui.widgets import em
from ferment.core.model.appearance import View
from ferment.util.errors import BadInput


def draw(session: Session) -> None:
    """Draw it at the right of the current row."""
    simulation = session.simulation
    views = simulation.model.appearance.views(simulation.parameters)
    view = session.look.view_of(simulation)
    if view.scale:
        imgui.same_line(0, em(1))
        is_fitted = session.look.ends is not None
        tip = "Go back to the field's own range" if is_fitted else "Fit the colours to the values as they are now"
        if widgets.link(f"{'Range' if is_fitted else 'Auto'}###fit scale", tip):
            with session.notices.catching():
                session.look = replace(session.look, ends=None if is_fitted else _ends(session, view))
    if len(views) == 1:
        return
    words = view.label if view.name else "Colour by"
    imgui.same_line()
    room = imgui.get_content_region_avail().x
    width = min(room, imgui.calc_text_size(words).x + em(2.4))
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + room - width)
    imgui.set_next_item_width(width)
    for part in (imgui.Col_.frame_bg, imgui.Col_.button):
        imgui.push_style_color(part, 0)
    picked = widgets.choice("shown field", view.name, {each.name: each.label for each in views}, words)
    imgui.pop_style_color(2)
    widgets.tooltip(view.help or "Which field colours the grid")
    if picked is not None:
        session.look = replace(session.look, field=picked, ends=None)


def _ends(session: Session, view: View) -> tuple[float, float]:
    """The least and the most of what is shown. If they lie on both sides of zero, that is kept in the middle."""
    simulation = session.simulation
    name, _, index = view.label.removesuffix("]").partition("[")
    least, most = np.inf, -np.inf
    for band in simulation.grid.bands():
        values = simulation.reader.read(band, name).astype(np.float64)
        if values.ndim == 3:
            values = values[..., int(index)] if index else np.linalg.norm(values, axis=2)
        values = values[np.isfinite(values)]
        least, most = values.min(initial=least), values.max(initial=most)
    if not least < most:
        raise BadInput(f"{view.label} is the same everywhere, so there is nothing to fit its colours to.")
    farthest = max(-least, most)
    return (-farthest, farthest) if least < 0 < most else (least, most)
