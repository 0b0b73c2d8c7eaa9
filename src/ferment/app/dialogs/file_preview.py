"""A picture of the pattern that is chosen in the Open dialog, with a few words about it."""

import warnings
from dataclasses import replace
from pathlib import Path

from imgui_bundle import imgui

from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.state.session import Session
from ferment.app.ui import widgets
from ferment.formats.archives import SeveralChoices, open_file
from ferment.formats.files import parse_pattern
from ferment.formats.patterns import registry
from ferment.formats.patterns.pattern import Pattern
from ferment.util.archive import on_disk
from ferment.util.errors import FermentError, counted, missing_file_behind, printable
from ferment.util.paths import format_suffix, is_plain_file, stamp
from ferment.view.thumbnails import can_draw_quickly, pattern_picture

MAX_BYTES = 1 << 19  # a larger file would hold up the arrow keys
MAX_NAMES = 12  # of an archive's patterns


class FilePreview:
    def __init__(self, session: Session, renderer: ImguiRenderer) -> None:
        self._session = session
        self._renderer = renderer
        self._made_for: object = None
        self._picture: int | None = None
        self._words = ""

    def draw(self, path: Path | None) -> None:
        side = int(imgui.get_content_region_avail().x)
        subject = path, path and stamp(path), side, self._session.look
        if subject != self._made_for:
            self._made_for = subject
            self._make(path, side)
        if self._picture:
            imgui.image(imgui.ImTextureRef(self._picture), imgui.ImVec2(side, side))
        widgets.text(printable(self._words), "faint")

    def _make(self, path: Path | None, side: int) -> None:
        if self._picture:
            self._renderer.remove_picture(self._picture)
        self._picture, self._words = None, ""
        if path is None or not is_plain_file(on_disk(path)) or format_suffix(path) not in (*registry.SUFFIXES, ".zip"):
            return
        try:
            if on_disk(path).stat().st_size > MAX_BYTES:
                self._words = "It is too large for a preview."
                return
            pattern = self._read(path)
        except SeveralChoices as several:
            self._words = "\n".join(several.names[:MAX_NAMES])
            return
        except (FermentError, OSError) as error:
            missing = missing_file_behind(error)
            self._words = f"It needs {missing}." if missing else str(error).replace(f"{path}, line", "Line")
            return
        self._words = f"{pattern.box.size}, {counted(pattern.population, 'cell')}\n{pattern.rule}"
        if can_draw_quickly(pattern):
            self._picture = self._renderer.add_picture(pattern_picture(pattern, self._session.look, side))

    def _read(self, path: Path) -> Pattern:
        file = open_file(path, 8 * MAX_BYTES)
        search_path = replace(self._session.starts.options.search_path, archived=file.archived)
        with warnings.catch_warnings(action="ignore"):  # they are shown if it is opened
            return parse_pattern(file.data, str(path), folder=file.folder, search_path=search_path)
