"""The built-in patterns, as thumbnails: by kind, or as a search finds them."""

from imgui_bundle import imgui

from ferment.app.input.editor import Editor
from ferment.app.life.library_search import about, search
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.ui import widgets
from ferment.formats.files import read_pattern
from ferment.formats.library import built_in
from ferment.formats.patterns.pattern import Pattern
from ferment.view.palette import Look
from ferment.view.thumbnails import pattern_picture

COLUMNS = 3
# By how a pattern's first remark begins.
KINDS = {
    "Spaceship": "Spaceships",
    "Gun": "Guns",
    "Oscillator": "Oscillators",
    "Methuselah": "Methuselahs",
    "Still life": "Still lifes",
    "": "Others",
}


def kind_of(pattern: Pattern) -> str:
    remark = next(line[3:] for line in pattern.comments if line.startswith("#C"))
    return next(kind for start, kind in KINDS.items() if remark.startswith(start))


def _caption(words: str) -> None:
    """Draw a thumbnail's caption, in smaller letters if a word would be broken."""
    widest = max(imgui.calc_text_size(word).x for word in words.split())
    room = imgui.get_content_region_avail().x
    imgui.push_font(None, imgui.get_style().font_size_base * (1 if widest <= room else 0.94 * room / widest))
    widgets.text(words, "faint")
    imgui.pop_font()


class PatternLibrary:
    def __init__(self, renderer: ImguiRenderer) -> None:
        self._renderer = renderer
        self._patterns: dict[str, Pattern] = {}
        self._pictures: dict[str, int] = {}
        self._drawn_for: object = None
        self._search = ""

    def draw(self, editor: Editor) -> None:
        side = max(16, int(widgets.equal_width(COLUMNS)) - 4)
        self._prepare(editor.session.look, side)
        imgui.set_next_item_width(-0.001)
        _, self._search = imgui.input_text_with_hint("##search", "Search: gun, Conway, c/4, p30…", self._search)
        if self._search.strip():
            found = search(self._patterns, self._search)
            self._tiles(editor, found, side)
            if not found:
                widgets.text("No pattern here matches. Any RLE can be pasted with Ctrl+V.", "faint")
            return
        simulation = editor.session.simulation
        rule = simulation.model.pattern_files.rule_text(simulation.parameters)
        suited = {name: kind_of(pattern) for name, pattern in self._patterns.items() if pattern.rule == rule}
        for kind in KINDS.values():
            if names := [name for name in suited if suited[name] == kind]:
                imgui.separator_text(kind)
                self._tiles(editor, names, side)
        if not suited:
            widgets.text("None of these patterns was made for this rule.", "faint")
        if widgets.fold("For other rules"):
            self._tiles(editor, [name for name in self._patterns if name not in suited], side)

    def _tiles(self, editor: Editor, names: list[str], side: int) -> None:
        if not imgui.begin_table(f"patterns {names[:1]}", COLUMNS):
            return
        imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(2, 2))
        for name in names:
            imgui.table_next_column()
            if imgui.image_button(name, imgui.ImTextureRef(self._pictures[name]), imgui.ImVec2(side, side)):
                editor.paste.hold(self._patterns[name])
            widgets.tooltip(about(self._patterns[name]))
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - widgets.em(0.3))
            _caption(name.replace("-", " "))
            imgui.spacing()
        imgui.pop_style_var()
        imgui.end_table()

    def _prepare(self, look: Look, side: int) -> None:
        self._patterns = self._patterns or {name: read_pattern(path) for name, path in built_in("patterns").items()}
        if self._drawn_for != (look.inks(), look.hexagons, side):
            self._drawn_for = look.inks(), look.hexagons, side
            for picture in self._pictures.values():
                self._renderer.remove_picture(picture)
            self._pictures = {
                name: self._renderer.add_picture(pattern_picture(p, look, side)) for name, p in self._patterns.items()
            }
