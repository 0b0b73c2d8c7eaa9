"""The @COLORS and @NAMES sections of a .rule file. As in Golly, a line that says nothing of use is passed over."""

import colorsys
import re

import numpy as np

from ferment.core.model.appearance import GROUND_INK, Ink
from ferment.models.life.rules.tables.table import Line
from ferment.util.errors import printable

LONGEST_NAME = 40
FIRST_HUE = 0.44
HUE_STEP = 0.382  # the golden angle, so that the first few states lie far apart however many there are
# Beyond these a colour would not show on the ground.
MIN_ON_DARK = 72
MAX_ON_LIGHT = 190


def read_names(lines: list[Line], states: int) -> tuple[str, ...]:
    names = [f"state {state}" for state in range(states)]
    for _, text in lines:
        if (match := re.fullmatch(r"([0-9]{1,3})[\s,:]+(\S.*)", text)) and int(match[1]) < states:
            names[int(match[1])] = printable(" ".join(match[2].split())[:LONGEST_NAME])
    return tuple(name if names.count(name) == 1 else f"{name} ({state})" for state, name in enumerate(names))


def read_inks(lines: list[Line], states: int) -> tuple[Ink, ...]:
    """State 0 is always the theme's ground."""
    hues = (FIRST_HUE + HUE_STEP * (np.arange(states) - 1)) % 1
    colours = 255 * np.array([colorsys.hsv_to_rgb(hue, 0.68, 0.92) for hue in hues])
    for _, text in lines:
        leading = re.match(r"([0-9]{1,9}(?:[\s,]+|$)){,6}", text)
        numbers = [int(word) for word in re.findall("[0-9]+", leading[0] if leading else "")]
        if len(numbers) == 6:
            colours[1:] = np.linspace(numbers[:3], numbers[3:], states - 1)
        elif len(numbers) >= 4 and numbers[0] < states:
            colours[numbers[0]] = numbers[1:4]
    return GROUND_INK, *(_ink(colour) for colour in colours[1:].clip(0, 255))


def _ink(colour: np.ndarray) -> Ink:
    on_dark = colour + max(0, MIN_ON_DARK - colour.max())
    on_light = colour * min(1, MAX_ON_LIGHT / max(1, _brightness(colour)))
    if colour.min() > MAX_ON_LIGHT:  # what stands out most on black should do so on white
        on_light = colour - colour.min() + MIN_ON_DARK / 3
    return Ink(*(bytes(np.rint(each).astype(np.uint8)).hex() for each in (on_dark, on_light)))


def _brightness(colour: np.ndarray) -> float:
    return float(colour @ [0.3, 0.59, 0.11])
