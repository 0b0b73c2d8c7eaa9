"""The census, beside the grid: a picture and a count for each kind of object. A click goes to the next one."""

from imgui_bundle import imgui

from ferment.app.input.selection import Selection
from ferment.app.life.census import LiveCensus
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.state.pacer import Pacer
from ferment.app.state.session import Session
from ferment.app.state.sidebar import SidePanel
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em
from ferment.core.model.base import Capability
from ferment.geometry.grid import Box
from ferment.models import MODELS
from ferment.models.life.rules.notation import rule_text
from ferment.study.census.names import UNSETTLED, name_of
from ferment.study.settling.detector import MAX_STEPS
from ferment.util.errors import counted
from ferment.view.thumbnails import picture_of

PICTURE = 3.2  # in font heights
SETTLE_TIP = f"Runs a copy for up to {MAX_STEPS:,} generations, and then takes the world to where that settled."


class CensusPanel(SidePanel):
    needs = Capability.CENSUS
    width = 21.0

    def __init__(self, session: Session, selection: Selection, renderer: ImguiRenderer) -> None:
        self.census = LiveCensus(
            session.timeline, session.playback, session.viewpoint, session.notices, session.jobs, selection
        )
        self._session = session
        self._renderer = renderer
        self._pictures: dict[str, int] = {}
        self._drawn: object = None
        self._drawn_for: object = None

    @property
    def highlighted(self) -> Box | None:
        return self.census.highlighted

    def on_open(self) -> None:
        self._session.playback.pause()

    def on_close(self) -> None:
        self.census.close()

    def draw(self) -> None:
        session = self._session
        census = self.census
        title = f"At generation {census.searched_to:,}... (click to stop)" if census.settling else "Run until settled"
        if widgets.button(f"{title}###settle", SETTLE_TIP, -em(2.5), highlighted=census.settling):
            census.toggle_settling()
        imgui.same_line()
        if widgets.close_button("census"):
            session.sidebar.show(None)
            return
        with session.notices.catching():
            census.update(dragging=imgui.is_any_item_active())
        _summary(census, session.pacer)
        imgui.begin_child("objects")
        self._forget_stale_pictures()
        clipper = imgui.ListClipper()
        codes = list(census.objects)
        clipper.begin(len(codes))
        while clipper.step():
            for code in codes[clipper.display_start : clipper.display_end]:
                self._row(code)
        imgui.end_child()

    def _forget_stale_pictures(self) -> None:
        wanted = self._session.look, em(PICTURE)
        if self.census.objects is not self._drawn or wanted != self._drawn_for:
            self._drawn, self._drawn_for = self.census.objects, wanted
            for picture in self._pictures.values():
                self._renderer.remove_picture(picture)
            self._pictures = {}

    def _row(self, code: str) -> None:
        census = self.census
        assert census.rule
        objects = census.objects[code]
        side = int(em(PICTURE))
        corner = imgui.get_cursor_screen_pos()
        width = imgui.get_content_region_avail().x
        number = census.found[1] if census.found and census.found[0] == code and census.is_fresh else None
        if imgui.selectable(f"##object {code}", number is not None, 0, imgui.ImVec2(0, side))[0]:
            census.find(code)
        widgets.tooltip(f"{code}\nClick to go to {'it' if len(objects) == 1 else 'the next one'}.")
        if code not in self._pictures:
            parameters = MODELS["life"].parameters(rule=rule_text(census.rule))
            pixels = picture_of(objects[0].shape.cells, MODELS["life"], parameters, self._session.look, side)
            self._pictures[code] = self._renderer.add_picture(pixels)
        draw_list = imgui.get_window_draw_list()
        draw_list.add_image(imgui.ImTextureRef(self._pictures[code]), corner, corner + imgui.ImVec2(side, side))
        count = f"{len(objects):,}" if number is None else f"{number + 1:,} of {len(objects):,}"
        right = width - imgui.calc_text_size(count).x - em(0.2)
        draw_list.add_text(corner + imgui.ImVec2(right, em(0.45)), theme.packed("text"), count)
        draw_list.push_clip_rect(corner, corner + imgui.ImVec2(right - em(0.4), side), True)
        place = corner + imgui.ImVec2(side + em(0.6), em(0.45))
        draw_list.add_text(place, theme.packed("text"), name_of(code, census.rule))
        remark = "does not come back on its own" if code == UNSETTLED else code
        draw_list.add_text(imgui.get_font(), em(0.87), place + imgui.ImVec2(0, em(1.3)), theme.packed("faint"), remark)
        draw_list.pop_clip_rect()


def _summary(census: LiveCensus, pacer: Pacer) -> None:
    if census.counting:
        widgets.text(
            f"Counting... {census.percent}%. Ash is far quicker to count than a soup that still boils.", "faint"
        )
    elif pacer.fast_forward:
        widgets.text("On the way. The objects are counted on arrival.", "faint")
    elif census.generation is None:
        widgets.text("There is no count. Objects are counted while the world is paused.", "faint")
    else:
        total = sum(len(objects) for code, objects in census.objects.items() if code != UNSETTLED)
        where = " in the selection," if census.is_of_selection else ""
        words = f"{counted(total, 'object')}{where} at generation {census.generation:,}."
        widgets.text(
            words if census.is_fresh else f"{words} Pause to count again.", "text" if census.is_fresh else "faint"
        )
