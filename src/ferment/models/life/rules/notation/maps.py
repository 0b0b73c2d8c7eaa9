"""MAP rules: in base64, one bit for the fate of each arrangement of a cell and its neighbours."""

import base64
import re

import numpy as np

from ferment.models.life.rules.rule import USED_BITS, Neighbourhood, Rule
from ferment.util.errors import BadInput

LENGTHS = {Neighbourhood.MOORE: 86, Neighbourhood.HEXAGONAL: 22, Neighbourhood.VON_NEUMANN: 6}
ALIVE = 1 << 8  # the cell itself, beside a mask of its neighbours


def read(text: str) -> Rule | None:
    for neighbourhood, length in LENGTHS.items():
        if match := re.fullmatch(rf"(?i:MAP)([A-Za-z0-9+/]{{{length}}})(?:==)?(?:/([0-9]{{1,9}}))?", text):
            fates = np.unpackbits(np.frombuffer(base64.b64decode(match[1] + "=="), np.uint8))
            living = [each for each, lives in zip(_in_order(neighbourhood), fates, strict=True) if lives]
            birth = frozenset(each for each in living if each < ALIVE)
            survival = frozenset(each - ALIVE for each in living if each >= ALIVE)
            return Rule(birth, survival, neighbourhood, int(match[2] or 2), arranged=True).simplest()
    if re.fullmatch(r"MAP[A-Za-z0-9+/]{12,}=*", text) and not re.search("(?i)(history|super)$", text):
        raise BadInput(f"MAP takes 86, 22 or 6 characters of base64, and this has {len(text.rstrip('=')) - 3}.")
    return None


def write(rule: Rule) -> str:
    fates = [each % ALIVE in (rule.survival if each >= ALIVE else rule.birth) for each in _in_order(rule.neighbourhood)]
    text = base64.b64encode(np.packbits(fates).tobytes()).decode().rstrip("=")
    return f"MAP{text}" if rule.states == 2 else f"MAP{text}/{rule.states}"


def _in_order(neighbourhood: Neighbourhood) -> list[int]:
    """Each arrangement, as MAP numbers them: the cells in reading order, from the highest bit down."""
    neighbours = [1 << bit for bit in range(8) if USED_BITS[neighbourhood] >> bit & 1]
    half = len(neighbours) // 2
    cells = [*neighbours[:half], ALIVE, *neighbours[half:]][::-1]
    return [sum(cell for bit, cell in enumerate(cells) if number >> bit & 1) for number in range(1 << len(cells))]
