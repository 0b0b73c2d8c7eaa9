"""Life's rule editor: the presets, and one of four views, each drawn in every frame from the running rule."""

from dataclasses import replace

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.state.session import Session
from ferment.app.ui import sliders, theme, widgets
from ferment.core.search_path import Named
from ferment.models.life.rules import hensel
from ferment.models.life.rules.lookup import AnyRule, rule_of, with_table
from ferment.models.life.rules.notation import RULE_NAMES, rule_text
from ferment.models.life.rules.notation.counts import has_letters
from ferment.models.life.rules.rule import (
    LARGER,
    LETTERS,
    LONGEST_RANGE,
    MAX_STATES,
    Neighbourhood,
    Rule,
    arrangements,
    by_count,
    intervals,
)
from ferment.models.life.rules.tables.finding import built_in_tables
from ferment.models.life.rules.tables.table import Table
from ferment.util.errors import FermentError, printable

B0_NOTE = "Under B0 empty space turns on. While Calm is on (Look tab), the grid shows the cells that differ from it."
TIPS = {
    "Birth": "A dead cell is born with so many live neighbours.",
    "Survive": "A live cell survives with so many live neighbours.",
    "Range": "How many cells away a neighbour may be.",
    "States": "With more than two, a cell that does not survive fades for a while and blocks births.",
}


class RuleEditor:
    def __init__(self, favourites: list[str]) -> None:
        self._favourites = favourites  # the settings' own list
        self._typed: str | None = None  # while the text is being edited
        self._refusal = ""
        self._rule: AnyRule | None = None  # that the text was typed over
        self._view = ""  # once the user has chosen one, or edited in one

    def draw(self, session: Session) -> None:
        rule = session.simulation.parameters.parsed_rule
        if rule != self._rule:
            self._rule = rule
            self._typed = None
            self._refusal = ""
        chosen = self._preset(session)
        views = _views_of(rule)
        view = self._view if self._view in views else _plainest_view(rule)
        if picked := widgets.segments("rule view", view, {name: name for name in views}):
            view = self._view = picked
        if view == "Text":
            chosen = self._text(session) or chosen
        if isinstance(rule, Table):
            _about_table(rule, session.simulation.parameters.rule)
        elif (edited := self._edit(session, rule, view)) != rule:
            chosen = rule_text(edited)
            self._view = view  # or another view would take its place under the user's hand
        if chosen:
            session.edits.configure(rule=chosen)

    def _edit(self, session: Session, rule: Rule, view: str) -> Rule:
        """Draw all below the choice of view, but the text. Returns the edited rule."""
        if view != "Text":
            rule = {"Sliders": _sliders, "Counts": _counts, "Letters": _letters}[view](rule)
        if rule.background(1):
            widgets.text(B0_NOTE, "faint")
        imgui.spacing()
        tip = "Shows the rules near this one, or random ones, each running a small soup (V)."
        if widgets.button("Explore rules", tip, -0.001, highlighted=session.sidebar.shown == "explorer"):
            session.sidebar.toggle("explorer")
        return _family(rule) if widgets.fold("Neighbours and states") else rule

    def _preset(self, session: Session) -> str | None:
        running = session.simulation.parameters.rule
        starred = {text: f"{icons.ICON_FA_STAR}  {RULE_NAMES.get(text, text)}" for text in self._favourites}
        tables = {name: name for name in built_in_tables()}
        presets = starred | RULE_NAMES | tables | starred  # the favourites come first, and keep their stars
        imgui.set_next_item_width(-0.001)
        preset = widgets.choice("preset", running, presets, presets.get(running) or printable(running))
        widgets.tooltip(f"{printable(running)}\nChoose another rule by its name.")
        if preset:
            self._typed = None
            self._refusal = ""
        return preset

    def _text(self, session: Session) -> str | None:
        """Draw the text field. Returns a new rule's text if one has been entered."""
        simulation = session.simulation
        running = simulation.parameters.rule
        imgui.set_next_item_width(-0.001)
        shown = running if self._typed is None else self._typed
        flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
        entered, typed = imgui.input_text("##rule", shown, flags)
        editing = imgui.is_item_active()
        if not self._refusal:
            widgets.tooltip("A rule such as B36/S23, a name, or a .rule file. Enter applies it.")
        self._typed = typed if editing or self._refusal else None  # a refused text stays, to be mended
        if editing:
            self._refusal = ""
            widgets.text("Enter applies it. Esc leaves it.", "faint")
        if entered and typed != running:
            try:
                rule_of(with_table(typed, simulation.search_path))
                self._view = "Text"
                return typed
            except FermentError as error:
                self._typed = typed
                self._refusal = str(error)
                if "bounds cannot" in self._refusal:
                    self._refusal += " Size and topology are in the World tab."
        if self._refusal:
            widgets.text(self._refusal, "error")
        return None


def _views_of(rule: AnyRule) -> list[str]:
    if isinstance(rule, Table):
        return ["Table", "Text"]
    suits = {"Sliders": True, "Counts": not rule.larger, "Letters": has_letters(rule.by_arrangement()), "Text": True}
    return [name for name in suits if suits[name]]


def _plainest_view(rule: AnyRule) -> str:
    """Return the first view that can show all of a rule."""
    if isinstance(rule, Table):
        return "Table"
    if all(_fits_sliders(rule)):
        return "Sliders"
    return "Text" if rule.larger or rule.arranged else "Counts"


def _about_table(table: Table, name: str) -> None:
    widgets.text(
        f"{table.states} states, and {len(table.trees.inputs) - 1} neighbours. The toolbar has a brush for each state."
    )
    if isinstance(name, Named) and name.path:
        widgets.text(f"Saving {name.path} reloads it.", "faint")


def reshaped(rule: Rule, neighbourhood: Neighbourhood, reach: int) -> Rule:
    """The nearest rule on another neighbourhood: counts keep their share of it, or are dropped if it has fewer."""
    rule = rule.by_count()
    larger = neighbourhood in LARGER
    blank = Rule(frozenset(), frozenset(), neighbourhood, rule.states, reach if larger else 1, rule.centre and larger)
    scale = blank.most / max(1, rule.most) if larger and rule.larger else 1

    def fitted(counts: frozenset[int]) -> frozenset[int]:
        scaled: set[int] = set()
        for first, last in intervals(counts):
            least = 1 if first else 0  # shrinking must not bring in B0
            start = max(round(first * scale), least)
            scaled.update(range(start, max(start, round(last * scale)) + 1))
        return frozenset(count for count in scaled if count <= blank.most)

    return replace(blank, birth=fitted(rule.birth), survival=fitted(rule.survival))


def _family(rule: Rule) -> Rule:
    widgets.label("Neighbours")
    kinds: dict[Neighbourhood | None, str] = {
        kind: kind.value for kind in Neighbourhood if kind is not Neighbourhood.WEIGHTED
    }
    arranged = f"{rule.neighbourhood.value}, by arrangement" if rule.arranged else ""
    other = f"Larger: {rule.weights.name}" if rule.weights else arranged
    if picked := widgets.choice("neighbourhood", None if rule.arranged else rule.neighbourhood, kinds, other):
        rule = reshaped(rule, picked, rule.range)
    if rule.weights:  # its range and its states' weights are spelt out in the text
        if rule.weights.of_states:
            return rule
    elif rule.larger and (
        reach := sliders.labelled("Range", rule.range, 1, LONGEST_RANGE, TIPS["Range"], logarithmic=True)
    ):
        rule = reshaped(rule, rule.neighbourhood, reach)
    states = sliders.labelled("States", rule.states, 2, MAX_STATES, TIPS["States"], logarithmic=True)
    return replace(rule, states=states) if states else rule


def _interval(title: str, counts: frozenset[int], most: int, exact: bool) -> frozenset[int] | None:
    low, high = min(counts, default=0), max(counts, default=0)
    new_low = sliders.labelled(f"{title} from", low, 0, most, TIPS[title], known=exact)
    new_high = sliders.labelled(f"{title} to", high, 0, most, TIPS[title], known=exact)
    if new_low is not None:
        return frozenset(range(new_low, max(new_low, high) + 1))
    return None if new_high is None else frozenset(range(min(new_high, low), new_high + 1))


def _with_counts(rule: Rule, part: str, counts: frozenset[int] | None) -> Rule:
    if counts is None:
        return rule
    chosen = arrangements(counts, rule.neighbourhood) if rule.arranged else counts
    return replace(rule, birth=chosen) if part == "birth" else replace(rule, survival=chosen)


def _fits_sliders(rule: Rule) -> tuple[bool, bool]:
    """Return whether the sliders can express a rule's births, and its survivals."""
    counted = rule.by_count()
    plain = counted.by_arrangement() if rule.arranged else rule
    birth_fits = len(intervals(counted.birth) if rule.larger else counted.birth) == 1 and plain.birth == rule.birth
    return birth_fits, len(intervals(counted.survival)) == 1 and plain.survival == rule.survival


def _sliders(rule: Rule) -> Rule:
    counted = rule.by_count()
    birth_fits, survival_fits = _fits_sliders(rule)
    if rule.larger:
        rule = _with_counts(rule, "birth", _interval("Birth", counted.birth, rule.most, birth_fits))
    elif (
        birth := sliders.labelled("Birth", min(counted.birth, default=0), 0, rule.most, TIPS["Birth"], known=birth_fits)
    ) is not None:
        rule = _with_counts(rule, "birth", frozenset({birth}))
    rule = _with_counts(rule, "survival", _interval("Survive", counted.survival, rule.most, survival_fits))
    faults = []
    if not birth_fits:
        faults.append("birth is not one range" if rule.larger else "birth is not one value")
    if not survival_fits:
        faults.append("survival is not one range")
    if faults:
        reason = " and ".join(faults)
        widgets.text(f"The sliders cannot express this rule: {reason}. Moving one replaces that part.", "faint")
    if rule.larger and not rule.fixes_centre and widgets.switch("Count the cell itself", rule.centre)[0]:
        rule = rule.counting_centre(not rule.centre)
    return rule


def _counts(rule: Rule) -> Rule:
    """Draw a row of numbers for birth and one for survival, which a click switches. Returns the edited rule."""
    sets = {"B": rule.birth, "S": rule.survival}
    for letter, chosen in sets.items():
        imgui.text_disabled("Neighbours for a birth" if letter == "B" else "Neighbours to survive")
        every = [by_count(rule.neighbourhood)[n] if rule.arranged else frozenset({n}) for n in range(rule.most + 1)]
        gap = widgets.em(0.15)
        width = (imgui.get_content_region_avail().x - gap * rule.most) / len(every)
        imgui.push_style_var(imgui.StyleVar_.frame_padding, imgui.ImVec2(0, imgui.get_style().frame_padding.y))
        for count, members in enumerate(every):
            if count:
                imgui.same_line(0, gap)
            is_partial = bool(members & chosen) and not members <= chosen
            fate = "dead cell is born" if letter == "B" else "live cell survives"
            tip = f"A {fate} with {count} live neighbours{', in some arrangements' * is_partial}."
            label = f"{count}{'*' * is_partial}###{letter}{count}"
            if widgets.button(label, tip, width, highlighted=bool(members & chosen)):
                sets[letter] = chosen - members if members <= chosen else chosen | members
        imgui.pop_style_var()
    return replace(rule, birth=sets["B"], survival=sets["S"])


def _letters(rule: Rule) -> Rule:
    """Draw each arrangement of neighbours as a picture that can be switched on and off. Returns the edited rule."""
    arranged = rule.by_arrangement()
    sets = {"B": arranged.birth, "S": arranged.survival}
    side = widgets.em(2)
    across = max(1, int((imgui.get_content_region_avail().x - widgets.em(1.5)) // (side + widgets.em(0.25))))
    for part, chosen in sets.items():
        for count in range(1, rule.most):
            imgui.text_disabled(f"{part}{count}")
            for number, (letter, masks) in enumerate(LETTERS[rule.neighbourhood][count].items()):
                if number and not number % across:
                    widgets.start_row()
                imgui.same_line(widgets.em(1.7) + number % across * (side + widgets.em(0.25)))
                if _arrangement(f"{part}{count}{letter}", min(masks), masks <= chosen, side):
                    sets[part] = chosen ^ masks
    edited = replace(arranged, birth=sets["B"], survival=sets["S"])
    return rule if edited == arranged else edited


def _arrangement(name: str, mask: int, on: bool, side: float) -> bool:
    corner = imgui.get_cursor_screen_pos()
    dot = (side - 2) // 3
    pressed = imgui.invisible_button(name, imgui.ImVec2(side, side))
    widgets.tooltip(name)
    draw_list = imgui.get_window_draw_list()
    back, front = map(theme.packed, ("chosen", "text") if on else ("control", "faint"))
    draw_list.add_rect_filled(corner, corner + imgui.ImVec2(3 * dot + 1, 3 * dot + 1), back)
    for bit, (dx, dy) in enumerate(hensel.AROUND):
        if mask >> bit & 1:
            first = corner + imgui.ImVec2((dx + 1) * dot + 1, (dy + 1) * dot + 1)
            draw_list.add_rect_filled(first, first + imgui.ImVec2(dot - 1, dot - 1), front, dot / 4)
    imgui.push_font(None, imgui.get_style().font_size_base * 0.8)
    letter = imgui.calc_text_size(name[-1])
    draw_list.add_text(
        corner + imgui.ImVec2(3 * dot + 1 - letter.x, 3 * dot - letter.y) / 2, theme.packed("text"), name[-1]
    )
    imgui.pop_font()
    return pressed
