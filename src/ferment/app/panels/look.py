"""Theme, palette, effects, text size and which panels are shown."""

from dataclasses import replace

from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.state.settings import TEXT_SIZES
from ferment.app.ui import widgets
from ferment.view.palette import PALETTES, THEMES

EFFECTS = {
    "glow": ("Glow", "A soft light around the cells (view/glow.frag)."),
    "trails": ("Trails", "Cells fade away instead of vanishing (view/trails.frag)."),
    "contrast": ("Contrast from afar", "Brings out where a soup is denser than usual (view/contrast.frag)."),
    "hexagons": ("Hexagons", "Draws a rule with six neighbours on hexagons."),
    "calm": ("Calm B0 rules", "Draws a rule whose empty space flashes as if it did not."),
}


def draw(actions: Actions) -> None:
    session = actions.session
    settings = actions.settings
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
    imgui.separator_text("Window")
    widgets.label("Text size")
    sizes = {size: f"{size:.0%}" for size in TEXT_SIZES}
    if size := widgets.choice("text size", settings.text_size, sizes, f"{settings.text_size:.0%}"):
        actions.set_text_size(size)
    widgets.tooltip("Ctrl with +, - or 0")
    if imgui.checkbox("Full screen (F11)", actions.window.is_full_screen)[0]:
        actions.toggle_full_screen()
    _, settings.minimap = imgui.checkbox("Minimap, when zoomed in", settings.minimap)
    _, settings.show_statistics = imgui.checkbox("Statistics", settings.show_statistics)
    _, settings.caption = imgui.checkbox("Generation and legend, when hidden", settings.caption)
    widgets.text("Drag a panel's inner edge to widen it. Tab hides them all.", "faint")
