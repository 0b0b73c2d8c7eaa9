"""The rule explorer's panel: rows of small live worlds, beside the grid. A click runs that rule."""

from functools import lru_cache
from typing import get_args

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.life.explorer import SIDE, TRIAL_GENERATIONS, RuleCandidate, RuleExplorer, RuleSet
from ferment.app.life.favourites import set_favourite
from ferment.app.platform.imgui_renderer import ImguiRenderer
from ferment.app.state.session import Session
from ferment.app.state.settings import Settings
from ferment.app.state.sidebar import SidePanel
from ferment.app.ui import theme, widgets
from ferment.app.ui.widgets import em
from ferment.core.model.base import Capability
from ferment.geometry.grid import Cells
from ferment.models import MODELS
from ferment.models.life.rules.notation import RULE_NAMES, parse_rule
from ferment.view.palette import Look

PICTURE = 6.9  # in font heights
ACROSS = 16  # worlds in a row of the texture
TIPS: dict[RuleSet, str] = {
    "Neighbours": "Rules one change away from the running one",
    "Random": "Random rules of the running one's family. Click again for others.",
    "Favourites": "The rules that you have starred",
}
HEADINGS = {"settles": "These settle", "boils": "These boil", "dies": "These all but die, or fill the grid"}


@lru_cache(maxsize=16)
def _inks(look: Look, states: int) -> np.ndarray:
    """Return an RGBA colour for each state."""
    empty, high, middle, low = (look.inks(MODELS["life"])[name] for name in ("empty", "high", "middle", "low"))
    colours = np.vstack([empty, high, np.linspace(middle, low, states - 2)])
    return np.column_stack([255 * colours, np.full(states, 255)]).round().astype(np.uint8)


class ExplorerPanel(SidePanel):
    needs = Capability.RULE_EXPLORER
    width = 32.5

    def __init__(self, session: Session, renderer: ImguiRenderer, settings: Settings) -> None:
        self.explorer = RuleExplorer(session.timeline, session.starts, session.jobs, settings.favourites)
        self._session = session
        self._settings = settings
        self._renderer = renderer
        self._picture: int | None = None
        self._painted: tuple[list[Cells], Look] | None = None

    @property
    def animating(self) -> bool:
        return bool(self.explorer.candidates)

    def on_close(self) -> None:
        self.explorer.close()

    def draw(self) -> None:
        session = self._session
        explorer = self.explorer
        for choice in get_args(RuleSet):
            if widgets.button(f"{choice}##explorer", TIPS[choice], highlighted=choice == explorer.choice):
                explorer.choose(choice)
            imgui.same_line(0, em(0.25))
        if widgets.close_button("explorer"):
            session.sidebar.show(None)
            return
        with session.notices.catching("explorer"):
            explorer.update()
        if explorer.evaluating:
            widgets.text("Trying them out...", "faint")
        elif explorer.candidates:
            widgets.text("Click one to run its rule. Ctrl+Z takes it back, and Ctrl+N makes a new soup.", "faint")
        else:
            widgets.text("There are none yet. Click the star on a rule to keep it here.", "faint")
        imgui.begin_child("worlds")
        if explorer.candidates:
            self._paint(explorer, session.look)
            self._tiles()
        imgui.end_child()

    def _paint(self, explorer: RuleExplorer, look: Look) -> None:
        if self._painted and self._painted[0] is explorer.cells and self._painted[1] == look:
            return
        self._painted = explorer.cells, look
        side = len(explorer.cells[0])
        pixels = np.zeros((-(-len(explorer.cells) // ACROSS), side, ACROSS, side, 4), np.uint8)
        for number, (cells, candidate) in enumerate(zip(explorer.cells, explorer.candidates, strict=True)):
            pixels[number // ACROSS, :, number % ACROSS] = _inks(look, parse_rule(candidate.rule).states)[cells]
        if self._picture:
            self._renderer.remove_picture(self._picture)
        self._picture = self._renderer.add_picture(pixels.reshape(-1, ACROSS * side, 4), sharp=True)

    def _tiles(self) -> None:
        explorer = self.explorer
        side = max(1, round(em(PICTURE) / SIDE)) * SIDE  # so that all cells come out the same size
        gap = imgui.get_style().item_spacing.x
        columns = max(1, int((imgui.get_content_region_avail().x + gap) // (side + gap)))
        behaviour = "lively"
        place = 0
        for number, candidate in enumerate(explorer.candidates):
            is_running_rule = number == 0 and explorer.choice == "Neighbours"
            if candidate.behaviour != behaviour and not is_running_rule:
                behaviour = candidate.behaviour
                imgui.separator_text(HEADINGS.get(behaviour, ""))
                place = 0
            if place % columns:
                imgui.same_line()
            place += 1
            with self._session.notices.catching():
                self._tile(number, candidate, side)

    def _tile(self, number: int, candidate: RuleCandidate, side: int) -> None:
        session = self._session
        rule = candidate.rule
        corner = imgui.get_cursor_screen_pos()
        end = corner + imgui.ImVec2(side, side)
        imgui.begin_group()
        picked = imgui.invisible_button(f"rule {rule}", imgui.ImVec2(side, side))
        hovered = imgui.is_item_hovered()
        called = f"{RULE_NAMES[rule]}\n" if rule in RULE_NAMES else ""
        widgets.tooltip(
            f"{called}{rule}\nAfter {TRIAL_GENERATIONS} generations {candidate.activity:.1%} of a soup was changing."
        )
        draw_list = imgui.get_window_draw_list()
        rows = -(-len(self.explorer.cells) // ACROSS)
        share = imgui.ImVec2(1 / ACROSS, 1 / rows)
        first = imgui.ImVec2(number % ACROSS, number // ACROSS) * share
        assert self._picture
        draw_list.add_image(imgui.ImTextureRef(self._picture), corner, end, first, first + share)
        running = rule == session.simulation.parameters.rule
        if running or hovered:
            inset = imgui.ImVec2(1, 1)
            draw_list.add_rect(corner + inset, end - inset, theme.packed("marker" if running else "text"), thickness=2)
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - em(0.3))
        starred = self._caption(rule, side, is_favourite=rule in self.explorer.favourites, running=running)
        imgui.end_group()
        if picked and not running:
            session.edits.end_gesture()
            session.edits.configure(rule=rule)
        if starred:
            set_favourite(self._settings, rule, rule not in self._settings.favourites)

    def _caption(self, rule: str, width: int, *, is_favourite: bool, running: bool) -> bool:
        """Draw a rule's name and its star. Returns whether the star was clicked."""
        star = em(1.1)
        corner = imgui.get_cursor_screen_pos()
        draw_list = imgui.get_window_draw_list()
        words = _fitted(RULE_NAMES.get(rule, rule), (width - star) / 0.87)
        draw_list.add_text(imgui.get_font(), em(0.87), corner, theme.packed("text" if running else "faint"), words)
        imgui.dummy(imgui.ImVec2(width - star, em(1.2)))
        imgui.same_line(0, 0)
        place = imgui.get_cursor_screen_pos()
        pressed = imgui.invisible_button(f"star {rule}", imgui.ImVec2(star, em(1.2)))
        widgets.tooltip("No longer a favourite" if is_favourite else "Keep it as a favourite")
        plain = theme.packed("text") if imgui.is_item_hovered() else theme.packed("faint", 0.4)
        draw_list.add_text(place, theme.packed("warning") if is_favourite else plain, icons.ICON_FA_STAR)
        return pressed


def _fitted(words: str, width: float) -> str:
    """Shorten a rule's text to a width.

    Larger than Life keeps only its intervals, and what is still too long is cut.
    """
    if words.startswith("R") and ",S" in words:
        words = words[words.index(",S") + 1 :].rpartition(",N")[0].replace("..", "-")
    if imgui.calc_text_size(words).x <= width:
        return words
    while words and imgui.calc_text_size(words + "...").x > width:
        words = words[: min(len(words) - 1, 40)]
    return words + "..."
