"""The key to the grid's colours: a swatch for each state, or a colour bar for an amount."""

from itertools import pairwise

from imgui_bundle import imgui

from ferment.app.state.session import Session
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em
from ferment.core.model.appearance import Swatch
from ferment.core.model.colour_maps import Scale

MAX_SWATCHES = 12  # unless all are asked for
BAR_STOPS = 52  # colours that the bar blends between. They are evenly spaced among a table's 256.


def draw(session: Session, width: float, *, whole: bool = False) -> None:
    simulation = session.simulation
    appearance = simulation.model.appearance
    view = session.look.view_of(simulation)
    if view.scale:
        imgui.text_disabled(view.scale.label)
        _colour_bar(session, view.scale, width)
    legend = list(view.swatches)
    if len(legend) == 1 and session.look.trails and appearance.trails_by_default:
        legend.append(Swatch("lately alive", "middle"))
    if session.trace.latest.get("invalid") and "invalid" in appearance.inks:
        legend.insert(0, Swatch("invalid", "invalid"))
    shown = legend if whole else legend[:MAX_SWATCHES]
    _swatches(session, shown, width)
    if more := len(legend) - len(shown):
        imgui.text_disabled(f"and {more} more")


def _swatches(session: Session, legend: list[Swatch], width: float) -> None:
    """Draw them in as many columns as fit."""
    inks = session.look.inks_of(session.simulation)
    widths = [imgui.calc_text_size(swatch.label).x + em(1.9) for swatch in legend]
    for count in (3, 2, 1):
        columns = [max(widths[column::count], default=0) for column in range(count)]
        if sum(columns) <= width + em(0.7):
            break
    left = imgui.get_cursor_pos_x()
    imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(0, em(0.27)))
    for number, swatch in enumerate(legend):
        if column := number % count:
            imgui.same_line(left + sum(columns[:column]))
        widgets.swatch(inks[swatch.ink], swatch.label)
    imgui.pop_style_var()


def _colour_bar(session: Session, scale: Scale, width: float) -> None:
    """Draw the bar, and below it the values at its ends and at zero or its middle."""
    table = scale.colours(session.look.inks_of(session.simulation))
    stops = table[:: len(table) // (BAR_STOPS - 1)]
    colours = [imgui.get_color_u32(imgui.ImVec4(red, green, blue, 1)) for red, green, blue in stops]
    corner = imgui.get_cursor_screen_pos()
    height = em(0.9)
    draw_list = imgui.get_window_draw_list()
    for number, (first, last) in enumerate(pairwise(colours)):
        left, right = (round(width * each / (len(colours) - 1)) for each in (number, number + 1))
        top_left, bottom_right = corner + imgui.ImVec2(left, 0), corner + imgui.ImVec2(right, height)
        draw_list.add_rect_filled_multi_color(top_left, bottom_right, first, last, last, first)
    draw_list.add_rect(corner, corner + imgui.ImVec2(width, height), theme.packed("faint", 0.35))
    imgui.dummy(imgui.ImVec2(width, height))

    start = imgui.get_cursor_pos_x()
    for number, (value, along) in enumerate(_ticks(scale)):
        words = f"{value:.4g}"
        if number:
            imgui.same_line()
        shift = along if along in (0, 1) else 0.5
        imgui.set_cursor_pos_x(start + along * width - shift * imgui.calc_text_size(words).x)
        imgui.text_disabled(words)


def _ticks(scale: Scale) -> list[tuple[float, float]]:
    """Each is a value, and how far along the bar it lies."""
    zero = scale.least / (scale.least - scale.most)
    between = (0, zero) if 0.3 <= zero <= 0.7 else ((scale.least + scale.most) / 2, 0.5)
    return [(scale.least, 0), between, (scale.most, 1)]
