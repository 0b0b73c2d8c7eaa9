"""Whether a rule may take several generations between two fillings of a twisted grid's halo."""

from functools import lru_cache

from ferment.geometry.seams import mirrored_axes
from ferment.geometry.topology import Topology
from ferment.models.life.rules.lookup import AnyRule
from ferment.models.life.rules.rule import Rule, Turn, is_symmetric

MIRRORS: tuple[Turn, Turn] = ((-1, 0), (0, 1)), ((1, 0), (0, -1))
QUARTER_TURN: Turn = (0, 1), (-1, 0)


@lru_cache(maxsize=16)
def halo_lasts(rule: AnyRule, topology: Topology) -> bool:
    """The halo is a turned copy of the grid, and goes on like the original only if the rule looks the same turned."""
    turns = [turn for turn, used in zip(MIRRORS, mirrored_axes(topology), strict=True) if used]
    if topology.kind == "sphere":
        turns.append(QUARTER_TURN)
    return isinstance(rule, Rule) and all(is_symmetric(rule, turn) for turn in turns)
