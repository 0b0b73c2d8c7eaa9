"""The gallery: the built-in worlds with a picture and a line each, and the user's own files."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from PIL import Image

from ferment.app.dialogs.gallery_items import (
    HIGHLIGHTS,
    PICTURE_SIZE,
    GalleryItem,
    gallery_items,
    matches,
    search_gallery,
)
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.state.disk.autosave import autosaved_drawings, last_world_path
from ferment.app.state.model_file import own_folder
from ferment.app.state.session import Session
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em
from ferment.formats.library import built_in_sources
from ferment.models.cellwise.model import SUFFIX
from ferment.util.archive import on_disk
from ferment.util.errors import printable
from ferment.util.paths import is_plain_file

# In font heights.
TILE_WIDTHS = 13, 19.2  # the least and the most
TEXT_HEIGHT = 4.1  # the height under a picture
COLUMNS, ROWS = 4, 3  # that are in view, if the window has room
MAX_LISTED = 24  # of the models, and of the drawings
YOURS = "Yours"

Choice = Callable[[], object]


class Gallery:
    def __init__(self, session: Session, renderer: ImguiRenderer) -> None:
        self._session = session
        self._is_open = False
        self._renderer = renderer
        self._pictures: dict[Path, int | None] = {}
        self._yours: list[tuple[str, str, Path]] | None = None  # found when it opens
        self._section = HIGHLIGHTS
        self._search = ""
        self._focus = False

    def show(self) -> None:
        self._is_open = self._focus = True
        self._search = ""
        self._yours = None

    def draw(self) -> None:
        if not self._is_open:
            return
        size = _list_size()
        with widgets.modal("Gallery", (size.x + 2 * imgui.get_style().window_padding.x) / em(1)) as visible:
            if not visible:
                return
            entered = self._sections_and_search()
            closed = widgets.close_button("gallery") or imgui.is_key_pressed(imgui.Key.escape)
            # ImGui keeps every window that it has seen, so all searches share one.
            imgui.begin_child("found" if self._search else self._section, imgui.ImVec2(0, size.y))
            chosen = self._items(take_first=entered)
            imgui.end_child()
            if chosen or closed:
                self._is_open = False
                imgui.close_current_popup()
        if chosen:
            with self._session.notices.catching():
                chosen()

    def _sections_and_search(self) -> bool:
        """Draw the top row. Returns whether Enter was pressed in the search."""
        for title in (*gallery_items(), YOURS):
            if widgets.button(f"{title}##section", highlighted=title == self._section and not self._search.strip()):
                self._section, self._search = title, ""
                self._focus = True
            imgui.same_line()
        if self._focus:
            imgui.set_keyboard_focus_here()
            self._focus = False
        imgui.set_next_item_width(-em(2.6))
        entered, self._search = widgets.field("search the gallery", self._search, "Search: fire, gun, fluid…")
        imgui.same_line()
        return entered

    def _items(self, *, take_first: bool) -> Choice | None:
        words = self._search.strip()
        items = search_gallery(words) if words else gallery_items().get(self._section, [])
        chosen: Choice | None = partial(_show, self._session, items[0]) if take_first and words and items else None
        width = widgets.equal_width(COLUMNS)
        for number, item in enumerate(items):
            if number % COLUMNS:
                imgui.same_line()
            if self._tile(item, width):
                chosen = partial(_show, self._session, item)
        if words or self._section == YOURS:
            chosen = self._own_files(words, has_others=bool(items)) or chosen
        return chosen

    def _own_files(self, words: str, *, has_others: bool) -> Choice | None:
        chosen: Choice | None = None
        remark = "Starts from Life, in a file of your own"
        if not words and _row(icons.ICON_FA_CODE, "Write a new model", remark, "new model"):
            chosen = self._session.model_editor.start_new
        self._yours = _find_yours(self._session) if self._yours is None else self._yours
        found = [entry for entry in self._yours if matches(words, entry[1])]
        for number, (symbol, name, path) in enumerate(found):
            if _row(symbol, printable(name), printable(str(path.parent)), f"yours {number}"):
                chosen = partial(self._session.starts.open, path)
        if words and not found and not has_others:
            widgets.text("Nothing here matches. Life's smaller patterns are in its Library tab.", "faint")
        return chosen

    def _tile(self, item: GalleryItem, width: float) -> bool:
        corner = imgui.get_cursor_screen_pos()
        height = round(width * PICTURE_SIZE[1] / PICTURE_SIZE[0])
        pressed = imgui.invisible_button(f"gallery item {item.source}", imgui.ImVec2(width, height + em(TEXT_HEIGHT)))
        if not imgui.is_item_visible():
            return False
        draw_list = imgui.get_window_draw_list()
        end = imgui.get_item_rect_max()
        rounding = imgui.get_style().window_rounding
        draw_list.add_rect_filled(
            corner, end, theme.packed("hover" if imgui.is_item_hovered() else "control"), rounding
        )
        far_corner = corner + imgui.ImVec2(width, height)
        top = imgui.ImDrawFlags_.round_top
        if picture := self._picture(item.picture):
            whole = imgui.ImVec2(0, 0), imgui.ImVec2(1, 1)
            draw_list.add_image_rounded(
                imgui.ImTextureRef(picture), corner, far_corner, *whole, 0xFFFFFFFF, rounding, top
            )
        else:
            draw_list.add_rect_filled(corner, far_corner, theme.packed("panel"), rounding, top)
            middle = (corner + far_corner - imgui.calc_text_size("No picture")) / 2
            draw_list.add_text(middle, theme.packed("faint"), "No picture")
        place = corner + imgui.ImVec2(em(0.5), height + em(0.4))
        draw_list.add_text(place, theme.packed("text"), item.title)
        place.y += em(1.25)
        draw_list.add_text(imgui.get_font(), em(0.93), place, theme.packed("faint"), item.line, width - em(1))
        return pressed

    def _picture(self, path: Path) -> int | None:
        if path not in self._pictures:
            self._pictures[path] = None
            with suppress(OSError), Image.open(path) as picture:  # it may be missing or damaged
                self._pictures[path] = self._renderer.add_picture(np.asarray(picture.convert("RGBA")))
        return self._pictures[path]


def _list_size() -> imgui.ImVec2:
    """Return the room for the tiles, which are as large as lets all the highlights be seen at once."""
    room = imgui.get_main_viewport().size.y - em(7)
    gap, shape = imgui.get_style().item_spacing, PICTURE_SIZE[0] / PICTURE_SIZE[1]
    fitting = (room / ROWS - gap.y - em(TEXT_HEIGHT)) * shape
    width = min(max(fitting, em(TILE_WIDTHS[0])), em(TILE_WIDTHS[1]))
    return imgui.ImVec2(COLUMNS * (width + gap.x) - gap.x, min(room, ROWS * (width / shape + em(TEXT_HEIGHT) + gap.y)))


def _show(session: Session, item: GalleryItem) -> None:
    """Open an item of the gallery. It is for watching, so even a pattern starts at once."""
    session.starts.open(built_in_sources()[item.source], lambda: session.pacer.play(True))


def _find_yours(session: Session) -> list[tuple[str, str, Path]]:
    recent = session.files.recent
    models = [path for path in sorted((own_folder() / "models").glob(f"*{SUFFIX}")) if path not in recent]
    found = [
        (icons.ICON_FA_ROTATE_LEFT, "The world from last time", last_world_path()),
        *((icons.ICON_FA_PAINTBRUSH, path.name, path) for path in autosaved_drawings()[:MAX_LISTED]),
        *((icons.ICON_FA_CLOCK_ROTATE_LEFT, path.name, path) for path in recent),
        *((icons.ICON_FA_FILE_CODE, path.name, path) for path in models[:MAX_LISTED]),
    ]
    return [entry for entry in found if is_plain_file(on_disk(entry[2]))]


def _row(symbol: str, title: str, remark: str, name: str) -> bool:
    pressed, _ = imgui.selectable(f"##{name}", False, imgui.SelectableFlags_.no_auto_close_popups)
    imgui.same_line()
    imgui.text_unformatted(f"{symbol}   {title}")
    imgui.same_line(0, em(1))
    imgui.text_disabled(remark)
    return pressed
