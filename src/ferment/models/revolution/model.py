"""Revolution's side of the seam."""

from typing import Any

from ferment.core.engine import Engine, Setup, Stats
from ferment.core.grid import Size
from ferment.core.model import Brush, Model, Plot, Swatch
from ferment.core.patch import Patch
from ferment.models.revolution import explain
from ferment.models.revolution.gpu import RevolutionGpu
from ferment.models.revolution.parameters import RevolutionParameters
from ferment.models.revolution.reference import RevolutionReference
from ferment.models.revolution.terms import FIELD_LIMITS, MEMORY_LIMITS, PHASES, Kind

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


class Revolution(Model[RevolutionParameters]):
    name = "revolution"
    title = "Revolution"
    story = STORY
    parameters = RevolutionParameters
    default_size = Size(128, 128)
    smallest_side = 20
    letters = ".RWN"
    inks = ("empty", "strong", "bright", "neutral")
    memory_limits = MEMORY_LIMITS
    phases = PHASES
    outcomes = ("revolution", "regime")
    outcome_needs = "RED"
    survival = ("the regime", "revolution")
    measures = ("red", "white", "stress")
    layers = LAYERS
    plots = (
        Plot("Populations", {"red": "strong", "white": "bright", "neutral": "neutral"}),
        Plot("Tension and stress", {"tension": "dim", "stress": "flash"}),
    )

    def reference(self, setup: Setup) -> Engine[RevolutionParameters]:
        return RevolutionReference(setup)

    def gpu(self, setup: Setup, shaders: Any) -> Engine[RevolutionParameters]:
        return RevolutionGpu(setup, shaders)

    def states(self, parameters: RevolutionParameters) -> int:
        return 4

    def field_limits(self, parameters: RevolutionParameters) -> dict[str, int]:
        return FIELD_LIMITS

    def legend(self, parameters: RevolutionParameters) -> list[Swatch]:
        return [
            Swatch("legitimate RED", "strong"),
            Swatch("loose RED", "weak"),
            Swatch("bold WHITE", "bright"),
            Swatch("afraid WHITE", "dim"),
            Swatch("NEUTRAL", "neutral"),
            Swatch("eliminated", "flash"),
        ]

    def brushes(self, parameters: RevolutionParameters) -> list[Brush]:
        kinds = [Brush(kind.name, kind) for kind in (Kind.RED, Kind.WHITE, Kind.NEUTRAL)]
        return [*kinds, Brush("Block", Kind.RED, 3)]

    def explain_radius(self, parameters: RevolutionParameters) -> int:
        return explain.REACH

    def explain(self, patch: Patch) -> str:
        return explain.explain_cell(patch)

    def cannot_end(self, stats: Stats) -> bool:
        return not (stats["red"] or stats["overthrown"] or stats["decayed"])

    def verdict(self, stats: Stats) -> str:
        return explain.verdict(stats)

    def rule_text(self, parameters: RevolutionParameters) -> str:
        return self.title

    def read_rule(self, text: str) -> dict[str, Any]:
        return {}
