"""What follows the N in a rule of Larger than Life. Text comes here in lower case with no spaces."""

import re

import numpy as np

from ferment.models.life.rules.rule import Neighbourhood, Rule
from ferment.models.life.rules.weights import FIGURES, Weights, figure, gaussian
from ferment.util.errors import BadInput

LETTERS = {"M": Neighbourhood.SQUARE, "N": Neighbourhood.DIAMOND, "C": Neighbourhood.CIRCLE, "2": Neighbourhood.DISC}
LONGEST_GAUSSIAN = 50  # as in Golly


def read(text: str, reach: int, states: int) -> tuple[Neighbourhood, Weights | None]:
    letter = text.upper()
    if letter in LETTERS:
        return LETTERS[letter], None
    if letter in FIGURES:
        weights = figure(letter, reach)
    elif letter == "G":
        if reach > LONGEST_GAUSSIAN:
            raise BadInput(f"with NG the range can be at most {LONGEST_GAUSSIAN}.")
        weights = gaussian(reach)
    elif match := re.fullmatch("@([0-9a-f]+)(h?)", text):
        weights = _mask(match[1], reach, hexagonal=bool(match[2]))
    elif match := re.fullmatch("w([0-9a-f]+)(?:,([0-9a-f]+))?(h?)", text):
        weights = _weighted(match[1], match[2] or "", reach, states, hexagonal=bool(match[3]))
    else:
        known = " ".join([*LETTERS, *FIGURES, "G"])
        raise BadInput(f"after N must come one of {known}, or @ or W with hexadecimal digits.")
    return Neighbourhood.WEIGHTED, weights


def write(rule: Rule) -> str:
    if rule.weights:
        return rule.weights.code
    return next(letter for letter, kind in LETTERS.items() if kind is rule.neighbourhood)


def _mask(digits: str, reach: int, *, hexagonal: bool) -> Weights:
    side = 2 * reach + 1
    if len(digits) != side * side // 4:
        raise BadInput(f"at range {reach}, N@ takes {side * side // 4} digits, and this has {len(digits)}.")
    bits = [int(bit) for digit in digits for bit in f"{int(digit, 16):04b}"]
    grid = np.insert(np.array(bits, np.int64), len(bits) // 2, 0).reshape(side, side)
    return Weights(f"@{digits}H" if hexagonal else f"@{digits}", "custom neighbourhood", grid, hexagonal=hexagonal)


def _weighted(digits: str, state_digits: str, reach: int, states: int, *, hexagonal: bool) -> Weights:
    side = 2 * reach + 1
    if len(digits) not in (side * side, 2 * side * side):
        counts = f"{side * side} or {2 * side * side}"
        raise BadInput(f"at range {reach}, NW takes {counts} digits, and this has {len(digits)}.")
    if state_digits and len(state_digits) != states:
        raise BadInput(f"after NW's comma must come one digit for each of the {states} states.")
    each = len(digits) // (side * side)
    numbers = np.array([int(digits[start : start + each], 16) for start in range(0, len(digits), each)], np.int64)
    minus = 1 << 4 * each - 1
    grid = np.where(numbers & minus, minus - numbers, numbers).reshape(side, side)
    code = "W" + ",".join(filter(None, [digits, state_digits])) + ("H" if hexagonal else "")
    of_states = tuple(int(digit, 16) for digit in state_digits)
    return Weights(code, "weighted neighbourhood", grid, of_states, hexagonal, fixes_centre=True)
