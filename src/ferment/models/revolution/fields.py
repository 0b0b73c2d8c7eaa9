"""What Revolution keeps and counts, declared once. Both engines, the shaders' layout and the docs follow this."""

from collections.abc import Mapping

from ferment.core.fields import Field, Statistic, Stats, Values
from ferment.models.revolution.terms import FULL, OUTCOMES, Event, Kind


def _carried(name: str, most: int, kind: Kind, help: str) -> Field:
    return Field(name, "uint8", (0, most), help, strict=True, carriers=(kind.value,))


KIND = Field(
    "kind",
    range=(0, 3),
    help="0 EMPTY, 1 RED, 2 WHITE or 3 NEUTRAL.",
    states=("EMPTY", "RED", "WHITE", "NEUTRAL"),
    strict=True,
)
CARRIED = (
    _carried("timer", 255, Kind.RED, "Steps that a RED has left, should it be loose."),
    _carried("energy", 255, Kind.RED, "What a RED pays with to advance, strike and rebuild."),
    _carried("siege", 63, Kind.RED, "Steps for which a RED has been under siege."),
    _carried("alert", 63, Kind.RED, "Steps for which a RED has watched a WHITE beside it."),
    _carried("spent", 1, Kind.RED, "1 once a loose RED has made its one kill."),
    _carried("idle", 255, Kind.WHITE, "Steps since a WHITE last moved."),
)
EVENTS = Field(
    "events",
    "uint16",
    (0, (1 << len(Event)) - 1),
    "What happened at the place in the last step: a bit each, lowest first, from `trampled` to `converted`.",
    strict=True,
    of_place=True,
)
DERIVED = (
    Field("fear", "int16", help="RED within `fear_radius` of the place.", derived=True),
    Field("allies", "int16", help="WHITE within `support_radius` of the place, minus one.", derived=True),
    Field("bold", "bool", help="Whether it is a WHITE with enough allies.", derived=True),
    Field("legitimate", "bool", help="Whether it is a RED in a 3×3 block.", derived=True),
)
FIELDS = (KIND, *CARRIED, EVENTS, *DERIVED)

WORLD_VALUES = (
    Field("stress", "uint32", (0, FULL), strict=True),
    Field("tension", "uint32", (0, FULL), strict=True),
    Field("outcome", "uint32", (0, len(OUTCOMES) - 1), strict=True),
    Field("outcome_step", "uint64"),
)

KIND_COUNTS = (
    Statistic("red", int, "RED cells."),
    Statistic("white", int, "WHITE cells."),
    Statistic("neutral", int, "NEUTRAL cells."),
    Statistic("legitimate", int, "RED in a 3×3 block."),
)
EVENT_COUNTS = (  # in the order of Event
    Statistic("trampled", int, "WHITE that an advancing block destroyed in the last step."),
    Statistic("suppressed", int, "WHITE that legitimate RED struck down in it."),
    Statistic("countered", int, "WHITE that loose RED killed in it."),
    Statistic("overthrown", int, "RED that fell to a siege in it."),
    Statistic("collapsed", int, "Blocks that a crowd scattered in it."),
    Statistic("decayed", int, "Loose RED whose timer ran out in it."),
    Statistic("spawned", int, "Cells born around fallen WHITE in it."),
    Statistic("rebuilt", int, "RED born in gaps in it."),
    Statistic("converted", int, "NEUTRAL that took a side in it."),
)
COUNTS = tuple(statistic.name for statistic in (*KIND_COUNTS, *EVENT_COUNTS))
STATISTICS = (
    *KIND_COUNTS,
    Statistic("stress", float, "From 0 to 1. It follows the tension slowly."),
    Statistic("tension", float, "From 0 to 1, by the last step's casualties."),
    Statistic(
        "outcome", str, '`None`, `"revolution"` or `"regime"`. A world with no RED never has one.', optional=True
    ),
    Statistic("outcome_step", int, "The step at which it came, or `None`.", optional=True),
    *EVENT_COUNTS,
)


def statistics(counts: Mapping[str, int], values: Values) -> Stats:
    """From either engine's COUNTS and WORLD_VALUES."""
    return {
        **counts,
        "population": counts["red"] + counts["white"] + counts["neutral"],
        "stress": values["stress"] / FULL,
        "tension": values["tension"] / FULL,
        "outcome": OUTCOMES[values["outcome"]],
        "outcome_step": values["outcome_step"] if values["outcome"] else None,
    }
