"""Life's rule editor: text, sliders and checkboxes, each drawn in every frame from the one running rule."""

from dataclasses import replace

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from ferment.app.state.session import Session
from ferment.app.ui import theme, widgets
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
from ferment.util.errors import FermentError

B0_NOTE = "Under B0 empty space turns on. While Calm is on (Look tab), the grid shows the cells that differ from it."
ARRANGEMENTS_ACROSS = 7


class RuleEditor:
    def __init__(self, favourites: list[str]) -> None:
        self._favourites = favourites  # the settings' own list
        self._typed: str | None = None  # while the text is being edited
        self._refusal = ""
        self._rule: AnyRule | None = None  # that the text was typed over

    def draw(self, session: Session) -> None:
        rule = session.simulation.parameters.parsed_rule
        if rule != self._rule:
            self._rule = rule
            self._typed = None
            self._refusal = ""
        chosen = self._text(session)
        if isinstance(rule, Table):
            _about_table(rule, session.simulation.parameters.rule)
        else:
            tip = "Shows the rules near this one, or random ones, each running a small soup (V)."
            if widgets.button("Explore rules", tip, -0.001, highlighted=session.sidebar.shown == "explorer"):
                session.sidebar.toggle("explorer")
            edited = rule
            for view in (_family, _sliders, _checkboxes, _letters):
                edited = view(edited)
            if edited != rule:
                chosen = rule_text(edited)
        if chosen:
            session.edits.configure(rule=chosen)

    def _text(self, session: Session) -> str | None:
        """Draw the presets and the text field. Returns a new rule's text if one has been picked or entered."""
        simulation = session.simulation
        running = simulation.parameters.rule
        widgets.label("Preset")
        starred = {text: f"{icons.ICON_FA_STAR}  {RULE_NAMES.get(text, text)}" for text in self._favourites}
        tables = {name: name for name in built_in_tables()}
        # The favourites come first, and keep their stars.
        preset = widgets.choice("preset", running, starred | RULE_NAMES | tables | starred, "Custom")
        widgets.label("Rule")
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
                return typed
            except FermentError as error:
                self._typed = typed
                self._refusal = str(error)
                if "bounds cannot" in self._refusal:
                    self._refusal += " Size and topology are in the World tab."
        if self._refusal:
            widgets.text(self._refusal, "error")
        elif simulation.parameters.parsed_rule.background(1):
            widgets.text(B0_NOTE, "faint")
        if preset:
            self._typed = None
            self._refusal = ""
        return preset


def _about_table(table: Table, name: str) -> None:
    imgui.separator_text("Rule table")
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
    other = f"Larger: {rule.weights.name}" if rule.weights else f"{rule.neighbourhood.value}, by arrangement"
    if picked := widgets.choice("neighbourhood", None if rule.arranged else rule.neighbourhood, kinds, other):
        rule = reshaped(rule, picked, rule.range)
    if rule.weights:  # its range and its states' weights are spelt out in the text
        if rule.weights.of_states:
            return rule
    elif rule.larger and (reach := _slider("Range", rule.range, 1, LONGEST_RANGE, logarithmic=True)):
        rule = reshaped(rule, rule.neighbourhood, reach)
    states = _slider("States", rule.states, 2, MAX_STATES, logarithmic=True)
    widgets.tooltip("With more than two, a cell that does not survive fades for a while and blocks births.")
    return replace(rule, states=states) if states else rule


def _slider(title: str, value: int, least: int, most: int, exact: bool = True, logarithmic: bool = False) -> int | None:
    widgets.label(title)
    changed, value = widgets.slider(f"##{title}", value, least, most, "%d" if exact else "–", logarithmic=logarithmic)
    return value if changed or (imgui.is_item_activated() and not exact) else None


def _interval(title: str, counts: frozenset[int], most: int, exact: bool) -> frozenset[int] | None:
    low, high = min(counts, default=0), max(counts, default=0)
    new_low = _slider(f"{title} from", low, 0, most, exact)
    new_high = _slider(f"{title} to", high, 0, most, exact)
    if new_low is not None:
        return frozenset(range(new_low, max(new_low, high) + 1))
    return None if new_high is None else frozenset(range(min(new_high, low), new_high + 1))


def _with_counts(rule: Rule, part: str, counts: frozenset[int] | None) -> Rule:
    if counts is None:
        return rule
    chosen = arrangements(counts, rule.neighbourhood) if rule.arranged else counts
    return replace(rule, birth=chosen) if part == "birth" else replace(rule, survival=chosen)


def _sliders(rule: Rule) -> Rule:
    imgui.separator_text("Sliders")
    counted = rule.by_count()
    plain = counted.by_arrangement() if rule.arranged else rule
    birth_fits = len(intervals(counted.birth) if rule.larger else counted.birth) == 1 and plain.birth == rule.birth
    survival_fits = len(intervals(counted.survival)) == 1 and plain.survival == rule.survival
    if rule.larger:
        rule = _with_counts(rule, "birth", _interval("Birth", counted.birth, rule.most, birth_fits))
    elif (birth := _slider("Birth", min(counted.birth, default=0), 0, rule.most, birth_fits)) is not None:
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
    if rule.larger and not rule.fixes_centre and imgui.checkbox("Count the cell itself", rule.centre)[0]:
        rule = rule.counting_centre(not rule.centre)
    return rule


def _checkboxes(rule: Rule) -> Rule:
    if rule.larger:
        return rule
    imgui.separator_text("Neighbour counts")
    sets = {"B": rule.birth, "S": rule.survival}
    left = imgui.get_cursor_pos_x() + widgets.em(1.1)
    step = imgui.get_frame_height() + widgets.em(0.3)
    for count in range(rule.most + 1):
        imgui.set_cursor_pos_x(left + count * step + widgets.em(0.5))
        imgui.text_disabled(str(count))
        imgui.same_line()
    imgui.new_line()
    for letter, chosen in sets.items():
        imgui.align_text_to_frame_padding()
        imgui.text_disabled(letter)
        for count in range(rule.most + 1):
            imgui.same_line(left + count * step)
            every = by_count(rule.neighbourhood)[count] if rule.arranged else frozenset({count})
            if _three_way_checkbox(f"##{letter}{count}", some=bool(every & chosen), whole=every <= chosen):
                sets[letter] = chosen - every if every <= chosen else chosen | every
            fate = "dead cell is born" if letter == "B" else "live cell survives"
            widgets.tooltip(f"A {fate} with {count} live neighbours.")
    return replace(rule, birth=sets["B"], survival=sets["S"])


def _three_way_checkbox(label: str, *, some: bool, whole: bool) -> bool:
    """Draw a checkbox that may be partly set, and return whether it was clicked. ImGui shows that state as a square."""
    flags = (0b01 if some else 0) | (0b10 if whole else 0)
    return imgui.checkbox_flags(label, flags, 0b11)[0]


def _letters(rule: Rule) -> Rule:
    """Draw each arrangement of neighbours as a picture that can be switched on and off. Returns the edited rule."""
    arranged = rule.by_arrangement()
    if not has_letters(arranged):
        return rule
    if not imgui.collapsing_header("Arrangements (letters)" if rule.hexagonal else "Arrangements (Hensel letters)"):
        return rule
    sets = {"B": arranged.birth, "S": arranged.survival}
    side = widgets.em(2)
    for part, chosen in sets.items():
        for count in range(1, rule.most):
            imgui.text_disabled(f"{part}{count}")
            for number, (letter, masks) in enumerate(LETTERS[rule.neighbourhood][count].items()):
                if number == ARRANGEMENTS_ACROSS:
                    widgets.start_row()
                imgui.same_line(widgets.em(1.7) + number % ARRANGEMENTS_ACROSS * (side + widgets.em(0.25)))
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
