"""Revolution's story, colours, legend, brushes and plots."""

from ferment.core.model.appearance import Appearance, Brush, Ink, Plot, Swatch
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.models.revolution.terms import Kind

STORY = """\
RED is organised power. Nine in a 3×3 block are legitimate: they advance, strike and rebuild. Loose RED decays.

WHITE is the many. One can do nothing, and fear of the RED in view keeps a crowd still until it has enough allies.

Each WHITE that falls spawns new cells, some WHITE and some NEUTRAL. NEUTRAL joins whoever surrounds it.

Conflict raises stress, which makes WHITE bolder and RED quicker. Either side can win.

The numbers are illustrative, not fitted to real events."""
LAYERS = {
    "fear": "Tints empty places blue by the fear that a WHITE would feel there.",
    "energy": "Colours RED by its energy, from dark red (none) to yellow (full).",
    "timer": "Colours RED by its legitimacy timer, from violet (about to decay) to green (full).",
}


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
    first_scenario = "brittle"
    featured = ("fear_factor", "move_chance", "spawn_chance", "tension_gain")
    inks = INKS
    palette_inks = PALETTE_INKS
    state_inks = ("empty", "strong", "bright", "neutral")
    layers = LAYERS
    plots = (
        Plot("RED", {"red": "strong"}),  # it is often too few to read beside the crowd
        Plot("Populations", {"red": "strong", "white": "bright", "neutral": "neutral"}),
        Plot("Tension and stress", {"tension": "dim", "stress": "flash"}, noisy=("tension",)),
        Plot("WHITE's courage", {"bold": "bright", "afraid": "neutral"}, minor=True),
    )

    def legend(self, parameters: RevolutionParameters) -> list[Swatch]:
        return [
            Swatch("legitimate RED", "strong"),
            Swatch("loose RED", "weak"),
            Swatch("bold WHITE", "bright"),
            Swatch("afraid WHITE", "dim"),
            Swatch("NEUTRAL", "neutral"),
            Swatch("eliminated", "flash"),
        ]

    def phase_legend(self) -> list[Swatch]:
        return [Swatch("moved away", "trail"), Swatch("eliminated", "flash")]

    def brushes(self, parameters: RevolutionParameters) -> list[Brush]:
        kinds = [Brush(kind.name, kind) for kind in (Kind.RED, Kind.WHITE, Kind.NEUTRAL)]
        return [*kinds, Brush("Block", Kind.RED, 3)]
