"""The census, beside the grid: a picture and a count for each kind of object. A click goes to the next one."""

from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.loop.imgui_renderer import ImguiRenderer
from ferment.app.panels import theme, widgets
from ferment.app.panels.library import picture_of
from ferment.app.panels.widgets import em
from ferment.app.state.session import Session
from ferment.models import DEFAULT_MODEL
from ferment.models.life.rules.notation import rule_text
from ferment.study.census.names import UNSETTLED, name_of
from ferment.study.settling.detector import MAX_STEPS
from ferment.util.errors import counted

WIDTH = 21.0  # in font heights, as is the next
PICTURE = 3.2
SETTLE_TIP = f"Runs a copy for up to {MAX_STEPS:,} generations, and then takes the world to where that settled."


class CensusPanel:
    def __init__(self, painter: ImguiRenderer) -> None:
        self._painter = painter
        self._pictures: dict[str, int] = {}
        self._drawn: object = None
        self._drawn_for: object = None

    def draw(self, actions: Actions) -> None:
        session = actions.session
        census = session.census
        title = f"At generation {census.looked_to:,}... (click to stop)" if census.settling else "Run until settled"
        if widgets.button(f"{title}###settle", SETTLE_TIP, -em(2.5), lit=census.settling):
            census.toggle_settling()
        imgui.same_line()
        if widgets.close_button("census"):
            session.show_side(None)
            return
        with session.notices.catching():
            census.keep_up(dragging=imgui.is_any_item_active())
        _summary(session)
        imgui.begin_child("objects")
        self._forget_stale_pictures(session)
        clipper = imgui.ListClipper()
        codes = list(census.objects)
        clipper.begin(len(codes))
        while clipper.step():
            for code in codes[clipper.display_start : clipper.display_end]:
                self._row(session, code)
        imgui.end_child()

    def _forget_stale_pictures(self, session: Session) -> None:
        wanted = session.look, em(PICTURE)
        if session.census.objects is not self._drawn or wanted != self._drawn_for:
            self._drawn, self._drawn_for = session.census.objects, wanted
            for picture in self._pictures.values():
                self._painter.remove_picture(picture)
            self._pictures = {}

    def _row(self, session: Session, code: str) -> None:
        census = session.census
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
            parameters = DEFAULT_MODEL.parameters(rule=rule_text(census.rule))
            pixels = picture_of(objects[0].shape.cells, DEFAULT_MODEL, parameters, session.look, side)
            self._pictures[code] = self._painter.add_picture(pixels)
        canvas = imgui.get_window_draw_list()
        canvas.add_image(imgui.ImTextureRef(self._pictures[code]), corner, corner + imgui.ImVec2(side, side))
        count = f"{len(objects):,}" if number is None else f"{number + 1:,} of {len(objects):,}"
        right = width - imgui.calc_text_size(count).x - em(0.2)
        canvas.add_text(corner + imgui.ImVec2(right, em(0.45)), theme.packed("text"), count)
        canvas.push_clip_rect(corner, corner + imgui.ImVec2(right - em(0.4), side), True)
        place = corner + imgui.ImVec2(side + em(0.6), em(0.45))
        canvas.add_text(place, theme.packed("text"), name_of(code, census.rule))
        remark = "does not come back on its own" if code == UNSETTLED else code
        canvas.add_text(imgui.get_font(), em(0.87), place + imgui.ImVec2(0, em(1.3)), theme.packed("faint"), remark)
        canvas.pop_clip_rect()


def _summary(session: Session) -> None:
    census = session.census
    if census.counting:
        widgets.text(
            f"Counting... {census.percent}%. Ash is far quicker to count than a soup that still boils.", "faint"
        )
    elif session.pacer.trip:
        widgets.text("On the way. The objects are counted on arrival.", "faint")
    elif census.generation is None:
        widgets.text("There is no count. Objects are counted while the world is paused.", "faint")
    else:
        total = sum(len(objects) for code, objects in census.objects.items() if code != UNSETTLED)
        words = f"{counted(total, 'object')} at generation {census.generation:,}."
        widgets.text(
            words if census.is_fresh else f"{words} Pause to count again.", "text" if census.is_fresh else "faint"
        )
