"""The gallery: the built-in worlds with a picture and a line each, and the user's own files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from PIL import Image

from ferment.app.dialogs.gallery_items import PICTURE_SIZE, GalleryItem, gallery_items
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.state.disk.autosave import autosaved_drawings, last_world_path
from ferment.app.state.model_file import own_folder
from ferment.app.state.session import Session
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em
from ferment.formats.library import built_in_sources
from ferment.models.cellwise.model import SUFFIX
from ferment.util.errors import printable
from ferment.util.paths import is_plain_file

# In font heights.
MAX_WIDTH = 96
MIN_TILE_WIDTH = 13
TEXT_HEIGHT = 4.1  # the height under a picture
MAX_LISTED = 24  # of the models, and of the drawings

Choice = Callable[[], object]


class Gallery:
    def __init__(self, session: Session, renderer: ImguiRenderer) -> None:
        self._session = session
        self._is_open = False
        self._renderer = renderer
        self._pictures: dict[Path, int] = {}
        self._yours: list[tuple[str, str, Path]] | None = None  # found when it opens
        self._section = ""  # to scroll to

    def show(self) -> None:
        self._is_open = True

    def draw(self) -> None:
        if not self._is_open:
            self._yours = None
            return
        room = imgui.get_main_viewport().size
        with widgets.modal("Gallery", min(MAX_WIDTH, room.x / em(1) - 4)) as visible:
            if not visible:
                return
            for title in (*gallery_items(), "Yours"):
                if widgets.button(f"{title}##section"):
                    self._section = title
                imgui.same_line()
            widgets.align_right("Close" + " " * 5)
            closed = widgets.button("Close", "Esc") or imgui.is_key_pressed(imgui.Key.escape)
            imgui.begin_child("items", imgui.ImVec2(0, room.y - em(8.5)))
            chosen = self._sections()
            imgui.end_child()
            if chosen or closed:
                self._is_open = False
                imgui.close_current_popup()
        if chosen:
            with self._session.notices.catching():
                chosen()

    def _sections(self) -> Choice | None:
        chosen: Choice | None = None
        columns = max(1, int(imgui.get_content_region_avail().x // em(MIN_TILE_WIDTH)))
        width = widgets.equal_width(columns)
        for title, members in gallery_items().items():
            self._heading(title)
            for number, item in enumerate(members):
                if number % columns:
                    imgui.same_line()
                if self._tile(item, width):
                    chosen = partial(_show, self._session, item)
        self._heading("Yours")
        if _row(icons.ICON_FA_CODE, "Write a new model", "Starts from Life, in a file of your own", "new model"):
            chosen = self._session.model_editor.start_new
        self._yours = _find_yours(self._session) if self._yours is None else self._yours
        for number, (symbol, name, path) in enumerate(self._yours):
            if _row(symbol, printable(name), printable(str(path.parent)), f"yours {number}"):
                chosen = partial(self._session.starts.open, path)
        return chosen

    def _heading(self, title: str) -> None:
        imgui.push_font(None, imgui.get_style().font_size_base * 1.3)
        imgui.separator_text(title)
        imgui.pop_font()
        if self._section == title:
            imgui.set_scroll_here_y(0)
            self._section = ""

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
        picture = imgui.ImTextureRef(self._picture(item.picture))
        whole = imgui.ImVec2(0, 0), imgui.ImVec2(1, 1)
        far_corner = corner + imgui.ImVec2(width, height)
        draw_list.add_image_rounded(
            picture, corner, far_corner, *whole, 0xFFFFFFFF, rounding, imgui.ImDrawFlags_.round_top
        )
        place = corner + imgui.ImVec2(em(0.5), height + em(0.4))
        draw_list.add_text(place, theme.packed("text"), item.title)
        place.y += em(1.25)
        draw_list.add_text(imgui.get_font(), em(0.93), place, theme.packed("faint"), item.line, width - em(1))
        return pressed

    def _picture(self, path: Path) -> int:
        if path not in self._pictures:
            with Image.open(path) as picture:
                self._pictures[path] = self._renderer.add_picture(np.asarray(picture.convert("RGBA")))
        return self._pictures[path]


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
    return [entry for entry in found if is_plain_file(entry[2])]


def _row(symbol: str, title: str, remark: str, name: str) -> bool:
    pressed, _ = imgui.selectable(f"##{name}", False, imgui.SelectableFlags_.no_auto_close_popups)
    imgui.same_line()
    imgui.text_unformatted(f"{symbol}   {title}")
    imgui.same_line(0, em(1))
    imgui.text_disabled(remark)
    return pressed
