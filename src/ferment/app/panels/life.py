"""Life's rule editor: text, sliders and checkboxes, each drawn afresh from the one running rule."""

from dataclasses import replace

from imgui_bundle import imgui

from ferment.app import widgets
from ferment.app.session import Session
from ferment.core.errors import FermentError
from ferment.models.life.notation import NAMED_RULES, parse_rule, rule_text
from ferment.models.life.rule import Neighbourhood, Rule


def interval(counts: frozenset[int]) -> tuple[int, int] | None:
    """The ends of a set of counts, if it has no gaps."""
    return (min(counts), max(counts)) if counts and len(counts) == max(counts) - min(counts) + 1 else None


class RuleEditor:
    def __init__(self) -> None:
        self._typed: str | None = None  # while the text is being edited
        self._refusal = ""

    def draw(self, session: Session) -> None:
        rule: Rule = session.simulation.parameters.parsed_rule
        edited = rule
        for view in (self._text, _neighbourhood, _sliders, _checkboxes):
            edited = view(edited)
        if edited != rule:
            self._refusal = ""
            session.configure(rule=rule_text(edited))

    def _text(self, rule: Rule) -> Rule:
        widgets.label("Preset")
        preset = widgets.choice("preset", rule_text(rule), {text: name for name, text in NAMED_RULES.items()}, "Custom")
        widgets.label("Rule")
        shown = rule_text(rule) if self._typed is None else self._typed
        flags = imgui.InputTextFlags_.enter_returns_true | imgui.InputTextFlags_.auto_select_all
        entered, typed = imgui.input_text("##rule", shown, flags)
        editing = imgui.is_item_active()
        widgets.tooltip("A rule such as B36/S23, or a name. Enter applies it.")
        self._typed = typed if editing else None
        if editing:
            self._refusal = ""
            widgets.text("Enter applies it. Esc leaves it.", "faint")
        if entered:
            try:
                return parse_rule(typed)
            except FermentError as error:
                self._refusal = str(error)
        if self._refusal:
            widgets.text(self._refusal, "error")
        return parse_rule(preset) if preset else rule


def _neighbourhood(rule: Rule) -> Rule:
    widgets.label("Neighbours")
    picked = widgets.choice("neighbourhood", rule.neighbourhood, {kind: kind.value for kind in Neighbourhood})
    if picked is None:
        return rule
    possible = frozenset(range(replace(rule, neighbourhood=picked).most + 1))
    return Rule(rule.birth & possible, rule.survival & possible, picked)


def _slider(title: str, value: int, most: int, exact: bool) -> int | None:
    widgets.label(title)
    changed, value = imgui.slider_int(f"##{title}", value, 0, most, "%d" if exact else "–", widgets.CLAMPED)
    return value if changed or (imgui.is_item_activated() and not exact) else None


def _sliders(rule: Rule) -> Rule:
    imgui.separator_text("Sliders")
    one_birth, one_range = len(rule.birth) == 1, interval(rule.survival) is not None
    low, high = min(rule.survival, default=0), max(rule.survival, default=0)
    if (birth := _slider("Birth", min(rule.birth, default=0), rule.most, one_birth)) is not None:
        rule = replace(rule, birth=frozenset({birth}))
    if (moved := _slider("Survive from", low, rule.most, one_range)) is not None:
        rule = replace(rule, survival=frozenset(range(moved, max(moved, high) + 1)))
    if (moved := _slider("Survive to", high, rule.most, one_range)) is not None:
        rule = replace(rule, survival=frozenset(range(min(moved, low), moved + 1)))
    faults = ["birth is not one value"] * (not one_birth) + ["survival is not one range"] * (not one_range)
    if faults:
        reason = " and ".join(faults)
        widgets.text(f"The sliders cannot express this rule: {reason}. Moving one replaces that part.", "warning")
    return rule


def _checkboxes(rule: Rule) -> Rule:
    imgui.separator_text("Neighbour counts")
    sets = {"B": set(rule.birth), "S": set(rule.survival)}
    left, step = imgui.get_cursor_pos_x() + widgets.em(1.1), imgui.get_frame_height() + widgets.em(0.3)
    for count in range(rule.most + 1):
        imgui.set_cursor_pos_x(left + count * step + widgets.em(0.5))
        imgui.text_disabled(str(count))
        imgui.same_line()
    imgui.new_line()
    for letter, counts in sets.items():
        imgui.align_text_to_frame_padding()
        imgui.text_disabled(letter)
        for count in range(rule.most + 1):
            imgui.same_line(left + count * step)
            if imgui.checkbox(f"##{letter}{count}", count in counts)[0]:
                counts ^= {count}
            fate = "dead cell is born" if letter == "B" else "live cell survives"
            widgets.tooltip(f"A {fate} with {count} live neighbours.")
    return replace(rule, birth=frozenset(sets["B"]), survival=frozenset(sets["S"]))
