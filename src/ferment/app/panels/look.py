"""Theme, palette, effects, text size and which panels are shown."""

from dataclasses import replace

from imgui_bundle import imgui

from ferment.app.input.actions import Actions
from ferment.app.state.settings import TEXT_SIZES
from ferment.app.ui import widgets
from ferment.core.simulation.simulation import Simulation
from ferment.view.palette import PALETTES, THEMES, Look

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
    widgets.label("Theme")
    if picked := widgets.segments("theme", session.look.theme, {name: name.capitalize() for name in THEMES}):
        session.look = replace(session.look, theme=picked)
    if len(palettes := palettes_for(session.simulation, session.look)) > 1:
        widgets.label("Palette")
        if picked := widgets.choice("palette", session.look.palette, palettes):
            session.look = replace(session.look, palette=picked)
    for name in effects_for(session.simulation, session.look):
        title, tip = EFFECTS[name]
        changed, on = widgets.switch(title, getattr(session.look, name))
        widgets.tooltip(tip)
        if changed:
            session.look = replace(session.look, **{name: on})  # type: ignore[arg-type]
    imgui.separator_text("Window")
    widgets.label("Text size")
    sizes = {size: f"{size:.0%}" for size in TEXT_SIZES}
    if size := widgets.choice("text size", settings.text_size, sizes, f"{settings.text_size:.0%}"):
        actions.set_text_size(size)
    widgets.tooltip("Ctrl with +, - or 0")
    if widgets.switch("Full screen (F11)", actions.window.is_full_screen)[0]:
        actions.window.toggle_full_screen()
    _, settings.minimap = widgets.switch("Minimap, when zoomed in", settings.minimap)
    _, settings.show_statistics = widgets.switch("Statistics", settings.show_statistics)
    _, settings.caption = widgets.switch("Caption, when panels are hidden", settings.caption)
    widgets.tooltip("Tab hides the panels. The title, the generation and the legend can stay.")


def effects_for(simulation: Simulation, look: Look) -> list[str]:
    """Return the effects that would change this world's picture."""
    model, parameters = simulation.model, simulation.parameters
    has_ground = not model.appearance.paints_every_cell(look.view_of(simulation))
    applies = {
        "glow": has_ground,
        "trails": has_ground,
        "contrast": model.appearance.needs_contrast,
        "hexagons": model.appearance.is_hexagonal(parameters),
        "calm": model.background(parameters, 1),
    }
    return [name for name in EFFECTS if applies[name]]


def palettes_for(simulation: Simulation, look: Look) -> dict[str, str]:
    """Return the titles of the palettes that give this world different colours. Of those alike, one stands for all."""
    view = look.view_of(simulation)
    alike: dict[object, list[str]] = {}
    for name in PALETTES:
        inks = replace(look, palette=name).inks_of(simulation)
        ramp = view.scale.colours(inks).tobytes() if view.scale else None
        alike.setdefault((ramp, *(inks[swatch.ink] for swatch in view.swatches)), []).append(name)
    return {
        look.palette if look.palette in names else names[0]: "Standard" if names[1:] else names[0].capitalize()
        for names in alike.values()
    }
