"""The draws that make each phase on the GPU, with what each reads and writes.

"state" is the cells and their marks, and "world" the row of shaders/revolution/world.glsl. The other names are
scratch textures, which a later pass reads under the name that an earlier one wrote.
"""

from typing import NamedTuple


class ShaderPass(NamedTuple):
    shader: str
    reads: tuple[str, ...]
    writes: str


def _pass(shader: str, *, reads: str, writes: str) -> ShaderPass:
    return ShaderPass(f"revolution/{shader}.frag", tuple(reads.split()), writes)


SCRATCH_LAYERS = {"standing": 1, "rows": 2, "survey": 1, "plans": 1, "chosen": 1, "tally": 1}

START = _pass("start", reads="", writes="state")
COPY = _pass("copy", reads="state", writes="state")
STANDING = _pass("standing", reads="state", writes="standing")
ELECTION = _pass("election", reads="plans", writes="chosen")
TALLY = _pass("metrics_tally", reads="state", writes="tally")
COLOUR = _pass("colour", reads="state standing survey", writes="the view's samples")

PASSES = {
    "survey": [
        STANDING,
        _pass("survey_rows", reads="standing", writes="rows"),
        _pass("survey", reads="rows world", writes="survey"),
    ],
    "white_movement": [
        _pass("white_movement_plan", reads="state survey", writes="plans"),
        _pass("white_movement", reads="state plans", writes="state"),
    ],
    "legitimacy": [_pass("legitimacy", reads="state", writes="state")],
    "red_movement": [
        _pass("red_movement_advance_plan", reads="state survey", writes="plans"),
        ELECTION,
        _pass("red_movement_advance", reads="state chosen", writes="state"),
        _pass("red_movement_suppress_plan", reads="state world", writes="plans"),
        _pass("red_movement_suppress", reads="state plans", writes="state"),
    ],
    "white_attacks": [_pass("white_attacks", reads="state survey", writes="state")],
    "collapse": [
        _pass("collapse_plan", reads="state", writes="plans"),
        ELECTION,
        _pass("collapse", reads="state chosen", writes="state"),
    ],
    "reforming": [
        _pass("reforming_plan", reads="state survey", writes="plans"),
        _pass("reforming", reads="state plans", writes="state"),
    ],
    "counter_attack": [
        _pass("counter_attack_plan", reads="state", writes="plans"),
        _pass("counter_attack", reads="state plans", writes="state"),
    ],
    "radicalization": [_pass("radicalization", reads="state", writes="state")],
    "rebuilding": [
        _pass("rebuilding_gaps", reads="state", writes="chosen"),
        _pass("rebuilding_plan", reads="state chosen", writes="plans"),
        _pass("rebuilding", reads="state plans", writes="state"),
    ],
    "conversion": [_pass("conversion", reads="state", writes="state")],
}
