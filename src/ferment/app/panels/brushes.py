"""In the toolbar: the brush's size, the model's brushes, and the value that a field's brush paints."""

from typing import Any

import numpy as np
from imgui_bundle import imgui

from ferment.app.input.editor import Editor
from ferment.app.ui import sliders, widgets
from ferment.app.ui.widgets import em
from ferment.core.model.appearance import Brush
from ferment.core.model.fields import Field

REST_OF_TOOLBAR = 22  # in font heights, as the next two are
VALUE_WIDTH = 6.0
NUMBER_WIDTH = 3.0  # of each of a vector's
MAX_DRAGGED = 1e9  # ImGui's controls go no further


def draw(editor: Editor) -> None:
    simulation = editor.session.simulation
    brush = editor.chosen_brush
    if not brush.pointer or editor.tool == "erase":
        imgui.same_line(0, em(0.9))
        tip = "The brush's width, in cells ( [ and ] )"
        words = f"Size {editor.size:,}"
        changed, size = sliders.inline("##brush size", editor.size, editor.largest_brush, words, tip, (3.6, 3.2))
        if changed:
            editor.size = size
    if editor.tool == "erase" and not brush.field:
        return
    field = simulation.field(brush.field) if brush.field and editor.tool != "erase" else None
    value_width = em(0 if not field else NUMBER_WIDTH * field.length if field.is_vector else VALUE_WIDTH)
    brushes = simulation.model.appearance.brushes(simulation.parameters)
    if len(brushes) > 1 or brush.function:
        used = imgui.get_item_rect_max().x - imgui.get_window_pos().x
        _choice(editor, brushes, imgui.get_window_width() - used - em(REST_OF_TOOLBAR) - value_width)
    if field:
        imgui.same_line(0, em(0.6))
        imgui.set_next_item_width(value_width)
        editor.values[field] = _value(field, brush.state)
        widgets.tooltip(f"The value that the brush paints into {field.name}. Drag it, or double-click to type.")


def _choice(editor: Editor, brushes: list[Brush], room: float) -> None:
    chosen = editor.brush_number % len(brushes)
    if sum(imgui.calc_text_size(brush.label).x + em(1.35) for brush in brushes) > room:
        imgui.same_line(0, em(0.6))
        imgui.set_next_item_width(min(em(10), max(em(5.6), room)))
        labels = {number: f"{brush.label}##{number}" for number, brush in enumerate(brushes)}
        if (picked := widgets.choice("brush", chosen, labels)) is not None:
            editor.brush_number = picked
        return
    for number, brush in enumerate(brushes):
        imgui.same_line(0, em(0.25 if number else 0.6))
        imgui.push_id(number)
        if widgets.button(f"{brush.label}##brush", _tip(brush), highlighted=number == chosen):
            editor.brush_number = number
        imgui.pop_id()


def _tip(brush: Brush) -> str:
    if brush.pointer:
        return f"The model sees the mouse as {brush.pointer}"
    return f"Paint {brush.field}, and no other field" if brush.field else "Paint with this"


def _value(field: Field, value: Any) -> Any:
    name = "##brush value"
    if field.states:
        picked = widgets.choice("brush value", value, dict(enumerate(field.states)))
        return value if picked is None else picked
    least, most = field.range or (0, 1)
    speed = (most - least) / 200
    if not field.is_float:
        sliders.drop_commas(name)
        whole = int(np.clip(value, -MAX_DRAGGED, MAX_DRAGGED))
        changed, whole = imgui.drag_int(name, whole, max(0.05, speed), -int(MAX_DRAGGED), int(MAX_DRAGGED), "Value %d")
        return whole if changed else value
    drag: Any = getattr(imgui, f"drag_float{field.length}") if field.is_vector else imgui.drag_float
    shown, form = (list(value), "%.3g") if field.is_vector else (value, "Value %.3g")
    changed, moved = drag(name, shown, speed, format=form, flags=imgui.SliderFlags_.no_round_to_format)
    if not changed or not np.isfinite(moved).all():
        return value
    return tuple(moved) if field.is_vector else moved
