"""The vocabulary that both engines share."""

from enum import IntEnum

FULL = 1 << 30  # stress and tension keep 30 binary places
DIRECTIONS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
NO_DIRECTION = 8
OUTCOMES = (None, "revolution", "regime")
PHASES = {
    "survey": "Each place records the fear, the allies and the pulls around it.",
    "white_movement": "WHITE drifts toward RED or wanders. The afraid keep one place away.",
    "legitimacy": "RED in a block regains energy. Loose RED decays.",
    "red_movement": "Blocks advance and trample, then legitimate RED strikes.",
    "white_attacks": "Supported WHITE lay siege, and RED under a long siege falls.",
    "collapse": "A crowd scatters a block that it surrounds.",
    "reforming": "Loose RED steps toward other RED.",
    "counter_attack": "Loose RED makes its one attack.",
    "radicalization": "New cells spawn around each eliminated WHITE.",
    "rebuilding": "RED fills gaps in its ranks.",
    "conversion": "A NEUTRAL joins the side that surrounds it.",
    "metrics": "Casualties set the tension, and stress follows it.",
    "commit": "The step is published and the outcome judged.",
}


class Kind(IntEnum):
    EMPTY = 0
    RED = 1
    WHITE = 2
    NEUTRAL = 3
    WALL = 4  # the outside of a plane; never stored


class CellEvent(IntEnum):
    """What happened at a place in a step, as the number of a bit."""

    TRAMPLED = 0
    SUPPRESSED = 1
    COUNTERED = 2
    OVERTHROWN = 3
    COLLAPSED = 4
    DECAYED = 5
    SPAWNED = 6
    REBUILT = 7
    CONVERTED = 8


class Purpose(IntEnum):
    """The purposes of random numbers. Their numbers go into the hash, so they can never change."""

    START_WHITE = 1
    START_NEUTRAL = 2
    START_CLUSTER = 3
    WANDER = 4
    WANDER_DIRECTION = 5
    MOVE_PRIORITY = 6
    ADVANCE = 7
    ADVANCE_COIN = 8
    ADVANCE_PRIORITY = 9
    STRIKE_TARGET = 10
    STRIKE_PRIORITY = 11
    COLLAPSE_PRIORITY = 12
    REFORM_PRIORITY = 13
    COUNTER = 14
    COUNTER_TARGET = 15
    COUNTER_PRIORITY = 16
    SPAWN = 17
    SPAWN_KIND = 18
    REBUILD = 19
    REBUILD_TARGET = 20
    REBUILD_PRIORITY = 21
    CONVERT = 22
