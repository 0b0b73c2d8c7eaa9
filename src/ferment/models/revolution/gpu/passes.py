"""The draws that make each phase on the GPU, with what each reads and writes.

"state" is the cells and their flags, and "counters" the row of shaders/revolution/lib/counters.glsl. The other names
are scratch textures, which a later pass reads under the name that an earlier one wrote.

Most passes act only near RED, and a whole step masks the rest of the grid. A pass's *reach* is how far it is then drawn
from where RED stood when the step began. A block may advance one place, scatter one more and reform another. Its victim
may lie at 4, and a cell spawn at 5. Among the passes that write the same thing the reach never falls, as each must
also draw over what the last one wrote.
"""

from typing import NamedTuple


class ShaderPass(NamedTuple):
    shader: str
    reads: tuple[str, ...]
    writes: str
    reach: int | None  # None for all places


def _pass(shader: str, *, reads: str, writes: str, reach: int | None = None) -> ShaderPass:
    return ShaderPass(f"revolution/{shader}.frag", tuple(reads.split()), writes, reach)


FARTHEST = 5  # the greatest distance from RED that the mask records
NEUTRAL_TOO = 6  # a reach that covers all within FARTHEST, and each NEUTRAL too
SCRATCH_LAYERS = {"red_status": 1, "rows": 2, "survey": 1, "plans": 1, "chosen": 1, "tally": 1}

START = _pass("io/start", reads="", writes="state")
COPY = _pass("io/copy", reads="state", writes="state")
RED_STATUS = _pass("phases/red_status", reads="state", writes="red_status")
ELECTION = _pass("plans/election", reads="plans", writes="chosen")
TALLY = _pass("phases/metrics_tally", reads="state", writes="tally")
TOTALS = _pass("phases/metrics_totals", reads="tally", writes="the counters' sums")
FAST_TOTALS = _pass("fast/metrics_fast", reads="state red_status", writes="the counters' sums")
COLOUR = _pass("io/colour", reads="state red_status survey", writes="the view's samples")

# The fast survey, after RED_STATUS.
BIT_ROWS = _pass("fast/bit_rows", reads="red_status", writes="bit_rows")
SURVEY_FAR = _pass("fast/survey_far", reads="red_status bit_rows", writes="survey")
SURVEY_NEAR = _pass("fast/survey_near", reads="red_status bit_rows counters", writes="survey")

PASSES = {
    "survey": [
        RED_STATUS,
        _pass("phases/survey_rows", reads="red_status", writes="rows"),
        _pass("phases/survey", reads="rows counters", writes="survey"),
    ],
    "white_movement": [
        _pass("plans/white_movement_plan", reads="state survey", writes="plans"),
        _pass("phases/white_movement", reads="state plans", writes="state"),
    ],
    "legitimacy": [_pass("phases/legitimacy", reads="state", writes="state", reach=0)],
    "red_movement": [
        _pass("plans/red_movement_advance_plan", reads="state survey", writes="plans", reach=0),
        ELECTION._replace(reach=0),
        _pass("phases/red_movement_advance", reads="state chosen", writes="state", reach=1),
        _pass("plans/red_movement_suppress_plan", reads="state counters", writes="plans", reach=1),
        _pass("phases/red_movement_suppress", reads="state plans", writes="state", reach=2),
    ],
    "white_attacks": [_pass("phases/white_attacks", reads="state survey", writes="state", reach=2)],
    "collapse": [
        _pass("plans/collapse_plan", reads="state", writes="plans", reach=1),
        ELECTION._replace(reach=1),
        _pass("phases/collapse", reads="state chosen", writes="state", reach=2),
    ],
    "reforming": [
        _pass("plans/reforming_plan", reads="state survey", writes="plans", reach=2),
        _pass("phases/reforming", reads="state plans", writes="state", reach=3),
    ],
    "counter_attack": [
        _pass("plans/counter_attack_plan", reads="state", writes="plans", reach=3),
        _pass("phases/counter_attack", reads="state plans", writes="state", reach=4),
    ],
    "radicalization": [_pass("phases/radicalization", reads="state", writes="state", reach=5)],
    "rebuilding": [
        _pass("plans/rebuilding_gaps", reads="state", writes="chosen", reach=4),
        _pass("plans/rebuilding_plan", reads="state chosen", writes="plans", reach=3),
        _pass("phases/rebuilding", reads="state plans", writes="state", reach=5),
    ],
    "conversion": [_pass("phases/conversion", reads="state", writes="state", reach=NEUTRAL_TOO)],
}
