"""The draws that make each phase on the GPU, with what each reads and writes.

"state" is the cells and their marks, and "world" the row of shaders/revolution/lib/world.glsl. The other names are
scratch textures, which a later pass reads under the name that an earlier one wrote.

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


FARTHEST = 5  # that the mask tells
NEUTRAL_TOO = 6  # as a reach: that, and each NEUTRAL
SCRATCH_LAYERS = {"standing": 1, "rows": 2, "survey": 1, "plans": 1, "chosen": 1, "tally": 1}

START = _pass("io/start", reads="", writes="state")
COPY = _pass("io/copy", reads="state", writes="state")
STANDING = _pass("phases/red_status", reads="state", writes="standing")
ELECTION = _pass("plans/election", reads="plans", writes="chosen")
TALLY = _pass("phases/metrics_tally", reads="state", writes="tally")
TOTALS = _pass("phases/metrics_totals", reads="tally", writes="the ledger's sums")
QUICK_TOTALS = _pass("fast/metrics_quick", reads="state standing", writes="the ledger's sums")
COLOUR = _pass("io/colour", reads="state standing survey", writes="the view's samples")

# The quick survey, after STANDING.
BIT_ROWS = _pass("fast/bit_rows", reads="standing", writes="bit_rows")
SURVEY_FAR = _pass("fast/survey_far", reads="standing bit_rows", writes="survey")
SURVEY_NEAR = _pass("fast/survey_near", reads="standing bit_rows world", writes="survey")

PASSES = {
    "survey": [
        STANDING,
        _pass("phases/survey_rows", reads="standing", writes="rows"),
        _pass("phases/survey", reads="rows world", writes="survey"),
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
        _pass("plans/red_movement_suppress_plan", reads="state world", writes="plans", reach=1),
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
