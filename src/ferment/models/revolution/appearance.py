"""Revolution's story, colours, legend, brushes and plots."""

from ferment.core.model.appearance import Appearance, Brush, Ink, Plot, Swatch, View
from ferment.core.model.colour_maps import Scale
from ferment.models.revolution.fields import FIELDS
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.models.revolution.terms import Kind

STORY = """\
RED is organised power. Nine in a 3×3 block are legitimate: they advance, strike and rebuild. Loose RED decays.

WHITE is the many. One can do nothing, and fear of the RED in view keeps a crowd still until it has enough allies.

Each WHITE that falls spawns new cells, some WHITE and some NEUTRAL. NEUTRAL joins whoever surrounds it.

Conflict raises stress, which makes WHITE bolder and RED quicker. Either side can win.

The numbers are illustrative, not fitted to real events."""
CARRIED_COLOURS = "bids:viridis"  # whose foot shows on either ground, as a cell with no energy must

# On a light ground WHITE is drawn in dark ink, as in a print. The kinds differ in brightness in every palette.
INKS = {
    "strong": Ink(dark="ff4438", light="d92016"),
    "weak": Ink(dark="8c1f2b", light="f7b0a6"),
    "bright": Ink(dark="ffffff", light="10151c"),
    "dim": Ink(dark="a3aec3", light="3f4b60"),
    "neutral": Ink(dark="34767f", light="3d9ea6"),
    "flash": Ink(dark="ffd84a", light="f0a800"),
    "trail": Ink(dark="3f7fe8", light="6fa2f2"),
}
PALETTE_INKS = {
    "colour-safe": {
        "strong": Ink(dark="e06c00", light="b85000"),
        "weak": Ink(dark="6b3a10", light="f2c78a"),
        "dim": Ink(dark="b0b7c3", light="414855"),
        "neutral": Ink(dark="1c6ca8", light="3f9fdb"),
        "flash": Ink(dark="f0e442", light="d9c400"),
    }
}


class RevolutionAppearance(Appearance[RevolutionParameters]):
    story = STORY
    primer = "RED is organised power. WHITE is the many, who fear it and can act only together."
    hint = "Watch the crowds around RED: once they turn bold, they attack."
    speed = 20  # a regime falls in some 50 steps, and each line of the narration needs time to be read
    featured = ("fear_factor", "move_chance", "spawn_chance", "tension_gain")
    inks = INKS
    palette_inks = PALETTE_INKS
    state_inks = ("empty", "strong", "bright", "neutral")
    plots = (
        Plot("RED", {"red": "strong"}),  # it is often too few to read beside the crowd
        Plot("Populations", {"red": "strong", "white": "bright", "neutral": "neutral"}),
        Plot("Tension and stress", {"tension": "dim", "stress": "flash"}, noisy=("tension",)),
        Plot("WHITE's courage", {"bold": "bright", "afraid": "neutral"}, minor=True),
    )

    def sentence_under(self, parameters: RevolutionParameters) -> str:
        return "A few hold power over many, and either side can win."

    def paints_every_cell(self, view: View) -> bool:
        return False

    def legend(self, parameters: RevolutionParameters) -> list[Swatch]:
        return [
            Swatch("legitimate RED", "strong"),
            Swatch("loose RED", "weak"),
            Swatch("bold WHITE", "bright"),
            Swatch("afraid WHITE", "dim"),
            Swatch("NEUTRAL", "neutral"),
            Swatch("eliminated", "flash"),
        ]

    def views(self, parameters: RevolutionParameters) -> list[View]:
        in_view = (2 * parameters.fear_radius + 1) ** 2
        full_fear = round(parameters.max_fear / parameters.fear_factor) if parameters.fear_factor else in_view
        of_places = {"fear": min(in_view, full_fear), "allies": (2 * parameters.support_radius + 1) ** 2 - 1}
        carried = {
            "energy": parameters.max_energy,
            "timer": parameters.legitimacy,
            "siege": parameters.buildup,
            "alert": parameters.reaction,
            "spent": 1,
            "idle": parameters.patience,
        }
        helps = {field.name: field.help for field in FIELDS}
        scales = [Scale(name, 0, max(1, most)) for name, most in of_places.items()]
        scales += [Scale(name, 0, max(1, most), CARRIED_COLOURS) for name, most in carried.items()]
        fields = [View(scale.label, scale.label, helps[scale.label], scale=scale) for scale in scales]
        return super().views(parameters) + fields

    def phase_legend(self) -> list[Swatch]:
        return [Swatch("moved away", "trail"), Swatch("eliminated", "flash")]

    def brushes(self, parameters: RevolutionParameters) -> list[Brush]:
        kinds = [Brush(kind.name, kind) for kind in (Kind.RED, Kind.WHITE, Kind.NEUTRAL)]
        return [*kinds, Brush("Block", Kind.RED, 3)]
