"""Theme, palette, effects and which panels are shown."""

from dataclasses import replace

from imgui_bundle import imgui

from ferment.app.panels import widgets
from ferment.app.state.session import Session
from ferment.app.state.settings import Settings
from ferment.view.palette import PALETTES, THEMES

EFFECTS = {
    "glow": ("Glow", "A soft light around the cells (view/glow.frag)."),
    "trails": ("Trails", "Cells fade away instead of vanishing (view/trails.frag)."),
    "calm": ("Calm B0 rules", "Draws a rule whose empty space flashes as if it did not."),
}


def draw(session: Session, settings: Settings) -> None:
    imgui.separator_text("Colours")
    widgets.label("Theme")
    if picked := widgets.choice("theme", session.look.theme, {name: name.capitalize() for name in THEMES}):
        session.look = replace(session.look, theme=picked)
    widgets.label("Palette")
    if picked := widgets.choice("palette", session.look.palette, {name: name.capitalize() for name in PALETTES}):
        session.look = replace(session.look, palette=picked)
    imgui.separator_text("Effects")
    for name, (title, tip) in EFFECTS.items():
        changed, on = imgui.checkbox(title, getattr(session.look, name))
        widgets.tooltip(tip)
        if changed:
            session.look = replace(session.look, **{name: on})  # type: ignore[arg-type]
    imgui.separator_text("Panels")
    _, settings.minimap = imgui.checkbox("Minimap, when zoomed in", settings.minimap)
    _, settings.show_statistics = imgui.checkbox("Statistics", settings.show_statistics)
    widgets.text("Drag a panel's inner edge to widen it. Tab hides them all.", "faint")
