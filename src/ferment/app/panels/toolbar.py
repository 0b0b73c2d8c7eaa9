"""Along the top: undo, the editing tools with whatever the current one offers, the gallery and files."""

from collections.abc import Callable
from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.input.editor import Editor, Tool
from ferment.app.input.forecast import GENERATIONS
from ferment.app.panels import brushes
from ferment.app.ui import widgets
from ferment.app.ui.widgets import ICON_GAP, ICON_WIDTH, em, icon
from ferment.util.errors import printable

Button = tuple[str, str, str, Callable[[], object]]  # its name, icon, tooltip and action

GROUP_GAP = 0.8  # in font heights
TOOLS: dict[Tool, tuple[str, str]] = {
    "draw": (icons.ICON_FA_PENCIL, "Draw (D)"),
    "erase": (icons.ICON_FA_ERASER, "Erase (E)"),
    "line": (icons.ICON_FA_SLASH, "Line (L). With Shift it is straight or diagonal."),
    "rectangle": (icons.ICON_FA_SQUARE, "Rectangle (U). With Shift it is solid."),
    "select": (icons.ICON_FA_VECTOR_SQUARE, "Select (S)"),
}
TURNS = {
    "clockwise": (icons.ICON_FA_ARROWS_SPIN, "Rotate clockwise (R), or back (Shift+R)"),
    "left to right": (icons.ICON_FA_LEFT_RIGHT, "Flip left to right (X)"),
    "top to bottom": (icons.ICON_FA_UP_DOWN, "Flip top to bottom (Y)"),
}


def draw(actions: Actions) -> None:
    session = actions.session
    editor = actions.editor
    timeline = session.timeline
    widgets.start_row()
    if icon(icons.ICON_FA_ROTATE_LEFT, "undo", "Undo (Ctrl+Z)", gap=0, enabled=bool(timeline.before_last_edit())):
        session.playback.undo()
    if icon(icons.ICON_FA_ROTATE_RIGHT, "redo", "Redo (Ctrl+Y)", enabled=bool(timeline.after_next_edit())):
        session.playback.redo()
    for tool, (symbol, tip) in TOOLS.items():
        in_use = tool == editor.tool and not editor.paste.preview
        if icon(symbol, tool, tip, gap=GROUP_GAP if tool == "draw" else ICON_GAP, highlighted=in_use):
            editor.use(tool)
    with session.notices.catching():
        if editor.paste.preview:
            _paste(actions)
        elif editor.tool == "select":
            _selection(actions)
        else:
            brushes.draw(editor)
    with session.notices.catching():
        _files(actions)


def _selection(actions: Actions) -> None:
    editor = actions.editor
    chosen = editor.selection.box is not None
    for name, symbol, tip, action in (
        ("copy", icons.ICON_FA_COPY, "Copy as RLE (Ctrl+C)", actions.copy),
        ("cut", icons.ICON_FA_SCISSORS, "Cut (Ctrl+X)", actions.cut),
        ("paste", icons.ICON_FA_PASTE, "Paste (Ctrl+V)", actions.paste),
        ("clear", icons.ICON_FA_TRASH_CAN, "Clear the selection (Delete)", editor.selection.clear),
        ("fill", icons.ICON_FA_DICE, "Fill at random, at the World tab's density (Ctrl+5)", editor.selection.fill),
    ):
        if icon(symbol, name, tip, gap=GROUP_GAP if name == "copy" else ICON_GAP, enabled=chosen or name == "paste"):
            action()
    _turns(editor, enabled=chosen)


def _paste(actions: Actions) -> None:
    editor = actions.editor
    simulation = actions.session.simulation
    assert editor.paste.preview
    pattern = editor.paste.preview.pattern
    _turns(editor, enabled=True)
    paste = editor.paste
    if actions.session.viewpoint.can_follow:
        if icon(icons.ICON_FA_FORWARD_STEP, "phase", "Advance its phase (A), or take that back (Shift+A)"):
            paste.advance()
        tip = f"Show where everything will go in the next {GENERATIONS} generations (W). {editor.forecast.obstacle}"
        if icon(icons.ICON_FA_ROUTE, "forecast", tip, highlighted=editor.forecast.wanted):
            editor.forecast.toggle()
    if icon(
        icons.ICON_FA_STAMP, "overwrite", "Its dead cells overwrite live ones too (O)", highlighted=paste.overwrite
    ):
        paste.toggle_overwrite()
    if icon(
        icons.ICON_FA_UP_RIGHT_FROM_SQUARE, "open alone", "Open it on its own, with its own rule (Shift+Enter)", gap=0.6
    ):
        paste.open_alone()
    if icon(icons.ICON_FA_XMARK, "drop paste", "Put it down (Esc)"):
        paste.preview = None
    rule = pattern.model.pattern_files.rule_text(pattern.parameters)
    if (
        pattern.rule_line
        and pattern.model == simulation.model
        and rule != simulation.model.pattern_files.rule_text(simulation.parameters)
    ):
        imgui.same_line(0, em(0.6))
        if widgets.button(
            "Use its rule", f"It was made for {printable(rule)}, which is not running.", highlighted=True
        ):
            actions.session.edits.configure(**pattern.values)


def _turns(editor: Editor, *, enabled: bool) -> None:
    for how, (symbol, tip) in TURNS.items():
        if icon(symbol, how, tip, gap=GROUP_GAP if how == "clockwise" else ICON_GAP, enabled=enabled):
            editor.turn(how)


def _files(actions: Actions) -> None:
    """Draw the buttons at the right. Where room is short they lose their words, and then go into a menu."""
    recording = actions.grid_view.recording
    film, film_tip = (icons.ICON_FA_STOP, "Stop recording") if recording else (icons.ICON_FA_VIDEO, "Record a film")
    buttons: list[Button] = [
        ("Gallery", icons.ICON_FA_IMAGES, "The gallery of other worlds (Ctrl+G)", actions.dialogs.gallery.show),
        ("Open", icons.ICON_FA_FOLDER_OPEN, "Open a file (Ctrl+O)", actions.open),
        ("Save", icons.ICON_FA_FLOPPY_DISK, "Save (Ctrl+S), or under another name (Ctrl+Shift+S)", actions.save),
        ("picture", icons.ICON_FA_CAMERA, "Save a picture (F12)", actions.screenshot),
        ("record", film, f"{film_tip} (Ctrl+E)", actions.record),
        ("help", icons.ICON_FA_QUESTION, "The mouse and the keys (H)", actions.toggle_help),
    ]
    imgui.same_line(0, em(0.3))
    room = imgui.get_content_region_avail().x
    for worded in (3, 1, 0):
        widths = [imgui.calc_text_size(name).x + em(2.4) for name, *_ in buttons[:worded]]
        widths += [em(ICON_WIDTH)] * (len(buttons) - worded)
        if sum(widths) + len(widths) * em(ICON_GAP) <= room:
            break
    while len(widths) > 1 and sum(widths) + (len(widths) - 1) * em(ICON_GAP) > room:
        widths.pop()
    in_menu = buttons[len(widths) - 1 :] if len(widths) < len(buttons) else []
    if in_menu:
        buttons[len(widths) - 1] = "more", icons.ICON_FA_ELLIPSIS, "More", partial(imgui.open_popup, "more")
    spare = max(0, room - sum(widths) - (len(widths) - 1) * em(ICON_GAP))
    for number, ((name, symbol, tip, action), width) in enumerate(zip(buttons, widths, strict=False)):
        imgui.same_line(0, em(ICON_GAP) if number else em(0.3) + spare)
        words = f"{symbol}  {name}" if number < worded else symbol
        if widgets.button(f"{words}###{name}", tip, width, highlighted=name == "record" and bool(recording)):
            action()
    if chosen := _menu(in_menu):
        chosen()


def _menu(buttons: list[Button]) -> Callable[[], object] | None:
    """Draw the menu of the buttons that have no room, if it is open. Returns the action of any that was clicked."""
    chosen = None
    imgui.push_style_var(imgui.StyleVar_.window_padding, imgui.ImVec2(em(0.6), em(0.6)))
    if imgui.begin_popup("more"):
        for name, _, tip, action in buttons:
            if imgui.selectable(f"{tip}###{name}", False)[0]:
                chosen = action
        if not buttons or imgui.is_key_pressed(imgui.Key.escape):
            imgui.close_current_popup()
        imgui.end_popup()
    imgui.pop_style_var()
    return chosen
