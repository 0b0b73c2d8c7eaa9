"""What Revolution keeps and counts, declared once. Both engines, the shaders' layout and the docs follow this."""

from collections.abc import Mapping

from ferment.core.model.fields import CELLS, COUNT, Field, Statistic, Stats, Values
from ferment.models.revolution.terms import FULL, OUTCOMES, CellEvent, Kind


def _carried(name: str, largest: int, kind: Kind, help: str) -> Field:
    return Field(name, "uint8", (0, largest), help, strict=True, carriers=(kind.value,))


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
    (0, (1 << len(CellEvent)) - 1),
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

# Counted in each step, in the order of the GPU's texels: the events, two parts of them, and the step itself.
TALLIED = (*(event.name.lower() for event in CellEvent), "converted_red", "spawned_white", "steps")
TOTALS = (Field("peak_red", "uint32"), *(Field(f"total_{name}", "uint64") for name in TALLIED))
WORLD_VALUES = (
    Field("stress", "uint32", (0, FULL), strict=True),
    Field("tension", "uint32", (0, FULL), strict=True),
    Field("outcome", "uint32", (0, len(OUTCOMES) - 1), strict=True),
    Field("outcome_step", "uint64"),
    *TOTALS,
)


def _cells(name: str, help: str) -> Statistic:
    return Statistic(name, int, help, range=CELLS)


def _total(name: str, help: str) -> Statistic:
    return Statistic(f"total_{name}", int, help, range=COUNT)


KIND_COUNTS = (
    _cells("red", "RED cells."),
    _cells("white", "WHITE cells."),
    _cells("neutral", "NEUTRAL cells."),
    _cells("legitimate", "RED in a 3×3 block."),
)
EVENT_COUNTS = (  # in the order of CellEvent
    _cells("trampled", "WHITE that an advancing block destroyed in the last step."),
    _cells("suppressed", "WHITE that legitimate RED struck down in it."),
    _cells("countered", "WHITE that loose RED killed in it."),
    _cells("overthrown", "RED that fell to a siege in it."),
    _cells("collapsed", "Blocks that a crowd scattered in it."),
    _cells("decayed", "Loose RED whose timer ran out in it."),
    _cells("spawned", "Cells born around fallen WHITE in it."),
    _cells("rebuilt", "RED born in gaps in it."),
    _cells("converted", "NEUTRAL that took a side in it."),
)
COUNTS = tuple(statistic.name for statistic in (*KIND_COUNTS, *EVENT_COUNTS))
STATISTICS = (
    *KIND_COUNTS,
    Statistic("stress", float, "From 0 to 1. It follows the tension slowly.", range=(0, 1)),
    Statistic("tension", float, "From 0 to 1, by the last step's casualties.", range=(0, 1)),
    Statistic(
        "outcome", str, '`None`, `"revolution"` or `"regime"`. A world with no RED never has one.', optional=True
    ),
    Statistic("outcome_step", int, "The step at which it came, or `None`.", optional=True),
    *EVENT_COUNTS,
    _cells("bold", "WHITE with enough allies."),
    _cells("afraid", "The other WHITE."),
    _cells("peak_red", "The most RED that there has been."),
    *(_total(each.name, f"`{each.name}`, summed over all steps.") for each in EVENT_COUNTS),
    _total("converted_red", "The part of `total_converted` that joined RED. The rest joined WHITE."),
    _total("spawned_white", "The part of `total_spawned` that was WHITE. The rest was NEUTRAL."),
    Statistic(
        "totals_from",
        int,
        "The step from which the totals and `peak_red` count: 0, unless the run came from a file that held none.",
        range=COUNT,
    ),
)


def statistics(counts: Mapping[str, int], bold: int, values: Values, generation: int) -> Stats:
    """Return the model's statistics, from either engine's COUNTS and WORLD_VALUES."""
    return {
        **counts,
        **{value.name: values[value.name] for value in TOTALS},
        "bold": bold,
        "afraid": counts["white"] - bold,
        "peak_red": max(values["peak_red"], counts["red"]),
        "totals_from": generation - values["total_steps"],
        "population": counts["red"] + counts["white"] + counts["neutral"],
        "stress": values["stress"] / FULL,
        "tension": values["tension"] / FULL,
        "outcome": OUTCOMES[values["outcome"]],
        "outcome_step": values["outcome_step"] if values["outcome"] else None,
    }
