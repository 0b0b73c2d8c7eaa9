"""The built-in patterns, as thumbnails."""

import numpy as np
from imgui_bundle import imgui
from PIL import Image, ImageOps

from ferment.app.input.editor import Editor
from ferment.app.loop.imgui_renderer import ImguiRenderer
from ferment.app.panels import widgets
from ferment.formats.files import read_pattern
from ferment.formats.library import built_in
from ferment.formats.pattern import Pattern
from ferment.view.palette import Look

COLUMNS = 3


def thumbnail(pattern: Pattern, look: Look, side: int) -> np.ndarray:
    """RGBA pixels. Drawn here and not by a world of its own, which would compile shaders for every family."""
    inks = (255 * np.array([look.inks(pattern.model)[name] for name in pattern.model.state_inks])).astype(np.uint8)
    picture = Image.fromarray(inks[np.minimum(np.vstack(list(pattern.bands())), len(inks) - 1)])
    if zoom := min((side - 6) // max(picture.size), side // 8):
        picture = picture.resize((picture.width * zoom, picture.height * zoom), Image.Resampling.NEAREST)
    else:
        picture = ImageOps.contain(picture, (side - 4, side - 4), Image.Resampling.BOX)
    tile = Image.new("RGBA", (side, side), tuple(inks[0]))
    tile.paste(picture, ((side - picture.width) // 2, (side - picture.height) // 2))
    return np.asarray(tile)


class Library:
    def __init__(self, painter: ImguiRenderer) -> None:
        self._painter = painter
        self._patterns: dict[str, Pattern] = {}
        self._pictures: dict[str, int] = {}
        self._drawn_for: object = None
        self._search = ""

    def draw(self, editor: Editor) -> None:
        side = max(16, int(widgets.share(COLUMNS)) - 4)
        self._prepare(editor.session.look, side)
        if not any(pattern.model == editor.session.simulation.model for pattern in self._patterns.values()):
            widgets.text("These patterns belong to another model. A click leaves this world and opens one.", "warning")
        imgui.set_next_item_width(-0.001)
        _, self._search = imgui.input_text_with_hint("##search", "Search: gun, spaceship, Conway...", self._search)
        about = {name: "\n".join([*(line[3:] for line in p.comments), p.rule]) for name, p in self._patterns.items()}
        found = [name for name in about if self._search.strip().lower() in f"{name} {about[name]}".lower()]
        if not imgui.begin_table("patterns", COLUMNS):
            return
        imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(2, 2))
        for name in found:
            imgui.table_next_column()
            if imgui.image_button(name, imgui.ImTextureRef(self._pictures[name]), imgui.ImVec2(side, side)):
                editor.paste.hold(self._patterns[name])
            widgets.tooltip(about[name])
            imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - widgets.em(0.3))
            widgets.text(name.replace("-", " "), "faint")
            imgui.spacing()
        imgui.pop_style_var()
        imgui.end_table()

    def _prepare(self, look: Look, side: int) -> None:
        self._patterns = self._patterns or {name: read_pattern(path) for name, path in built_in("patterns").items()}
        if self._drawn_for != (look.inks(), side):
            self._drawn_for = look.inks(), side
            for picture in self._pictures.values():
                self._painter.remove_picture(picture)
            self._pictures = {
                name: self._painter.add_picture(thumbnail(p, look, side)) for name, p in self._patterns.items()
            }
