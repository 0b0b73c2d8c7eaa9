"""The choice of which field the grid shows, with its legend."""

from dataclasses import replace

import numpy as np
from imgui_bundle import imgui

from ferment.app.canvas import legend
from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.core.model.appearance import View
from ferment.util.errors import BadInput


def draw(session: Session) -> None:
    simulation = session.simulation
    views = simulation.model.appearance.views(simulation.parameters)
    view = session.look.view_of(simulation)
    if len(views) == 1 and not (view.swatches or view.scale or session.trace.latest.get("invalid")):
        return
    imgui.separator_text("Legend")
    if len(views) > 1 or view.scale:
        widgets.label("Show", 3.2, spare=3.4 if view.scale else 0)
        if (picked := widgets.choice("shown field", view.name, {each.name: each.label for each in views})) is not None:
            session.look = replace(session.look, field=picked, ends=None)
        widgets.tooltip(view.help or "Which field colours the grid")
    if view.scale:
        imgui.same_line(0, widgets.em(0.3))
        is_fitted = session.look.ends is not None
        tip = "Go back to the field's own range" if is_fitted else "Fit the colours to the values as they are now"
        if widgets.button("Auto###fit scale", tip, -0.001, highlighted=is_fitted):
            with session.notices.catching():
                session.look = replace(session.look, ends=None if is_fitted else _ends(session, view))
        legend.colour_bar(session, view.scale, imgui.get_content_region_avail().x)
    legend.swatches(session)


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
